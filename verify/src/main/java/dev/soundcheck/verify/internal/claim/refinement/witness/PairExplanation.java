package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.interpret.internal.BlockNames;
import dev.soundcheck.interpret.internal.ByteTable;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Lays out a witness: its inputs, and both executions side by side in one table. */
public final class PairExplanation {
  private static final int WIDEST_COLUMN = 100;

  /** An execution is shown for at least this many steps. */
  private static final int LEAST_STEPS = 10_000;

  /** How many bytes are shown around the first that differs. */
  private static final int WINDOW = 8;

  /** Both sides' bytes around {@code offset}, the first of {@code block} at which they differ. */
  public record Divergence(String block, ByteTable bytes, long offset) {}

  private PairExplanation() {}

  /**
   * Returns the arguments by name, then what callees return, the blocks, and what callees write.
   */
  public static Map<String, String> inputs(IrFunction source, IrFunction target, Inputs inputs) {
    BlockNames names = new BlockNames(source, inputs.memory());
    Map<String, String> named = values(source, inputs, names);
    named.putAll(MemoryPicture.of(List.of(source, target), inputs).named());
    named.putAll(writes(inputs, names));
    return named;
  }

  private static Map<String, String> values(IrFunction source, Inputs inputs, BlockNames names) {
    Map<String, String> named = new LinkedHashMap<>();
    for (int i = 0; i < source.parameters().size(); i++) {
      named.put(
          source.parameters().get(i).register().toString(), names.of(inputs.arguments().get(i)));
    }
    replies(inputs, names)
        .forEach(
            (call, reply) -> {
              if (reply.ending() != Reply.Ending.RETURNS || !reply.value().lanes().isEmpty()) {
                named.put(call, text(reply, names));
              }
            });
    return named;
  }

  private static Map<String, String> writes(Inputs inputs, BlockNames names) {
    Map<String, String> named = new LinkedHashMap<>();
    replies(inputs, names)
        .forEach(
            (call, reply) -> {
              if (!reply.writes().isEmpty()) {
                named.put(call + " writes", names.inReply(reply.writes()));
              }
            });
    return named;
  }

  /**
   * Returns the replies by their calls. Of a long list, only the first few, the last, and those
   * that write.
   */
  private static Map<String, Reply> replies(Inputs inputs, BlockNames names) {
    Map<String, Reply> named = new LinkedHashMap<>();
    List<Reply> replies = inputs.replies();
    for (int i = 0; i < replies.size(); i++) {
      if (i < 8 || i == replies.size() - 1 || !replies.get(i).writes().isEmpty()) {
        named.put("call " + (i + 1), replies.get(i));
      }
    }
    for (Inputs.PureReply entry : inputs.pureReplies()) {
      String arguments =
          entry.arguments().stream()
              .map(names::inReply)
              .collect(Collectors.joining(", ", "(", ")"));
      named.put(
          Names.global(entry.callee())
              + arguments
              + (entry.epoch() > 0 ? " after call " + entry.epoch() : "")
              + (entry.given().isEmpty() ? "" : " (given " + names.inReply(entry.given()) + ")"),
          entry.reply());
    }
    return named;
  }

  /**
   * Returns the bytes that differ, if that is how the target fails. The rest is as for {@link
   * #lines}.
   */
  public static Optional<Divergence> difference(
      IrFunction source, IrFunction target, Inputs inputs, long steps) {
    WitnessChecker checker = new WitnessChecker(source, target);
    long maxSteps = Math.max(steps, LEAST_STEPS);
    return difference(
        checker.trace(false, inputs, Tracer.NONE, maxSteps),
        checker.trace(true, inputs, Tracer.NONE, maxSteps));
  }

  private static Optional<Divergence> difference(ConcreteRun source, ConcreteRun target) {
    return Difference.between(source, target)
        .flatMap(Difference::memory)
        .filter(found -> found.offset() >= 0)
        .map(
            found -> {
              long from = found.offset() & -WINDOW;
              List<ByteTable.View> views =
                  List.of(
                      new ByteTable.View("source", found.source(), source.names()),
                      new ByteTable.View("target", found.target(), target.names()));
              return new Divergence(
                  source.names().of(found.source()),
                  ByteTable.of(views, LongStream.range(from, from + WINDOW)),
                  found.offset());
            });
  }

  /** Returns the lines that show a witness on which the longer execution takes {@code steps}. */
  public static List<String> lines(
      IrFunction source, IrFunction target, Inputs inputs, String choices, long steps) {
    WitnessChecker checker = new WitnessChecker(source, target);
    Trace ofSource = new Trace();
    Trace ofTarget = new Trace();
    ConcreteRun sourceRun = checker.trace(false, inputs, ofSource, Math.max(steps, LEAST_STEPS));
    ConcreteRun targetRun = checker.trace(true, inputs, ofTarget, Math.max(steps, LEAST_STEPS));
    return lines(inputs, choices, sourceRun, ofSource, targetRun, ofTarget);
  }

  /** Returns the lines that show a witness, given each side's execution and its trace. */
  public static List<String> lines(
      Inputs inputs,
      String choices,
      ConcreteRun sourceRun,
      Trace ofSource,
      ConcreteRun targetRun,
      Trace ofTarget) {
    IrFunction source = sourceRun.function();
    IrFunction target = targetRun.function();
    List<String> lines = new ArrayList<>();
    BlockNames names = new BlockNames(source, inputs.memory());
    Map<String, String> named = values(source, inputs, names);
    if (!named.isEmpty()) {
      lines.add(
          "inputs   "
              + named.entrySet().stream()
                  .map(e -> e.getKey() + " = " + e.getValue())
                  .collect(Collectors.joining("   ")));
    }
    lines.addAll(MemoryPicture.of(List.of(source, target), inputs).lines("memory   "));
    lines.addAll(
        MemoryPicture.titled(
            "callees  ",
            writes(inputs, names).entrySet().stream()
                .map(e -> e.getKey() + " " + e.getValue())
                .toList()));
    List<Trace.Step> ours = ofSource.steps(sourceRun);
    List<Trace.Step> theirs = ofTarget.steps(targetRun);
    int column =
        Stream.concat(ours.stream(), theirs.stream())
            .mapToInt(step -> step.instruction().length())
            .filter(length -> length <= WIDEST_COLUMN)
            .max()
            .orElse(0);
    table(lines, "source   ", ours, column);
    table(lines, "target   ", theirs, column);
    difference(sourceRun, targetRun)
        .ifPresent(
            found ->
                lines.addAll(
                    MemoryPicture.titled(
                        "differs  ", found.bytes().lines(found.block(), found.offset()))));
    if (!choices.isEmpty()) {
      lines.add("choices  no other choice of the source helps: " + choices);
    }
    return lines;
  }

  private static void table(List<String> lines, String title, List<Trace.Step> steps, int column) {
    String margin = title;
    for (Trace.Step step : steps) {
      String gap = " ".repeat(Math.max(0, column - step.instruction().length()) + 3);
      lines.add((margin + step.instruction() + gap + step.result()).stripTrailing());
      margin = " ".repeat(title.length());
    }
  }

  private static String text(Reply reply, BlockNames names) {
    return switch (reply.ending()) {
      case RETURNS -> names.inReply(reply.value());
      case UNWINDS -> "unwinds";
      case DIVERGES -> "never returns";
    };
  }
}
