package dev.soundcheck.runner.internal.check;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.calls.CallViews;
import dev.soundcheck.verify.internal.claim.refinement.calls.DefinedCallees;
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
 * and last all of them. Only a pair in which none is left has witnesses.
 */
final class CalleeSearch {
  private static final double LIKELY_SHARE = 0.8;
  private static final double EARLY_SHARE = 0.5;
  private static final double PROMISE_SHARE = 0.1;

  private final IrModule before;
  private final IrModule after;
  private final Predicate<String> isChecked;
  private final Verifier verifier;
  private final Deadline deadline;

  /**
   * Prepares a search.
   *
   * @param isChecked whether the two definitions of a name get a verdict of their own in this run
   */
  CalleeSearch(IrModule before, IrModule after, Predicate<String> isChecked, Verifier verifier) {
    this.before = before;
    this.after = after;
    this.isChecked = isChecked;
    this.verifier = verifier;
    this.deadline = Deadline.after(verifier.options().timeout());
  }

  Result check(Refinement claim) {
    List<String> ours = DefinedCallees.calledBy(claim.source(), before);
    List<String> theirs = DefinedCallees.calledBy(claim.target(), after);
    if (ours.isEmpty() && theirs.isEmpty()) {
      return claim.checkWith(verifier);
    }
    Result result =
        byDeclarations(
            claim, Set.copyOf(ours).equals(Set.copyOf(theirs)) ? LIKELY_SHARE : EARLY_SHARE);
    Predicate<String> differs =
        name -> Collections.frequency(ours, name) != Collections.frequency(theirs, name);
    Set<String> tried = Set.of();
    for (Predicate<String> wanted : List.<Predicate<String>>of(differs, name -> true)) {
      if (result.verdict() == Verdict.PROVED || result.verdict() == Verdict.REFUTED) {
        break;
      }
      DefinedCallees sources = new DefinedCallees(before, true, wanted, this::refines);
      DefinedCallees targets = new DefinedCallees(after, false, wanted, this::refines);
      Refinement inlined =
          new Refinement(sources.inlineInto(claim.source()), targets.inlineInto(claim.target()));
      Set<String> names = new TreeSet<>(sources.inlined());
      names.addAll(targets.inlined());
      if (!names.equals(tried)) {
        boolean isLast =
            !wanted.equals(differs) || DefinedCallees.calledBy(inlined.source(), before).isEmpty();
        result = byDeclarations(inlined, isLast ? 1 : EARLY_SHARE);
        result =
            result.verdict() == Verdict.REFUTED ? result.withNote(CallViews.note(names)) : result;
        tried = names;
      }
    }
    return result;
  }

  /** A proof takes each remaining callee to do the same for both sides, which must be known. */
  private Result byDeclarations(Refinement claim, double share) {
    Result result = claim.checkWith(within(share));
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
        if (!seen.add(name) || (isPaired && isChecked.test(name))) {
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
