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
final class PairRunner {

  /** Aborts a check that would need a solver. */
  private static final class NeedsSolver extends RuntimeException {
    private static final long serialVersionUID = 1;

    NeedsSolver() {
      super(null, null, false, false);
    }
  }

  private final long cost;
  private final WitnessChecker confirm;
  private final long maxSteps;
  private final StepBudget budget;

  PairRunner(Pair pair, long maxSteps, StepBudget budget) {
    boolean loops =
        Stream.of(pair.source(), pair.target())
            .anyMatch(f -> f.blocks().size() > 1 && new ControlFlow(f).hasCycle());
    this.cost = loops ? maxSteps / 4 : pair.instructions();
    this.confirm = new WitnessChecker(pair.source(), pair.target());
    this.maxSteps = maxSteps;
    this.budget = budget;
  }

  static boolean canRun(Pair pair) {
    return PairCompatibility.obstacle(pair.source(), pair.target()).isEmpty();
  }

  /** Returns how the target fails on {@code inputs}, if the interpreter shows that it does. */
  Optional<Difference.Kind> failure(Inputs inputs) {
    budget.spend(cost);
    try {
      return confirm
          .confirm(
              inputs,
              maxSteps,
              () -> {
                throw new NeedsSolver();
              })
          .map(confirmation -> confirmation.difference().kind());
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
