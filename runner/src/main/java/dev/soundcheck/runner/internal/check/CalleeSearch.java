package dev.soundcheck.runner.internal.check;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.attributes.InferredAttributes;
import dev.soundcheck.verify.internal.claim.refinement.calls.CallViews;
import dev.soundcheck.verify.internal.claim.refinement.calls.DefinedCallees;
import dev.soundcheck.verify.internal.claim.refinement.calls.InliningReplay;
import dev.soundcheck.verify.internal.claim.refinement.calls.NondeterministicCallees;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.ModuleChange;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.SameCode;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Checks a pair that calls functions which its modules define. Each callee is first known only by
 * its declaration, as that is cheapest. Then those are inlined that the two sides call differently,
 * and last all of them, though a proof cannot rest on a body of the target that the linker may
 * replace. Only a pair in which none is left has witnesses. Before all that, a proof is sought with
 * what a pass did across functions undone.
 */
final class CalleeSearch {
  private static final double LIKELY_SHARE = 0.8;
  private static final double EARLY_SHARE = 0.5;
  private static final double PROMISE_SHARE = 0.1;
  private static final String IDENTITY = "identity";
  private static final String DATAFLOW = "dataflow";

  private final IrModule before;
  private final IrModule after;
  private final ModuleChange modules;
  private final Verifier verifier;
  private final Deadline deadline;

  CalleeSearch(ModuleChange modules, Verifier verifier) {
    this.modules = modules;
    this.before = modules.before();
    this.after = modules.after();
    this.verifier = verifier;
    this.deadline = Deadline.after(verifier.options().timeout());
  }

  Result check(Refinement claim) {
    Optional<Refinement> restated = restated(claim);
    if (restated.isEmpty()) {
      return asWritten(claim);
    }
    boolean isOnlyChance =
        PairCompatibility.obstacleToRunning(claim.source(), claim.target()).isPresent();
    Result result = byDeclarations(restated.get(), isOnlyChance ? 1 : LIKELY_SHARE);
    if (result.verdict() == Verdict.PROVED) {
      return result;
    }
    Result written = asWritten(claim);
    return isDecided(written) || result.verdict() == Verdict.REFUTED ? written : result;
  }

  /**
   * Returns the pair with the changes between functions undone, for a proof and never a witness.
   */
  private Optional<Refinement> restated(Refinement claim) {
    // Inlining comes first, since an old body may need what a restated call has lost.
    IrFunction target = claim.target();
    Optional<IrFunction> inlined = InliningReplay.of(claim.source(), before, target);
    return modules
        .restate(inlined.orElse(claim.source()), target)
        .map(pair -> new Refinement(pair.source(), pair.target()))
        .or(() -> inlined.map(source -> new Refinement(source, target)));
  }

  private static boolean isDecided(Result result) {
    return result.verdict() == Verdict.PROVED || result.verdict() == Verdict.REFUTED;
  }

  private Result asWritten(Refinement claim) {
    List<String> ours = DefinedCallees.calledBy(claim.source(), before);
    List<String> theirs = DefinedCallees.calledBy(claim.target(), after);
    if (ours.isEmpty() && theirs.isEmpty()) {
      return withoutInferred(claim, within(1));
    }
    Result result =
        byDeclarations(
            claim, Set.copyOf(ours).equals(Set.copyOf(theirs)) ? LIKELY_SHARE : EARLY_SHARE);
    if (isDecided(result)) {
      return result;
    }
    Predicate<String> isSure =
        name -> !theirs.contains(name) || !DefinedCallees.isReplaceable(after, name);
    Predicate<String> differs =
        isSure.and(
            name -> Collections.frequency(ours, name) != Collections.frequency(theirs, name));
    Set<String> tried = Set.of();
    List<Predicate<String>> stages =
        theirs.stream().allMatch(isSure)
            ? List.of(differs, isSure)
            : List.of(differs, isSure, name -> true);
    for (Predicate<String> wanted : stages) {
      if (isDecided(result) || deadline.hasPassed()) {
        break;
      }
      DefinedCallees sources = new DefinedCallees(before, true, wanted, this::refines);
      DefinedCallees targets = new DefinedCallees(after, false, wanted, this::refines);
      Refinement inlined =
          new Refinement(sources.inlineInto(claim.source()), targets.inlineInto(claim.target()));
      Set<String> names = new TreeSet<>(sources.inlined());
      names.addAll(targets.inlined());
      // A callee that could be inlined on one side only leaves nothing to compare.
      if (!names.equals(tried)
          && PairCompatibility.obstacleToSimulation(inlined.source(), inlined.target()).isEmpty()) {
        boolean isLast =
            wanted.equals(stages.get(stages.size() - 1))
                || DefinedCallees.calledBy(inlined.source(), before).isEmpty();
        result = forEveryCopy(byDeclarations(inlined, isLast ? 1 : EARLY_SHARE), targets.inlined());
        result =
            result.verdict() == Verdict.REFUTED ? result.withNote(CallViews.note(names)) : result;
        tried = names;
      }
    }
    return result;
  }

