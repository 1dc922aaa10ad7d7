package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.witness.Difference;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a pair in the interpreter alone, so that no answer depends on a solver's time-out. */
final class Probe {

  /** Stops a judgement that would need a solver. */
  private static final class NeedsSolver extends RuntimeException {
    private static final long serialVersionUID = 1;

    NeedsSolver() {
      super(null, null, false, false);
    }
  }

  private final long cost;
  private final WitnessChecker judge;
  private final long maxSteps;
  private final StepBudget work;

  Probe(Pair pair, long maxSteps, StepBudget work) {
    boolean loops =
        Stream.of(pair.source(), pair.target())
            .anyMatch(f -> f.blocks().size() > 1 && new ControlFlow(f).hasCycle());
    this.cost = loops ? maxSteps / 4 : pair.instructions();
    this.judge = new WitnessChecker(pair.source(), pair.target());
    this.maxSteps = maxSteps;
    this.work = work;
  }

  static boolean canRun(Pair pair) {
    return PairCompatibility.obstacle(pair.source(), pair.target()).isEmpty();
  }

  /** Returns how the target fails on {@code inputs}, if the interpreter shows that it does. */
  Optional<Difference.Kind> failure(Inputs inputs) {
    work.spend(cost);
    try {
      return judge
          .judge(
              inputs,
              maxSteps,
              () -> {
                throw new NeedsSolver();
              })
          .map(judgement -> judgement.difference().kind());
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
      // With no work left, a sample that was not tried is taken to fail.
      Inputs inputs = rest.next();
      count += work.isSpent() || failure(inputs).isPresent() ? 1 : 0;
    }
    return count;
  }
}
