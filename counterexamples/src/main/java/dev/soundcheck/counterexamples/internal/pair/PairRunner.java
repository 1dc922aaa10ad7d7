package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.witness.Difference;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a pair in the interpreter alone, so that no answer depends on a solver's time-out. */
final class PairRunner {

  /** Aborts a check that would need a solver. */
  private static final class NeedsSolver extends RuntimeException {
    private static final long serialVersionUID = 1;

    NeedsSolver() {
      super(null, null, false, false);
    }
  }

  private static final int ACCESS_COST = 20;
  private static final long LONGEST_TRANSFER = 1 << 17;

  /**
   * How a target fails.
   *
   * @param cause in a pair with memory, why the target is undefined: there are many ways to be so
   */
  record Failure(Difference.Kind kind, String cause) {}

  private final boolean hasMemory;
  private final long cost;
  private final WitnessChecker confirm;
  private final long maxSteps;
  private final StepBudget budget;

  PairRunner(Pair pair, long maxSteps, StepBudget budget) {
    boolean loops =
        Stream.of(pair.source(), pair.target())
            .anyMatch(f -> f.blocks().size() > 1 && new ControlFlow(f).hasCycle());
    this.hasMemory = pair.hasMemory();
    this.cost = (loops ? maxSteps / 4 : pair.instructions()) + (hasMemory ? memoryCost(pair) : 0);
    this.confirm = new WitnessChecker(pair.source(), pair.target());
    this.maxSteps = maxSteps;
    this.budget = budget;
  }

  /** An access costs as much as many other instructions, and a transfer more with its length. */
  private static long memoryCost(Pair pair) {
    long cost = (long) ACCESS_COST * pair.instructions();
    long largest = pair.inputs().memory().stream().mapToLong(MemoryBlock::size).max().orElse(0);
    for (IrFunction side : List.of(pair.source(), pair.target())) {
      for (Instruction call : side.instructions()) {
        if (MemoryCall.of(call).isPresent() && call.operands().size() > 2) {
          cost +=
              Math.min(
                  LONGEST_TRANSFER,
                  call.operand(2) instanceof Constant length
                          && length.lanes().get(0) instanceof Lane.Bits bits
                      ? bits.unsigned().longValue() & Long.MAX_VALUE
                      : largest);
        }
      }
    }
    return cost;
  }

  static boolean canRun(Pair pair) {
    return PairCompatibility.obstacle(pair.source(), pair.target()).isEmpty();
  }

  /** Returns how the target fails on {@code inputs}, if the interpreter shows that it does. */
  Optional<Failure> failure(Inputs inputs) {
    return confirmation(inputs)
        .map(
            found ->
                new Failure(
                    found.difference().kind(),
                    hasMemory && found.target().outcome() instanceof Outcome.Undefined undefined
                        ? undefined.reason().replaceAll("[-\\d]+", "")
                        : ""));
  }

  /**
   * Returns what goes wrong on {@code inputs}: the bytes that differ, or else how each side ends.
   */
  Optional<List<Object>> symptom(Inputs inputs) {
    return confirmation(inputs)
        .map(
            found ->
                found
                    .difference()
                    .memory()
                    .<List<Object>>map(
                        bytes ->
                            List.of(
                                bytes.source().at(bytes.offset()),
                                bytes.target().at(bytes.offset())))
                    .orElseGet(
                        () ->
                            List.of(
                                ending(found.source().outcome()),
                                ending(found.target().outcome()))));
  }

  private static Object ending(Outcome outcome) {
    if (outcome instanceof Outcome.Returned returned) {
      return returned.value().toString();
    }
    return outcome instanceof Outcome.Undefined undefined ? undefined.reason() : outcome.getClass();
  }

  private Optional<WitnessChecker.Confirmation> confirmation(Inputs inputs) {
    budget.spend(cost);
    try {
      return confirm.confirm(
          inputs,
          maxSteps,
          () -> {
            throw new NeedsSolver();
          });
    } catch (NeedsSolver e) {
      return Optional.empty();
    }
  }

  /**
   * Returns on how many of the {@code samples} the target fails, counting no further than {@code
   * most}.
   */
  int failures(Iterable<Inputs> samples, int most) {
    int count = 0;
    for (Iterator<Inputs> rest = samples.iterator(); count < most && rest.hasNext(); ) {
      // Once the budget is spent, an untried sample counts as failing.
      Inputs inputs = rest.next();
      count += budget.isSpent() || failure(inputs).isPresent() ? 1 : 0;
    }
    return count;
  }
}
