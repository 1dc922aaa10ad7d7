package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.ValueText;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out a witness: its inputs, and both executions side by side in one table. */
public final class PairExplanation {
  private static final int WIDEST_COLUMN = 100;

  private PairExplanation() {}

  /** Returns the arguments by name, then what callees did, then the target's choices. */
  public static Map<String, String> inputs(IrFunction source, Inputs inputs) {
    Map<String, String> named = new LinkedHashMap<>();
    for (int i = 0; i < source.parameters().size(); i++) {
      named.put(
          source.parameters().get(i).register().toString(),
          ValueText.of(inputs.arguments().get(i)));
    }
    List<Reply> replies = inputs.replies();
    for (int i = 0; i < replies.size(); i++) {
      Reply reply = replies.get(i);
      boolean shown = i < 8 || i == replies.size() - 1;
      if (shown && (reply.ending() != Reply.Ending.RETURNS || !reply.value().lanes().isEmpty())) {
        named.put("call " + (i + 1), text(reply));
      }
    }
    for (Inputs.PureReply entry : inputs.pureReplies()) {
      String arguments =
          entry.arguments().stream().map(ValueText::of).collect(Collectors.joining(", ", "(", ")"));
      named.put(
          Names.global(entry.callee())
              + arguments
              + (entry.epoch() > 0 ? " after call " + entry.epoch() : ""),
          text(entry.reply()));
    }
    return named;
  }

  /** Returns the lines that show the witness. */
  public static List<String> lines(
      IrFunction source, WitnessChecker confirm, Inputs inputs, String choices, long maxSteps) {
    List<String> lines = new ArrayList<>();
    Map<String, String> named = inputs(source, inputs);
    if (!named.isEmpty()) {
      lines.add(
          "inputs   "
              + named.entrySet().stream()
                  .map(e -> e.getKey() + " = " + e.getValue())
                  .collect(Collectors.joining("   ")));
    }
    List<Trace.Step> ours = steps(confirm, false, inputs, maxSteps);
    List<Trace.Step> theirs = steps(confirm, true, inputs, maxSteps);
    int column =
        Stream.concat(ours.stream(), theirs.stream())
            .mapToInt(step -> step.instruction().length())
            .filter(length -> length <= WIDEST_COLUMN)
            .max()
            .orElse(0);
    table(lines, "source   ", ours, column);
    table(lines, "target   ", theirs, column);
    if (!choices.isEmpty()) {
      lines.add("choices  no other choice of the source helps: " + choices);
    }
    return lines;
  }

  private static List<Trace.Step> steps(
      WitnessChecker confirm, boolean ofTarget, Inputs inputs, long maxSteps) {
    Trace trace = new Trace();
    return trace.steps(confirm.trace(ofTarget, inputs, trace, maxSteps));
  }

  private static void table(List<String> lines, String title, List<Trace.Step> steps, int column) {
    String margin = title;
    for (Trace.Step step : steps) {
      String gap = " ".repeat(Math.max(0, column - step.instruction().length()) + 3);
      lines.add((margin + step.instruction() + gap + step.result()).stripTrailing());
      margin = " ".repeat(title.length());
    }
  }

  private static String text(Reply reply) {
    return switch (reply.ending()) {
      case RETURNS -> ValueText.of(reply.value());
      case UNWINDS -> "unwinds";
      case DIVERGES -> "never returns";
    };
  }
}
