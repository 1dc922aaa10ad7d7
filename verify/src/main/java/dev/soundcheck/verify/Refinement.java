package dev.soundcheck.verify;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.claim.refinement.ErrnoEvents;
import dev.soundcheck.verify.internal.claim.refinement.LicensedSearch;
import dev.soundcheck.verify.internal.claim.refinement.PairSearch;
import dev.soundcheck.verify.internal.claim.refinement.calls.CallViews;
import dev.soundcheck.verify.internal.claim.refinement.calls.SharedInstructions;
import dev.soundcheck.verify.internal.claim.refinement.calls.VolatileLoads;
import dev.soundcheck.verify.internal.claim.refinement.query.FloatEnvironments;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.refinement.query.Reservations;
import dev.soundcheck.verify.internal.claim.refinement.query.ReturnedArgument;
import dev.soundcheck.verify.internal.claim.refinement.witness.WitnessChecker;
import dev.soundcheck.verify.internal.encode.QuerySize;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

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
    Solver solver = Solver.of(verifier);
    return SharedInstructions.asCalls(source, target)
        .map(
            pair ->
                new Refinement(pair.get(0), pair.get(1))
                    .whateverIsLoaded(verifier.options(), solver))
        .filter(result -> result.verdict() == Verdict.PROVED)
        .orElseGet(() -> whateverIsLoaded(verifier.options(), solver));
  }

  /** Repeats a proof with volatile loads that may give undef. */
  private Result whateverIsLoaded(Options options, Solver solver) {
    Result result = check(options, solver);
    if (result.verdict() != Verdict.PROVED || !VolatileLoads.areUsedIn(target)) {
      return result;
    }
    Refinement restated =
        new Refinement(VolatileLoads.givingUndef(source), VolatileLoads.givingUndef(target));
    return restated.check(options, solver).verdict() == Verdict.PROVED
        ? result
        : Result.unknown("it was shown only if no volatile load gives undef");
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
        : promised.withLicence(body.licensedBy());
  }

  /** A witness is shown in the mode that it needs. */
  private Result inEachDenormalMode(Options options, Solver solver) {
    Iterator<IrFunction> targets = FloatEnvironments.instances(target).iterator();
    Result worst = null;
    Set<Flag> licences = EnumSet.noneOf(Flag.class);
    for (IrFunction instance : FloatEnvironments.instances(source)) {
      Result result = new Refinement(instance, targets.next()).asWritten(options, solver);
      if (result.verdict() == Verdict.REFUTED) {
        return result;
      }
      worst =
          worst == null || (worst.verdict() == Verdict.PROVED && !result.isVacuous())
              ? result
              : worst;
      licences.addAll(result.licensedBy());
    }
    return Objects.requireNonNull(worst).withLicence(licences);
  }

  /** A refutation is about the pair in which its witness runs, which has its callees inlined. */
  private Result bodies(Options options, Solver solver) {
    CallViews views = new CallViews(source, target);
    for (CallViews.View view : views.proofs()) {
      Result result = check(view, options, solver);
      if (result.verdict() == Verdict.PROVED) {
        return result;
      }
    }
    CallViews.View exact = views.exact();
    Result result = check(exact, options, solver);
    return result.verdict() == Verdict.REFUTED && !exact.inlined().isEmpty()
        ? result.withNote(CallViews.note(exact.inlined()))
        : result;
  }

  private static Result check(CallViews.View view, Options options, Solver solver) {
    Validator.requireValid(view.source());
    Validator.requireValid(view.target());
    return new Refinement(view.source(), view.target())
        .asWritten(
            options,
            view.share() < 1 ? solver.until(solver.deadline().share(view.share())) : solver);
  }

  private Result asWritten(Options options, Solver solver) {
    Optional<String> obstacle = PairCompatibility.obstacleToSimulation(source, target);
    if (obstacle.isPresent()) {
      return Result.unsupported(obstacle.get());
    }

    if (FloatEnvironments.isDynamic(source) || FloatEnvironments.isDynamic(target)) {
      return inEachDenormalMode(options, solver);
    }
    LicensedSearch.Ending ending =
        new LicensedSearch(source, target, options.poisonInputs(), options.undefInputs(), solver)
            .run();
    PairSearch.End end = ending.end();
    if (end instanceof PairSearch.Proved proved) {
      Optional<String> errno =
          proved.vacuous()
              ? Optional.empty()
              : ErrnoEvents.difference(
                  source, target, options.poisonInputs(), options.undefInputs(), solver);
      if (errno.isPresent()) {
        return Result.unknown(errno.get());
      }
      return (proved.vacuous() ? Result.vacuous(proved.engine()) : Result.proved(proved.engine()))
          .withLicence(ending.licensedBy());
    }

    if (end instanceof PairSearch.Refuted refuted) {
      WitnessChecker.Confirmation confirmation = refuted.confirmation();
      return Result.refuted(
          refuted.engine(),
          confirmation.difference().reason(),
          Jump.attach(new Mismatch(this, refuted.inputs(), confirmation), refuted.jumps()));
    }
    return undecided(((PairSearch.Undecided) end).reason());
  }

  /** Blames what is not modelled, unless the search's own {@code reason} helps the user more. */
  private Result undecided(String reason) {
    if (PairCompatibility.repeatedScope(target).isPresent()) {
      return Result.unknown(reason + "; no witness is sought where a loop declares an alias scope");
    }
    // Nearly every large function has some reservation, and more time is likelier to help.
    if (reason.startsWith(TimeLimit.RAN_OUT) && QuerySize.isLarge(source, target)) {
      return Result.unknown(reason);
    }
    return Reservations.of(source, target)
        .map(why -> Result.unsupported("it is not proved, and no witness counts, as " + why))
        .orElse(Result.unknown(reason));
  }
}
