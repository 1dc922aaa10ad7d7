package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Proves statements without induction, from the closed forms and from nearby definitions. */
public final class LocalProver {
  /** How many operators of a statement's condition the first look at it takes in. */
  private static final int LOCAL_DEPTH = 10;

  private final ProofState state;
  private final VcContext context;
  private final Terms terms;

  LocalProver(ProofState state) {
    this.state = state;
    this.context = state.context;
    this.terms = state.terms;
  }

  /** Returns the statements that the closed forms settle with no solver. */
  public Set<Integer> evident(Set<Integer> wanted, Deadline deadline) {
    return TimeLimit.within(deadline, terms, () -> evident(wanted), Set::of);
  }

  private Set<Integer> evident(Set<Integer> wanted) {
    View view = new View(context, Effort.QUICK, goal -> false, key -> false, 0);
    Set<Integer> evident = new TreeSet<>(wanted);
    for (AssertionPoint point : state.main.points) {
      for (Goal goal : point.goals()) {
        if (evident.contains(goal.statement()) && !view.apply(point.broken(goal)).isZero()) {
          evident.remove(goal.statement());
        }
      }
    }
    return evident;
  }

  /**
   * Proves statements of a large function one by one and without induction: from the definitions of
   * their values, or else with those conditions of the path that speak of nothing more. Such
   * statements would be lemmas of no use, and are not kept.
   *
   * @param patience the milliseconds that one query may take
   * @return the engine for each that is proved
   */
  public Map<Integer, String> locally(Set<Integer> wanted, Solver solver, long patience) {
    Map<Integer, String> engines = new TreeMap<>();
    if (!context.slices) {
      return engines;
    }
    Map<Integer, List<AssertionPoint>> places = new TreeMap<>();
    for (AssertionPoint point : state.main.points) {
      point.goals().stream()
          .map(Goal::statement)
          .filter(wanted::contains)
          .forEach(index -> places.computeIfAbsent(index, unused -> new ArrayList<>()).add(point));
    }
    View view = View.bare(context);
    Continuation continuation = new Continuation(state.main, region -> false, false);
    places.forEach(
        (index, points) -> {
          Goal goal = context.claims.get(index);
          Supplier<Optional<String>> attempt =
              () -> {
                Term broken =
                    view.apply(
                        terms.any(points.stream().map(point -> point.broken(goal)).toList()));
                Answer answer =
                    solver
                        .until(solver.deadline().atMost(patience))
                        .solve(terms, state.slicer.shallow(broken, LOCAL_DEPTH));
                Set<Term> read = new HashSet<>(Dag.variables(broken));
                if (!(answer instanceof Answer.Unsat)
                    && read.stream()
                        .noneMatch(variable -> context.owners.get(variable) instanceof Ghost)) {
                  UnaryOperator<Term> slice = state.slicer.keeping(read::contains);
                  Term failure =
                      terms.any(
                          points.stream()
                              .map(
                                  point ->
                                      terms.and(
                                          view.apply(point.broken(goal)),
                                          slice.apply(
                                              view.apply(
                                                  terms.and(
                                                      point.reach(), continuation.after(point))))))
                              .toList());
                  answer = solver.until(solver.deadline().atMost(patience)).solve(terms, failure);
                }
                return answer instanceof Answer.Unsat unsat
                    ? Optional.of(unsat.engine())
                    : Optional.empty();
              };
          if (!solver.deadline().hasPassed()) {
            TimeLimit.within(solver.deadline(), terms, attempt, Optional::<String>empty)
                .ifPresent(engine -> engines.put(index, engine));
          }
        });
    return engines;
  }
}
