package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Observation;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.text.internal.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How an execution of the target fails to refine one of the source.
 *
 * @param memory the byte that differs, if the kind is {@link Kind#MEMORY}
 */
public record Difference(Kind kind, String reason, Optional<ByteDifference> memory) {
  /** The kinds of failure. */
  public enum Kind {
    UNDEFINED,
    CALLS,
    ENDING,
    POISON,
    UNDEF,
    VALUE,
    MEMORY
  }

  /** Returns the difference, or nothing if there is none or the runs do not show one. */
  public static Optional<Difference> between(ConcreteRun source, ConcreteRun target) {
    if (source.outcome() instanceof Outcome.Undefined
        || source.isCutShort()
        || restsOnGuess(source, target)) {
      return Optional.empty();
    }
    try {
      BlockMatching blocks = new BlockMatching(source, target);
      Optional<Difference> effects = effects(source, target, blocks);
      Optional<Difference> calls = effects.or(() -> pureCalls(source, target, blocks));
      return target.outcome() instanceof Outcome.Undefined
          ? of(Kind.UNDEFINED, "the target has undefined behaviour where the source has none")
          : calls.or(() -> endings(source, target, blocks));
    } catch (BlockMatching.Unsure e) {
      return Optional.empty();
    }
  }

  /**
   * The target may be blamed for where its own blocks lie, but the source may choose another place.
   */
  private static boolean restsOnGuess(ConcreteRun source, ConcreteRun target) {
    boolean fromInteger =
        source.guessed(Execution.Guess.PROVENANCE) || target.guessed(Execution.Guess.PROVENANCE);
    return source.guessed(Execution.Guess.PLACEMENT)
        || source.guessed(Execution.Guess.REPLY)
        || target.guessed(Execution.Guess.REPLY)
        || (fromInteger && target.guessed(Execution.Guess.BOUNDS));
  }

  private static Optional<Difference> effects(
      ConcreteRun source, ConcreteRun target, BlockMatching blocks) {
    List<CallEvent> ours =
        source.execution().calls().stream().filter(call -> !call.isPure()).toList();
    List<CallEvent> theirs =
        target.execution().calls().stream().filter(call -> !call.isPure()).toList();
    for (int i = 0; i < theirs.size(); i++) {
      CallEvent call = theirs.get(i);
      if (i == ours.size()) {
        return of(
            Kind.CALLS,
            "the target calls " + target.names().of(call) + ", and the source does not");
      }
      if (!blocks.isSameCall(ours.get(i), call)) {
        return of(
            Kind.CALLS,
            "the target calls "
                + target.names().of(call)
                + " where the source calls "
                + source.names().of(ours.get(i)));
      }
      Optional<Difference> memory =
          blocks
              .atCall()
              .map(
                  found ->
                      of(
                          found,
                          source,
                          " when it calls "
                              + (call.instruction().call().isIndirect()
                                  ? target.names().of(call)
                                  : Names.global(call.callee()))));
      if (memory.isPresent()) {
        return memory;
      }
    }
    return ours.size() > theirs.size() && !target.isCutShort()
        ? of(
            Kind.CALLS,
            "the source calls "
                + source.names().of(ours.get(theirs.size()))
                + ", and the target does not")
        : Optional.empty();
  }

  private static Optional<Difference> pureCalls(
      ConcreteRun source, ConcreteRun target, BlockMatching blocks) {
    return target.execution().calls().stream()
        .filter(
            call ->
                call.isPure()
                    && !call.instruction().call().has(FunctionAttribute.SPECULATABLE)
                    && !source.spins())
        .filter(
            call ->
                source.execution().calls().stream()
                    .noneMatch(other -> isSamePureCall(blocks.afresh(), other, call)))
        .findFirst()
        .flatMap(
            call ->
                of(
                    Kind.CALLS,
                    "the target calls "
                        + target.names().of(call)
                        + ", which is not speculatable, and the source does not"));
  }

  private static Optional<Difference> endings(
      ConcreteRun source, ConcreteRun target, BlockMatching blocks) {
    if (target.isCutShort()) {
      return Optional.empty();
    }
    if (source.outcome() instanceof Outcome.Returned ours
        && target.outcome() instanceof Outcome.Returned theirs) {
      return blocks.isRefinedResult(ours.value(), theirs.value())
          ? blocks.atExit().map(found -> of(found, source, ""))
          : values(ours.value(), theirs.value());
    }
    return ending(source).equals(ending(target))
        ? blocks.atExit().map(found -> of(found, source, " when it unwinds"))
        : of(Kind.ENDING, "the target " + ending(target) + " where the source " + ending(source));
  }

  private static boolean isSamePureCall(BlockMatching blocks, CallEvent ours, CallEvent theirs) {
    return blocks.isSameCall(ours, theirs) && blocks.atCall().isEmpty();
  }

  private static Difference of(ByteDifference found, ConcreteRun source, String when) {
    return new Difference(
        Kind.MEMORY, "the target " + found.text(source.names()) + when, Optional.of(found));
  }

  private static String ending(ConcreteRun run) {
    if (run.outcome() instanceof Outcome.Stopped stopped) {
      return stopped.instruction().opcode() == Opcode.TRAP ? "traps" : "ends in a call";
    }
    return run.spins() ? "loops for ever" : "returns";
  }

  private static Optional<Difference> values(Observation source, Observation target) {
    List<Lane> ours = source.value().lanes();
    for (Constant reading : target.readings()) {
      for (int i = 0; i < ours.size(); i++) {
        if (reading.lanes().get(i).equals(Lane.POISON) && !ours.get(i).equals(Lane.POISON)) {
          return of(Kind.POISON, "the target is poison where the source is not");
        }
      }
    }
    return Set.copyOf(target.readings()).size() > 1
        ? of(Kind.UNDEF, "the target is undef where the source is one fixed value")
        : of(Kind.VALUE, "the target returns another value than the source");
  }

  private static Optional<Difference> of(Kind kind, String reason) {
    return Optional.of(new Difference(kind, reason, Optional.empty()));
  }
}