  /** A witness may run this module's copy of a target's callee, but a proof must cover others. */
  private Result forEveryCopy(Result result, Set<String> inlined) {
    return inlined.stream()
        .filter(name -> result.verdict() == Verdict.PROVED)
        .filter(name -> DefinedCallees.isReplaceable(after, name))
        .findFirst()
        .map(
            name ->
                Result.unknown(
                    "it holds for this module's copy of "
                        + Names.global(name)
                        + ", but the linker may choose a less refined one"))
        .orElse(result);
  }

  /** A proof takes each remaining callee to do the same for both sides, which must be known. */
  private Result byDeclarations(Refinement claim, double share) {
    Result result = despiteNondeterminism(claim, withoutInferred(claim, within(share)), share);
    return result.verdict() != Verdict.PROVED || before.equals(after)
        ? result
        : uncheckedChange(claim.target())
            .map(Names::global)
            .map(
                name ->
                    Result.unknown(
                        "it holds if " + name + " is refined, which this run does not check"))
            .orElse(result);
  }

  /** Repeats a proof with what the bodies of the callees add to their declarations. */
  private Result despiteNondeterminism(Refinement claim, Result result, double share) {
    if (result.verdict() != Verdict.PROVED
        || Set.of(IDENTITY, DATAFLOW).contains(result.engine())) {
      return result;
    }
    NondeterministicCallees callees =
        new NondeterministicCallees(claim.target(), after, verifier.options().undefInputs());
    Optional<String> doubt = callees.describe();
    if (doubt.isEmpty()) {
      return result;
    }
    Refinement restated =
        new Refinement(callees.applyTo(claim.source()), callees.applyTo(claim.target()));
    Result again = withoutInferred(restated, within(share));
    return again.verdict() == Verdict.PROVED
        ? again
        : Result.unknown("it holds by the declarations of the callees, but " + doubt.get());
  }

  /** Dataflow analysis confirms most inferred attributes, also where no solver could. */
  private Result withoutInferred(Refinement claim, Verifier limited) {
    IrFunction source = claim.source();
    if (verifier.options().engine() != Engine.AUTO
        || !source.name().equals(claim.target().name())
        || before.equals(after)) {
      return claim.checkWith(limited);
    }
    IrFunction plain = InferredAttributes.removeFrom(claim.target(), source);
    if (source.unmodelled().isEmpty()
        && plain.unmodelled().isEmpty()
        && SameCode.in(source, plain)) {
      return Result.proved(plain.equals(claim.target()) ? IDENTITY : DATAFLOW);
    }
    Result result = new Refinement(source, plain).checkWith(limited);
    if (result.verdict() != Verdict.REFUTED || plain.equals(claim.target())) {
      return result;
    }
    // A refutation should show the target that was given.
    Result shown = claim.checkWith(limited);
    return shown.verdict() == Verdict.REFUTED ? shown : result;
  }

  /** Finds a function that {@code target} may reach, that differs, and that gets no verdict. */
  private Optional<String> uncheckedChange(IrFunction target) {
    Set<String> seen = new HashSet<>(Set.of(target.name()));
    Deque<IrFunction> pending = new ArrayDeque<>(List.of(target));
    while (!pending.isEmpty()) {
      IrFunction caller = pending.remove();
      Set<String> callees = new TreeSet<>(DefinedCallees.calledBy(caller, after));
      callees.addAll(DefinedCallees.calledBy(caller, before));
      for (String name : callees) {
        boolean isPaired =
            before.definition(name).isPresent() && after.definition(name).isPresent();
        if (!seen.add(name) || (isPaired && modules.isChecked(name))) {
          continue;
        }
        if (!hasSameBody(name)) {
          return Optional.of(name);
        }
        pending.add(after.function(name).orElseThrow());
      }
    }
    return Optional.empty();
  }

  private boolean hasSameBody(String name) {
    Optional<String> old = text(before, name);
    return old.isPresent() && old.equals(text(after, name));
  }

  private static Optional<String> text(IrModule module, String name) {
    return module
        .definition(name)
        .filter(definition -> definition.error().isEmpty())
        .map(definition -> IrPrinter.print(definition.function()));
  }

  private boolean refines(IrFunction source, IrFunction target) {
    return new Refinement(source, target).checkWith(within(PROMISE_SHARE)).verdict()
        == Verdict.PROVED;
  }

  private Verifier within(double share) {
    Duration time = Duration.ofMillis(Math.max(1, deadline.share(share).millisLeft()));
    return verifier.withOptions(verifier.options().toBuilder().timeout(time).build());
  }
}
