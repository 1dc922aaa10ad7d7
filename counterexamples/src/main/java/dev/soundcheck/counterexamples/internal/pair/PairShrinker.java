package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.pair.ShrinkStep.Risk;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.counterexamples.internal.shrink.GreedyReducer;
import dev.soundcheck.counterexamples.internal.shrink.InputPasses;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.refinement.witness.Difference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Shrinks a refuted pair. It asks only the interpreter, so the result never depends on time. */
public final class PairShrinker {
  private static final int STEPS = 3_000;
  private static final int WITNESS_STEPS = 400;
  private static final int LOOP_STEPS = 2_000;

  /**
   * Above this many instructions, shrinking goes on with a lenient guard, at the risk of reaching
   * another bug.
   */
  private static final int TOO_LARGE = 12;

  private final StepBudget budget = new StepBudget();
  private final long maxSteps;
  private PairRunner.Failure failure;

  private PairShrinker(Mismatch mismatch, Mismatch.Kind kind) {
    Pair pair = new Pair(mismatch.claim().source(), mismatch.claim().target(), mismatch.witness());
    this.maxSteps = Math.max(LOOP_STEPS, 2 * mismatch.steps());
    PairRunner.Failure plain = new PairRunner.Failure(Difference.Kind.valueOf(kind.name()), "");
    this.failure =
        pair.hasMemory()
            ? new PairRunner(pair, maxSteps, budget).failure(pair.inputs()).orElse(plain)
            : plain;
  }

  /** Returns a mismatch of the same functions, which fails in the same way on plainer inputs. */
  public static Mismatch shrinkWitness(Mismatch mismatch) {
    if (!Jump.of(mismatch).isEmpty()) {
      return mismatch; // Each edit would move the jumps, and need a solver.
    }
    Refinement claim = mismatch.claim();
    Pair pair = new Pair(claim.source(), claim.target(), mismatch.witness());
    return mismatch
        .kind()
        .map(kind -> new PairShrinker(mismatch, kind).simplifyInputs(pair).inputs())
        .filter(inputs -> !inputs.equals(mismatch.witness()))
        .map(inputs -> new Mismatch(claim, inputs))
        .orElse(mismatch);
  }

  /**
   * Returns a smaller pair with the same bug, whose arguments are such as {@code options} allow.
   */
  public static Mismatch shrink(Mismatch mismatch, Options options) {
    if (mismatch.kind().isEmpty()) {
      return mismatch;
    }
    PairShrinker shrinker = new PairShrinker(mismatch, mismatch.kind().get());
    Pair pair =
        Alignment.of(mismatch.claim().source(), mismatch.claim().target(), mismatch.witness());
    pair = shrinker.reduce(shrinker.simplifyInputs(pair), false, options);
    if (pair.instructions() > TOO_LARGE) {
      pair = shrinker.reduce(pair, true, options);
    }
    // What the edits of the code have left unused must go, even if they used up the budget.
    shrinker.budget.allowTidying();
    pair = withoutNumbers(shrinker.simplifyInputs(pair));
    // A witness with jumps stays, unless some edit, such as narrowing, has made a short one.
    boolean lost =
        !Jump.of(mismatch).isEmpty()
            && new PairRunner(pair, shrinker.maxSteps, shrinker.budget)
                .failure(pair.inputs())
                .isEmpty();
    return lost
        ? mismatch
        : new Mismatch(new Refinement(pair.source(), pair.target()), pair.inputs());
  }

  private Pair simplifyInputs(Pair pair) {
    PairRunner runner = new PairRunner(pair, maxSteps, budget);
    return pair.with(
        InputPasses.shrink(
            List.of(pair.source(), pair.target()),
            pair.inputs(),
            inputs -> !budget.isSpent() && shows(runner, inputs),
            WITNESS_STEPS));
  }

  private boolean shows(PairRunner runner, Inputs inputs) {
    return runner.failure(inputs).equals(Optional.of(failure));
  }

  private Pair reduce(Pair pair, boolean lenient, Options options) {
    SameBugGuard guard = new SameBugGuard(pair, lenient, maxSteps, budget);
    return new GreedyReducer<>(PairPasses.all(options, maxSteps), step -> step.pair().size(), STEPS)
        .adapting(new ShrinkStep(pair, Risk.NONE), step -> confirm(step, guard, lenient))
        .pair();
  }

  private Optional<ShrinkStep> confirm(ShrinkStep step, SameBugGuard guard, boolean lenient) {
    Pair pair = step.pair();
    if (budget.isSpent() || !guard.considers(step.risk()) || !PairRunner.canRun(pair)) {
      return Optional.empty();
    }
    PairRunner runner = new PairRunner(pair, maxSteps, budget);
    PairRunner.Failure found = runner.failure(pair.inputs()).orElse(null);
    // Code after the bug can turn a wrong value into poison, or poison into undefined behaviour.
    boolean atRoot = step.risk() == Risk.EXPOSES && (guard.knowsRepair() || lenient);
    if (found != null && (found.equals(failure) || atRoot)) {
      if (!guard.admits(step)) {
        return Optional.empty();
      }
      failure = found;
      return Optional.of(step);
    }
    boolean undef = pair.inputs().arguments().stream().anyMatch(Constant::hasUndef);
    int tries = undef ? Math.max(step.risk().tries, Risk.NONE.tries) : step.risk().tries;
    if (tries > 0) {
      for (Inputs inputs : new Samples(pair, tries, false)) {
        if (!budget.isSpent() && shows(runner, inputs)) {
          return Optional.of(new ShrinkStep(pair.with(inputs), step.risk())).filter(guard::admits);
        }
      }
    }
    return Optional.empty();
  }

  /** Numbers that edits have left out of sequence would have to be printed in quotes. */
  private static Pair withoutNumbers(Pair pair) {
    Set<String> taken = new HashSet<>(Edits.canonicalNames(pair.source()).keySet());
    taken.addAll(Edits.canonicalNames(pair.target()).keySet());
    Map<String, String> names = new HashMap<>();
    for (String number : new TreeSet<>(taken)) {
      if (Alignment.isNumber(number)) {
        boolean block =
            Stream.concat(pair.source().blocks().stream(), pair.target().blocks().stream())
                .anyMatch(b -> b.label().equals(number));
        String name =
            number.equals(pair.source().entry().label()) ? "entry" : (block ? "b" : "v") + number;
        while (!taken.add(name)) {
          name += "_";
        }
        names.put(number, name);
      }
    }
    return pair.edit(function -> Edits.rename(function, names));
  }
}
