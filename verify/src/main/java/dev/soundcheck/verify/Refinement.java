package dev.soundcheck.verify;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.verify.internal.claim.refinement.PairSearch;
import dev.soundcheck.verify.internal.claim.refinement.query.FloatEnvironments;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.query.Reservations;
import dev.soundcheck.verify.internal.claim.refinement.query.ReturnedArgument;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.engine.Solver;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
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
    return check(verifier.options(), Solver.of(verifier));
  }

  private Result check(Options options, Solver solver) {
    if (ReturnedArgument.isGained(source, target)) {
      return inBothViews(options, solver);
    }
    Result result = bodies(options, solver);
    if (result.verdict() != Verdict.UNKNOWN || !ReturnedArgument.hasTwoViews(source)) {
      return result;
    }
    // A caller of the source may use its returned argument, so refining that view is enough.
    Result other =
        new Refinement(ReturnedArgument.callersView(source), target).bodies(options, solver);
    return other.verdict() == Verdict.PROVED ? other : result;
  }

  private Result inBothViews(Options options, Solver solver) {
    Result body = new Refinement(source, ReturnedArgument.bodysView(target)).check(options, solver);
    if (body.verdict() != Verdict.PROVED) {
      return body;
    }
    Result promised =
        new Refinement(source, ReturnedArgument.callersView(target)).check(options, solver);
    return promised.verdict() == Verdict.REFUTED
        ? promised.withNote(
            "the target is shown as its callers may see it, by its attribute returned")
        : promised;
  }

  /** A witness is shown in the mode that it needs. */
  private Result inEachDenormalMode(Options options, Solver solver) {
    Iterator<IrFunction> targets = FloatEnvironments.instances(target).iterator();
    Result worst = null;
    for (IrFunction instance : FloatEnvironments.instances(source)) {
      Result result = new Refinement(instance, targets.next()).bodies(options, solver);
      if (result.verdict() == Verdict.REFUTED) {
        return result;
      }
      worst =
          worst == null || (worst.verdict() == Verdict.PROVED && !result.isVacuous())
              ? result
              : worst;
    }
    return Objects.requireNonNull(worst);
  }

  private boolean gainsRewriteFlag() {
    List<Instruction> rounding =
        source.instructions().stream().filter(i -> RewriteFlags.rounds(i.opcode())).toList();
    return target.instructions().stream()
        .flatMap(instruction -> RewriteFlags.of(instruction).stream())
        .anyMatch(flag -> rounding.isEmpty() || !rounding.stream().allMatch(i -> i.has(flag)));
  }

  private Result bodies(Options options, Solver solver) {
    Optional<String> obstacle = PairCompatibility.obstacle(source, target);
    if (obstacle.isPresent()) {
      return Result.unsupported(obstacle.get());
    }

    if (FloatEnvironments.isDynamic(source)) {
      return inEachDenormalMode(options, solver);
    }
    PairSearch.End end =
        new PairSearch(source, target, options.poisonInputs(), options.undefInputs(), solver).run();
    if (end instanceof PairSearch.Proved proved) {
      if (gainsRewriteFlag()) {
        return Result.unknown(
            "the target has a rewrite flag that not all of the source's arithmetic has");
      }
      return proved.vacuous() ? Result.vacuous(proved.engine()) : Result.proved(proved.engine());
    }

    if (end instanceof PairSearch.Refuted refuted) {
      WitnessChecker.Judgement judgement = refuted.judgement();
      return Result.refuted(
          refuted.engine(),
          judgement.difference().reason(),
          new Mismatch(this, refuted.inputs(), judgement));
    }
    return Reservations.of(source, target)
        .map(why -> Result.unsupported("it is not proved, and no witness counts, as " + why))
        .orElse(Result.unknown(((PairSearch.Unknown) end).reason()));
  }
}
