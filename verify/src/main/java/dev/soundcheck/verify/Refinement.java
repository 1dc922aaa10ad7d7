package dev.soundcheck.verify;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.pair.Search;
import dev.soundcheck.verify.internal.refine.Judge;
import dev.soundcheck.verify.internal.refine.Pairs;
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
    Optional<String> obstacle = Pairs.obstacle(source, target);
    if (obstacle.isPresent()) {
      return Result.unsupported(obstacle.get());
    }
    Options options = verifier.options();
    Search.End end =
        new Search(
                source, target, options.poisonInputs(), options.undefInputs(), Solver.of(verifier))
            .run();
    if (end instanceof Search.Proved proved) {
      return proved.vacuous() ? Result.vacuous(proved.engine()) : Result.proved(proved.engine());
    }

    if (end instanceof Search.Refuted refuted) {
      Judge.Judgement judgement = refuted.judgement();
      return Result.refuted(
          refuted.engine(),
          judgement.difference().reason(),
          new Mismatch(this, refuted.inputs(), judgement));
    }
    return Pairs.reservation(source)
        .map(why -> Result.unsupported("it is not proved, and no witness counts, as " + why))
        .orElse(Result.unknown(((Search.Unknown) end).reason()));
  }
}
