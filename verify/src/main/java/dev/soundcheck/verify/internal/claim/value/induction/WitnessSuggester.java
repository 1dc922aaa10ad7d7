package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.verify.internal.claim.value.monitor.Lead;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Asks the solver for executions that may break statements: by bounded model checking, and from the
 * closed forms. The caller runs each suggestion, since a model may be spurious.
 */
public final class WitnessSuggester {
  /** The greatest unrolling depth that counts as a quick check. */
  public static final int SHALLOW = 4;

  private final ProofState state;
  private final VcContext context;
  private final Terms terms;
  private final StepCases steps;
  private final Map<Integer, Unrolling> unrollings = new HashMap<>();
  private final Map<Integer, Integer> covered = new HashMap<>();

  WitnessSuggester(ProofState state, StepCases steps) {
    this.state = state;
    this.context = state.context;
    this.terms = state.terms;
    this.steps = steps;
  }

  /** Returns the unrolling depth up to which a statement is known to hold. */
  public int iterationsCovered(int statement) {
    return covered.getOrDefault(statement, 0);
  }

  /**
   * Does bounded model checking, which is a proof only if no execution outlasts the unrolling.
   *
   * @param follow runs a suggested execution, and returns the statements that it broke
   * @return the statements that are proved
   */
  public Set<Integer> unroll(
      Set<Integer> wanted, int iterations, Solver solver, Function<Lead, Set<Integer>> follow) {
    return state.timed(
        wanted, solver, () -> checkUnrolled(wanted, iterations, solver, follow), Set.of());
  }

  private Set<Integer> checkUnrolled(
      Set<Integer> wanted, int iterations, Solver solver, Function<Lead, Set<Integer>> follow) {
    Unrolling unrolling =
        unrollings.computeIfAbsent(iterations, count -> new Unrolling(context, count));
    Term goesOn = terms.or(unrolling.ends(), unrolling.beyond());
    Map<Integer, Term> open = new TreeMap<>();
    wanted.forEach(index -> open.put(index, unrolling.broken(context.claims.get(index))));
    // An execution that ends is sure to be a witness, so such executions are searched first.
    Set<Integer> doubted = new HashSet<>();
    for (Term ending : new LinkedHashSet<>(List.of(unrolling.ends(), goesOn))) {
      while (!open.isEmpty()) {
        Answer answer = state.solve(wanted, solver, terms.and(terms.any(open.values()), ending));
        if (answer instanceof Answer.Unknown) {
          return Set.of();
        }
        if (!(answer instanceof Answer.Sat sat)) {
          break;
        }
        open.keySet().stream()
            .filter(index -> sat.model().holds(Objects.requireNonNull(open.get(index))))
            .forEach(doubted::add);
        open.keySet().removeAll(doubted);
        open.keySet().removeAll(follow.apply(lead(sat.model(), unrolling.inputs, term -> term)));
      }
    }
    if (!unrolling.isCramped()) {
      open.keySet().forEach(index -> covered.merge(index, iterations, Math::max));
    }
    if (open.isEmpty()
        || !(state.solve(wanted, solver, unrolling.beyond()) instanceof Answer.Unsat)) {
      return Set.of();
    }
    open.keySet().forEach(index -> state.proved.add(context.claims.get(index)));
    return open.keySet();
  }

  /**
   * Suggests an execution from the closed forms, however late in it the statement breaks.
   *
   * @param effort {@link Effort#DEEP}, or {@link Effort#DEEP_LINEAR} for a quicker, rougher answer
   * @param mostIterations the limit on every loop, or 0 for none
   * @param ending whether to ask that every loop also ends within that limit
   */
  public Optional<Lead> suggest(
      int statement, Effort effort, long mostIterations, boolean ending, Solver solver) {
    return state.timed(
        Set.of(statement),
        solver,
        () -> findLead(statement, effort, mostIterations, ending, solver),
        Optional.empty());
  }

  private Optional<Lead> findLead(
      int statement, Effort effort, long mostIterations, boolean ending, Solver solver) {
    Goal goal = context.claims.get(statement);
    View view = new View(context, effort, state.proved::contains, key -> true, mostIterations);
    Continuation continuation =
        new Continuation(state.main, region -> ending || state.mustEnd(region), true);
    Term failure =
        Objects.requireNonNull(steps.failures(Set.of(goal), view, view, continuation).get(goal));
    if (!(state.solve(Set.of(statement), solver, failure) instanceof Answer.Sat sat)) {
      return Optional.empty();
    }
    // The previous iteration took a back edge, so its replies are those that keep a loop going.
    Map<String, VcGenerator.Input> answers = new LinkedHashMap<>();
    Stream.concat(
            state.main.iterations.stream()
                .flatMap(iteration -> iteration.previousInputs().stream()),
            state.main.inputs.stream())
        .filter(input -> sat.model().holds(view.apply(input.reach())))
        .forEach(input -> answers.putIfAbsent(input.name(), input));
    return Optional.of(lead(sat.model(), answers.values(), view::apply));
  }

  private Lead lead(Model model, Collection<VcGenerator.Input> inputs, UnaryOperator<Term> view) {
    List<Constant> arguments = new ArrayList<>();
    for (Parameter parameter : context.scope.function().parameters()) {
      ValueTerms argument = context.arguments.get(arguments.size());
      List<Lane> lanes =
          new ArrayList<>(parameter.type().isModelled() ? argument.in(model).lanes() : List.of());
      List<Term> flags = context.undefs.flags(parameter.name());
      for (int i = 0; i < flags.size(); i++) {
        if (model.holds(flags.get(i))) {
          lanes.set(i, Lane.UNDEF);
        }
      }
      arguments.add(
          parameter.type().isModelled() ? new Constant(parameter.type(), lanes) : Constant.VOID);
    }
    Map<String, List<Constant>> answers = new HashMap<>();
    for (VcGenerator.Input input : inputs) {
      if (model.holds(view.apply(input.reach()))) {
        List<LaneTerms> lanes =
            input.value().lanes().stream()
                .map(lane -> new LaneTerms(view.apply(lane.bits()), view.apply(lane.poison())))
                .toList();
        answers
            .computeIfAbsent(input.name(), unused -> new ArrayList<>())
            .add(new ValueTerms(input.value().type(), lanes).in(model));
      }
    }
    return new Lead(arguments, answers);
  }
}
