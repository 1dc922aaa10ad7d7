package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.pair.ShrinkStep.Risk;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.MemoryCall;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Prevents slippage, in which a reducer drifts to another bug because any failing witness is
 * accepted.
 *
 * <p>Most wrong folds are a right fold with one small mistake. If some small repair makes the pair
 * hold on a sample of inputs, a smaller pair is accepted only if such a repair still works.
 * Otherwise the guard compares the share of failing inputs, and refuses edits that change what is
 * computed.
 */
final class SameBugGuard {
  private static final int SAMPLES = 64;
  private static final int MOST_REPAIRS = 6;

  private final long maxSteps;
  private final StepBudget budget;
  private final boolean lenient;
  private List<UnaryOperator<Pair>> repairs = List.of();
  private final boolean writesAlike;
  private double failingShare;
  private Optional<List<Object>> symptom;

  /**
   * Makes a guard. A {@code lenient} guard requires only that the pair does not come to fail on
   * every input.
   */
  SameBugGuard(Pair pair, boolean lenient, long maxSteps, StepBudget budget) {
    this.maxSteps = maxSteps;
    this.budget = budget;
    this.lenient = lenient;
    this.writesAlike = writes(pair.source()) == writes(pair.target());
    Samples samples = new Samples(pair, SAMPLES, true);
    if (!lenient && isRepairedBy(UnaryOperator.identity(), pair, samples)) {
      // The pair fails only on poison or undef, which samples lack, and must stay so. Any other
      // repair could hide a second bug that an edit brings in.
      repairs = List.of(UnaryOperator.identity());
    } else if (!lenient) {
      repairs =
          Repairs.of(pair).stream()
              .filter(repair -> isRepairedBy(repair, pair, samples))
              .limit(MOST_REPAIRS)
              .toList();
    }
    failingShare = knowsRepair() ? 0 : share(pair, samples);
    symptom = symptom(pair);
  }

  boolean knowsRepair() {
    return !repairs.isEmpty();
  }

  /** Returns whether an edit with this risk is worth a search for its witness. */
  boolean considers(Risk risk) {
    return knowsRepair() || lenient || risk != Risk.ALTERS;
  }

  /**
   * Returns whether {@code step}, which fails on its witness, shows the same bug. If so, the guard
   * moves on to that step.
   */
  boolean admits(ShrinkStep step) {
    Pair pair = step.pair();
    // Otherwise a store that was moved would decay into one that was invented, or lost.
    if (writesAlike && !knowsRepair() && writes(pair.source()) != writes(pair.target())) {
      return false;
    }
    Samples samples = new Samples(pair, SAMPLES, true);
    if (knowsRepair()) {
      for (int i = 0; i < repairs.size(); i++) {
        if (isRepairedBy(repairs.get(i), pair, samples)) {
          repairs = repairs.subList(i, repairs.size());
          return true;
        }
      }
      return false;
    }
    // A fold may rely on a store that both sides make. Without it the source computes another
    // value.
    Optional<List<Object>> shown = symptom(pair);
    if (step.risk() == Risk.GENERALISES && shown.isPresent() && !shown.equals(symptom)) {
      return false;
    }
    double share = share(pair, samples);
    boolean failsEverywhere = share == 1 && failingShare < 1;
    boolean failsMoreOften =
        !lenient && step.risk() == Risk.GENERALISES && share > failingShare + 0.1;
    if (!failsEverywhere && !failsMoreOften) {
      failingShare = share;
      symptom = shown;
    }
    return !failsEverywhere && !failsMoreOften;
  }

  private Optional<List<Object>> symptom(Pair pair) {
    return !knowsRepair() && pair.hasMemory()
        ? new PairRunner(pair, maxSteps, budget).symptom(pair.inputs())
        : Optional.empty();
  }

  private static boolean writes(IrFunction function) {
    Set<MemoryCall> writers =
        EnumSet.of(
            MemoryCall.MEMCPY, MemoryCall.MEMMOVE, MemoryCall.MEMSET, MemoryCall.MASKED_STORE);
    return function.instructions().stream()
        .anyMatch(
            i ->
                i.opcode() == Opcode.STORE
                    || MemoryCall.of(i).filter(writers::contains).isPresent());
  }

  private boolean isRepairedBy(UnaryOperator<Pair> repair, Pair pair, Samples samples) {
    Pair repaired = repair.apply(pair);
    if (!repaired.isValid() || budget.isSpent()) {
      return false;
    }
    PairRunner runner = new PairRunner(repaired, maxSteps, budget);
    boolean plain =
        pair.inputs().arguments().stream().noneMatch(v -> v.hasPoison() || v.hasUndef())
            && pair.inputs().memory().stream()
                .noneMatch(block -> block.bytes().containsValue(MemoryByte.POISON));
    return (!plain || runner.failure(pair.inputs()).isEmpty()) && runner.failures(samples, 1) == 0;
  }

  private double share(Pair pair, Samples samples) {
    return (double) new PairRunner(pair, maxSteps, budget).failures(samples, samples.count())
        / samples.count();
  }
}
