package dev.soundcheck.verify.internal.claim.refinement.late;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.verify.internal.claim.acceleration.ClosedForm;
import dev.soundcheck.verify.internal.claim.acceleration.JumpProver;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import dev.soundcheck.verify.internal.claim.refinement.witness.Difference;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Runs both sides of a pair, with jumps. Only the calls that the interpreters make are compared
 * afterwards, and the nth of them gets the nth reply. So a jump may skip calls in just two ways:
 * both sides skip the same calls together, or the sides have already parted.
 */
final class JumpingPair {
  /** How often a side may go on to its next header, so that the two have made as many calls. */
  private static final int MOST_ALIGNMENTS = 16;

  private static final Set<Difference.Kind> BEFORE_RESULT =
      EnumSet.of(Difference.Kind.UNDEFINED, Difference.Kind.CALLS, Difference.Kind.ENDING);

  final JumpingRun source;
  final JumpingRun target;
  private final JumpPlan plan;
  private int compared;
  private boolean callsDiffer;
  private int alignments;

  JumpingPair(JumpingRun source, JumpingRun target, JumpPlan plan) {
    this.source = source;
    this.target = target;
    this.plan = plan;
  }

  /** Runs until neither side can go on. */
  void run() {
    while (!source.isUndefined()) {
      target.advance(plan::pauses);
      source.advance(plan::pauses);
      List<JumpingRun> paused = Stream.of(target, source).filter(JumpingRun::isPaused).toList();
      if (paused.isEmpty()) {
        return;
      }
      if (paused.stream().noneMatch(this::jumpsAlone)) {
        together(paused);
      }
    }
  }

  /** Returns how the target fails, given one choice of the source, once both sides have run. */
  Optional<Difference> difference() {
    boolean resultsCount = !source.forgot() && !target.forgot();
    return Difference.between(source.result(), target.result())
        .filter(found -> resultsCount || BEFORE_RESULT.contains(found.kind()));
  }

  /**
   * Returns whether the target has failed, if only the source has no undefined behaviour. The
   * source must first get each reply that led the target to its failure, as it may fail on them
   * too.
   */
  boolean hasParted() {
    List<CallEvent> ours = source.calls();
    List<CallEvent> theirs = target.calls();
    for (; compared < Math.min(ours.size(), theirs.size()); compared++) {
      callsDiffer |= !ours.get(compared).isRefinedBy(theirs.get(compared));
    }
    return callsDiffer
        || (target.isUndefined() && ours.size() >= theirs.size())
        || (source.hasEnded() && theirs.size() > ours.size())
        || (target.hasEnded() && ours.size() > theirs.size());
  }

  private boolean jumpsAlone(JumpingRun side) {
    JumpProver prover = JumpProver.from(List.of(side.start())).orElse(null);
    if (prover == null) {
      return false;
    }
    Terms terms = prover.terms();
    Term calls = terms.any(prover.forms().get(0).calls().stream().map(CallTerms::guard).toList());
    boolean mayCall = hasParted();
    return jumps(
        List.of(side), prover, mayCall ? terms.bool(false) : calls, !mayCall || calls.isZero());
  }

  private void together(List<JumpingRun> paused) {
    int lead = source.calls().size() - target.calls().size();
    if (paused.size() == 2 && !hasParted()) {
      if (lead != 0 && alignments++ < MOST_ALIGNMENTS) {
        (lead < 0 ? source : target).resume();
        return;
      }
      JumpProver prover =
          lead == 0 ? JumpProver.from(List.of(source.start(), target.start())).orElse(null) : null;
      if (prover != null && jumps(List.of(source, target), prover, callsDiffer(prover), false)) {
        return;
      }
    }
    alignments = 0;
    for (JumpingRun side : paused) {
      plan.resumed(side, false);
      side.resume();
    }
  }

  private boolean jumps(List<JumpingRun> sides, JumpProver prover, Term barred, boolean silent) {
    List<Leap> leaps = plan.jump(sides, prover, barred).orElse(List.of());
    for (int i = 0; i < leaps.size(); i++) {
      plan.resumed(sides.get(i), true);
      sides.get(i).jump(leaps.get(i), silent);
      alignments = 0;
    }
    return !leaps.isEmpty();
  }

  /**
   * Returns when some call of an iteration lacks a twin, with the same reply, on the other side.
   */
  private static Term callsDiffer(JumpProver prover) {
    Terms terms = prover.terms();
    ClosedForm ours = prover.forms().get(0);
    ClosedForm theirs = prover.forms().get(1);
    BiFunction<CallTerms, CallTerms, Term> twins =
        (a, b) ->
            ours.reply(a).equals(theirs.reply(b))
                ? terms.all(List.of(a.guard(), b.guard(), a.isRefinedBy(terms, b)))
                : terms.bool(false);
    List<Term> unmatched = new ArrayList<>();
    for (CallTerms a : ours.calls()) {
      Term matched = terms.any(theirs.calls().stream().map(b -> twins.apply(a, b)).toList());
      unmatched.add(terms.and(a.guard(), terms.not(matched)));
    }
    for (CallTerms b : theirs.calls()) {
      Term matched = terms.any(ours.calls().stream().map(a -> twins.apply(a, b)).toList());
      unmatched.add(terms.and(b.guard(), terms.not(matched)));
    }
    return terms.any(unmatched);
  }
}
