package dev.soundcheck.verify;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.verify.internal.claim.refinement.PairSearch;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.util.Optional;

/**
 * The claim that {@code target} may replace {@code source}: wherever the source has no undefined
 * behaviour, the target has none, makes the same calls with refined arguments, and returns a
 * refined value. Checking it throws {@link IllegalArgumentException} if either function is not
 * valid.
 */
public record Refinement(IrFunction source, IrFunction target) implements Claim {
  @Override
  public Result checkWith(Verifier verifier) {
    Validator.requireValid(source);
    Validator.requireValid(target);
    Optional<String> obstacle = PairCompatibility.obstacle(source, target);
    if (obstacle.isPresent()) {
      return Result.unsupported(obstacle.get());
    }
    Options options = verifier.options();
    PairSearch.End end =
        new PairSearch(
                source, target, options.poisonInputs(), options.undefInputs(), Solver.of(verifier))
            .run();
    if (end instanceof PairSearch.Proved proved) {
      return proved.vacuous() ? Result.vacuous(proved.engine()) : Result.proved(proved.engine());
    }

    if (end instanceof PairSearch.Refuted refuted) {
      WitnessChecker.Judgement judgement = refuted.judgement();
      return Result.refuted(
          refuted.engine(),
          judgement.difference().reason(),
          new Mismatch(this, refuted.inputs(), judgement));
    }
    return PairCompatibility.reservation(source)
        .map(why -> Result.unsupported("it is not proved, and no witness counts, as " + why))
        .orElse(Result.unknown(((PairSearch.Unknown) end).reason()));
  }
}
