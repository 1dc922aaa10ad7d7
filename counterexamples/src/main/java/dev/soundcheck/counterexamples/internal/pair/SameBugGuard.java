package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.pair.ShrinkStep.Risk;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Keeps a pair from drifting to another bug, which a failing witness alone would allow.
 *
 * <p>Most wrong folds are a right one with a slip. If some small repair makes the pair hold on a
 * sample of inputs, then a smaller pair counts only if such a repair still does. Otherwise the
 * guard goes by the share of inputs that fail, and refuses edits that change what is computed.
 */
final class SameBugGuard {
  private static final int SAMPLES = 64;
  private static final int MOST_REPAIRS = 6;

  private final long maxSteps;
  private final StepBudget work;
  private final boolean lenient;
  private List<UnaryOperator<Pair>> repairs = List.of();
  private double failingShare;

  /** Makes a guard, which if {@code lenient} asks only that some input still does not fail. */
  SameBugGuard(Pair pair, boolean lenient, long maxSteps, StepBudget work) {
    this.maxSteps = maxSteps;
    this.work = work;
    this.lenient = lenient;
    Samples samples = new Samples(pair, SAMPLES, true);
    if (!lenient) {
      repairs =
          Repairs.of(pair).stream()
              .filter(repair -> mends(repair, pair, samples))
              .limit(MOST_REPAIRS)
              .toList();
    }
    failingShare = knowsRepair() ? 0 : share(pair, samples);
  }

  boolean knowsRepair() {
    return !repairs.isEmpty();
  }

  /** Returns whether an edit with this risk is worth a search for its witness. */
  boolean considers(Risk risk) {
    return knowsRepair() || lenient || risk != Risk.ALTERS;
  }

  /** Returns whether {@code step}, whose witness fails, has the same bug. If so it is taken. */
  boolean admits(ShrinkStep step) {
    Pair pair = step.pair();
    Samples samples = new Samples(pair, SAMPLES, true);
    if (knowsRepair()) {
      for (int i = 0; i < repairs.size(); i++) {
        if (mends(repairs.get(i), pair, samples)) {
          repairs = repairs.subList(i, repairs.size());
          return true;
        }
      }
      return false;
    }
    double share = share(pair, samples);
    boolean decays = share == 1 && failingShare < 1;
    boolean spreads = !lenient && step.risk() == Risk.GENERALISES && share > failingShare + 0.1;
    if (!decays && !spreads) {
      failingShare = share;
    }
    return !decays && !spreads;
  }

  private boolean mends(UnaryOperator<Pair> repair, Pair pair, Samples samples) {
    Pair repaired = repair.apply(pair);
    if (!repaired.isValid() || work.isSpent()) {
      return false;
    }
    Probe probe = new Probe(repaired, maxSteps, work);
    boolean plain =
        pair.inputs().arguments().stream().noneMatch(v -> v.hasPoison() || v.hasUndef());
    return (!plain || probe.failure(pair.inputs()).isEmpty()) && probe.failures(samples, 1) == 0;
  }

  private double share(Pair pair, Samples samples) {
    return (double) new Probe(pair, maxSteps, work).failures(samples, samples.count())
        / samples.count();
  }
}
