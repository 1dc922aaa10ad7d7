package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Collects an execution as lines of an instruction and its value, keeping the start and the end.
 */
public final class Trace implements Tracer {
  private static final int FIRST = 12;
  private static final int LAST = 16;
  private static final int LONGEST_NODE = 40;
  private static final Pattern QUOTED = Pattern.compile("!\"[^\"]*\"");

  /** An instruction, and what it gave. */
  public record Step(String instruction, String result) {}

  /** Printing is put off, as a long execution keeps few of its steps. */
  private record Event(Instruction instruction, Function<BlockNames, String> result) {}

  private final List<Event> first = new ArrayList<>();
  private final Deque<Event> last = new ArrayDeque<>();
  private long skipped;

  @Override
  public void computed(Instruction instruction, Constant value, String note) {
    add(
        instruction,
        names ->
            value.lanes().isEmpty() ? "" : names.of(value) + (note.isEmpty() ? "" : ": " + note));
  }

  @Override
  public void branched(Block from, Block to) {
    if (from.successors().size() > 1) {
      add(from.terminator(), names -> "to " + Names.local(to.label()));
    }
  }

  /** Returns the steps, the last of which says how {@code run} ended. */
  public List<Step> steps(ConcreteRun run) {
    List<Step> steps = new ArrayList<>();
    first.forEach(event -> steps.add(step(event, run.names())));
    if (skipped > 0) {
      steps.add(new Step(String.format(Locale.ROOT, "... %,d steps ...", skipped), ""));
    }
    last.forEach(event -> steps.add(step(event, run.names())));
    Outcome outcome = run.outcome();
    if (outcome instanceof Outcome.Returned returned) {
      steps.add(
          new Step(
              "returns",
              returned.value().value().lanes().isEmpty() ? "" : run.names().of(returned.value())));
    } else if (outcome instanceof Outcome.Undefined undefined) {
      steps.add(new Step(text(undefined.instruction()), "undefined: " + undefined.reason()));
    } else if (outcome instanceof Outcome.Stopped stopped) {
      steps.add(new Step(text(stopped.instruction()), "does not return"));
    } else {
      steps.add(new Step(run.spins() ? "comes back to the same state, for ever" : "goes on", ""));
    }
    return steps;
  }

  private void add(Instruction instruction, Function<BlockNames, String> result) {
    (first.size() < FIRST ? first : last).add(new Event(instruction, result));
    if (last.size() > LAST) {
      last.removeFirst();
      skipped++;
    }
  }

  private static Step step(Event event, BlockNames names) {
    return new Step(text(event.instruction()), event.result().apply(names));
  }

  /** A long metadata node, such as a TBAA tag, is cut down to its first name. */
  private static String text(Instruction instruction) {
    String text = instruction.toString();
    for (String node : instruction.metadata().carried().values()) {
      Matcher name = QUOTED.matcher(node);
      text =
          node.length() > LONGEST_NODE && name.find()
              ? text.replace(node, "!{" + name.group() + ", ...}")
              : text;
    }
    return text.replaceAll("\\s*\\n\\s*", " ");
  }
}
