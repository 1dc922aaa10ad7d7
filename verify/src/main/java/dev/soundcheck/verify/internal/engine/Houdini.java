package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Flanagan and Leino's Houdini: assume every candidate, drop those that can still fail, and repeat.
 * What remains when none can fail is inductive. A candidate that the solver cannot settle in time
 * is dropped too, so running out of time loses proofs and nothing else.
 *
 * @param <C> a candidate
 */
public final class Houdini<C> {
  /** The induction to be carried out. */
  public interface Problem<C> {
    /**
     * Returns, for each of {@code assumed}, the condition under which it is false at some moment
     * although all of them were true at every earlier one.
     */
    Map<C, Term> failures(Set<C> assumed);
  }

  private final Terms terms;
  private final Solver solver;
  private final long patience;
  private final Set<String> engines = new TreeSet<>();
  private final Set<C> undecided = new LinkedHashSet<>();

  /**
   * Prepares a search that ends by the solver's deadline.
   *
   * @param patience the milliseconds that one query may take
   */
  public Houdini(Terms terms, Solver solver, long patience) {
    this.terms = terms;
    this.solver = solver;
    this.patience = patience;
  }

  /**
   * Returns candidates that always hold.
   *
   * @param worthwhile whether a set still has anything of use; the search gives up when not
   */
  public Set<C> solve(Collection<C> candidates, Problem<C> problem, Predicate<Set<C>> worthwhile) {
    Set<C> live = new LinkedHashSet<>(candidates);
    boolean together = true;
    while (!live.isEmpty() && worthwhile.test(live) && !solver.deadline().hasPassed()) {
      Map<C, Term> failures = problem.failures(Collections.unmodifiableSet(live));
      int before = live.size();

      if (together && live.size() > 1) {
        together = refine(terms.any(failures.values()), failures, live);
      }
      if (!together || before == 1) {
        oneByOne(failures, live, worthwhile);
      }
      if (live.size() == before) {
        return live;
      }
    }
    return Set.of();
  }

  /** Returns the candidates that cannot fail, where none is assumed in another's condition. */
  public Set<C> sift(Map<C, Term> failures) {
    Set<C> live = new LinkedHashSet<>(failures.keySet());
    for (boolean decided = true; decided && live.size() > 1; ) {
      int before = live.size();
      decided = refine(terms.any(live.stream().map(failures::get).toList()), failures, live);
      if (decided && live.size() == before) {
        return live;
      }
    }
    oneByOne(failures, live, any -> true);
    return live;
  }

  /** Returns the candidates that were dropped only because the solver could not tell. */
  public Set<C> undecided() {
    return Collections.unmodifiableSet(undecided);
  }

  /** Returns the names of the engines that showed a failure to be impossible. */
  public Set<String> engines() {
    return Collections.unmodifiableSet(engines);
  }

  /** Asks about each candidate alone. If the rest is not worth asking about, it is dropped. */
  private void oneByOne(Map<C, Term> failures, Set<C> live, Predicate<Set<C>> worthwhile) {
    for (C candidate : List.copyOf(live)) {
      if (!worthwhile.test(live)) {
        live.clear();
      } else if (live.contains(candidate)
          && !refine(Objects.requireNonNull(failures.get(candidate)), failures, live)) {
        live.remove(candidate);
        undecided.add(candidate);
      }
    }
  }

  /** Drops what a model of {@code query} falsifies, and returns whether the solver could tell. */
  private boolean refine(Term query, Map<C, Term> failures, Set<C> live) {
    Answer answer = solver.until(solver.deadline().atMost(patience)).solve(terms, query);
    if (answer instanceof Answer.Sat sat) {
      if (!live.removeIf(
          candidate -> sat.model().holds(Objects.requireNonNull(failures.get(candidate))))) {
        throw new IllegalStateException("a model of some failure falsifies no candidate");
      }
    } else if (answer instanceof Answer.Unsat unsat) {
      engines.add(unsat.engine());
    }
    return !(answer instanceof Answer.Unknown);
  }
}
