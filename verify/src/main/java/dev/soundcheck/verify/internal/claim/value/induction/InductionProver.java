package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.engine.Houdini;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Proves statements about one function by k-induction with Houdini. Proved goals are kept, and
 * assumed in later attempts. A statement is named by its index.
 */
public final class InductionProver {
  private final ProofState state;
  private final VcContext context;
  private final Terms terms;
  private final ConeOfInfluence cone;
  private final StepCases steps;
  private final WitnessSuggester suggester;

  /**
   * The candidates that {@link Effort#WIDE_LINEAR} has failed on, and need not try for each
   * statement.
   */
  private final Set<Goal> dropped = new HashSet<>();

  InductionProver(VcContext context) {
    this.state = new ProofState(context);
    this.context = context;
    this.terms = context.terms;
    this.cone = new ConeOfInfluence(state.main);
    this.steps = new StepCases(state, cone);
    this.suggester = new WitnessSuggester(state, steps);
  }

  /** Returns the prover of what needs no induction, on the same encoding. */
  public LocalProver local() {
    return new LocalProver(state);
  }

  /** Returns the search for witnesses, which may assume what is proved here. */
  public WitnessSuggester suggester() {
    return suggester;
  }

  /**
   * Tries induction, and returns what it proves with the name of the engine.
   *
   * @param patience the milliseconds that one query may take
   */
  public Map<Integer, String> prove(
      Set<Integer> wanted, Effort effort, Solver solver, long patience) {
    if (solver.deadline().hasPassed()) {
      state.undecided.addAll(wanted);
      return Map.of();
    }
    Set<Goal> candidates = new LinkedHashSet<>();
    wanted.forEach(index -> candidates.add(context.claims.get(index)));
    if (effort.products() == Effort.Products.ORDERED && !hasProducts(candidates)) {
      return Map.of();
    }
    Set<String> relevant =
        context.slices && !wanted.isEmpty() ? cone.registers(candidates) : context.loops.keySet();
    candidates.addAll(
        effort == Effort.WIDE
            ? context.invariants.all()
            : effort == Effort.FOCUSED || effort == Effort.LINEAR
                ? List.of()
                : context.invariants.plain());
    if (effort == Effort.WIDE_LINEAR) {
      candidates.addAll(context.invariants.exact());
      candidates.removeAll(dropped);
    }
    candidates.removeAll(state.proved);
    context.loops.keySet().stream()
        .filter(header -> !relevant.contains(header))
        .forEach(header -> context.invariants.at(header).forEach(candidates::remove));
    state.undecided.removeAll(wanted);
    if (effort == Effort.WIDE) {
      state.undecided.remove(Goal.CANDIDATE);
    }
    Map<Integer, String> engines = new TreeMap<>();
    List<Stage> stages = Stage.of(state.main, candidates, effort.isThorough(), context.slices);
    for (int i = 0; i < stages.size(); i++) {
      Stage stage = stages.get(i);
      Deadline deadline = solver.deadline().share(i == stages.size() - 1 ? 1 : 0.7);
      Houdini<Goal> houdini = new Houdini<>(terms, solver.until(deadline), patience);
      Continuation continuation = new Continuation(state.main, state::mustEnd, effort.looksFar());
      Supplier<Set<Goal>> search =
          () ->
              stage.mutual()
                  ? houdini.solve(
                      stage.goals(),
                      live -> steps.failures(live, true, effort, continuation),
                      live -> !effort.looksFar() || live.stream().anyMatch(Goal::isStatement))
                  : houdini.sift(
                      steps.failures(
                          new LinkedHashSet<>(stage.goals()), false, effort, continuation));
      Set<Goal> found =
          deadline.hasPassed() ? Set.of() : TimeLimit.within(deadline, terms, search, Set::of);
      state.proved.addAll(found);
      if (effort == Effort.WIDE_LINEAR) {
        stage.goals().stream()
            .filter(goal -> !goal.isStatement() && !found.contains(goal))
            .forEach(dropped::add);
      }
      (deadline.hasPassed() ? stage.goals() : houdini.undecided())
          .stream()
              .filter(goal -> !found.contains(goal))
              .forEach(goal -> state.undecided.add(goal.statement()));
      String engine =
          context.scope.flow().hasCycle()
              ? "induction"
              : houdini.engines().stream().reduce((a, b) -> b).orElse("simplifier");
      found.stream()
          .filter(Goal::isStatement)
          .forEach(goal -> engines.put(goal.statement(), engine));
    }
    return engines;
  }

  /** Returns whether goals have a product or a quotient, once the closed forms are filled in. */
  private boolean hasProducts(Set<Goal> goals) {
    List<Term> roots = new ArrayList<>();
    Set<StateKey> relevant = cone.of(goals);
    context.closedForms.forEach(
        (variable, form) -> {
          if (relevant.contains(context.owners.get(variable))) {
            roots.add(form);
          }
        });
    for (AssertionPoint point : state.main.points) {
      goals.stream().filter(point::has).forEach(goal -> roots.add(point.broken(goal)));
    }
    return Dag.postOrder(roots, unused -> false).stream()
        .anyMatch(term -> term.op().isMultiplicative() && !term.operand(1).isOnes());
  }

  /** Returns whether the last attempt at a statement, or at the invariants, lacked time. */
  public boolean ranOutOfTime(int statement) {
    return state.undecided.contains(statement) || state.undecided.contains(Goal.CANDIDATE);
  }

  /** Returns whether the goals proved so far show that every execution is undefined. */
  public boolean isAlwaysUndefined(Solver solver) {
    return isImpossible(new Continuation(state.main, state::mustEnd, false)::fromEntry, solver);
  }

  /** Returns whether no load yields undef, where the encoding knows what memory holds. */
  boolean loadsNoUndef(Solver solver) {
    return isImpossible(context.memory::loadsUndef, solver);
  }

  private boolean isImpossible(Supplier<Term> condition, Solver solver) {
    View view = new View(context, Effort.QUICK, state.proved::contains, key -> true, 0);
    return TimeLimit.within(
        solver.deadline(),
        terms,
        () -> solver.solve(terms, view.apply(condition.get())) instanceof Answer.Unsat,
        () -> false);
  }
}
