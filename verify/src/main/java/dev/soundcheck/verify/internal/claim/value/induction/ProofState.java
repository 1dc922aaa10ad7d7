package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** One function's verification condition, and what the attempts so far have shown of its goals. */
final class ProofState {
  final VcContext context;
  final Terms terms;

  /** The execution from the entry, with each loop replaced by one arbitrary iteration. */
  final Havoc main;

  final Slicer slicer;

  /** The goals that later attempts may assume. */
  final Set<Goal> proved = new HashSet<>();

  /** The statements whose last attempt lacked time. */
  final Set<Integer> undecided = new HashSet<>();

  ProofState(VcContext context) {
    this.context = context;
    this.terms = context.terms;
    this.main = new Havoc(context, 0);
    main.fromEntry();
    this.slicer = new Slicer(terms);
  }

  /** Does work on statements within the solver's deadline, and notes if that was too short. */
  <T> T timed(Set<Integer> statements, Solver solver, Supplier<T> work, T nothing) {
    return TimeLimit.within(
        solver.deadline(),
        terms,
        work,
        () -> {
          undecided.addAll(statements);
          return nothing;
        });
  }

  /** Solves a condition about statements, and notes if time was too short. */
  Answer solve(Set<Integer> statements, Solver solver, Term condition) {
    Answer answer = solver.solve(terms, condition);
    if (TimeLimit.ranOut(answer)) {
      undecided.addAll(statements);
    }
    return answer;
  }

  /** Returns whether no execution without undefined behaviour stays in a region for ever. */
  boolean mustEnd(Region region) {
    boolean counted =
        region.headers().size() == 1
            && context
                .invariants
                .counterFits(region.headers().get(0))
                .filter(proved::contains)
                .isPresent();
    return counted || Continuation.mayNotSpin(context.scope, region);
  }
}
