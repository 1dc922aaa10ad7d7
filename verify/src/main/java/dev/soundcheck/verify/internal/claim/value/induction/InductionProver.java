package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.claim.value.monitor.Lead;
import dev.soundcheck.verify.internal.claim.value.monitor.ViolationSearch;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.MemoryUndef;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.engine.Houdini;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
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
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Proves statements about one function by k-induction with Houdini, and suggests executions that
 * may break the rest. Proved goals are kept, and assumed in later attempts. A statement is named by
 * its index.
 */
public final class InductionProver {
  /** The greatest unrolling depth that counts as a quick check. */
  public static final int SHALLOW = 4;

  /** How many operators of a statement's condition the first look at it takes in. */
  private static final int LOCAL_DEPTH = 10;

  private static final Set<Op> NONLINEAR =
      EnumSet.of(Op.MUL, Op.SMUL_OVERFLOW, Op.UMUL_OVERFLOW, Op.UDIV, Op.SDIV, Op.UREM, Op.SREM);

  private final VcContext context;
  private final Slicer slicer;
  private final Terms terms;
  private final Havoc main;
  private final ConeOfInfluence cone;
  private final Set<Goal> proved = new HashSet<>();
  private final Map<Term, Term> products = new HashMap<>();
  private final Map<Integer, Unrolling> unrollings = new HashMap<>();
  private final Set<Integer> undecided = new HashSet<>();
  private final Map<Integer, Integer> covered = new HashMap<>();

  private InductionProver(VcContext context) {
    this.context = context;
    this.terms = context.terms;
    this.main = new Havoc(context, 0);
    main.fromEntry();
    this.cone = new ConeOfInfluence(main);
    this.slicer = new Slicer(terms);
  }

  /**
   * The indices of some statements, and a prover for them.
   *
   * @param prover gives none if the function cannot be encoded by the deadline
   */
  public record Share(
      Set<Integer> statements, Function<Deadline, Optional<InductionProver>> prover) {}

  /**
   * Splits the statements between two provers. Those whose subject uses an undef along several
   * paths need a coarser encoding, which would lose proofs of the others.
   *
   * @throws TooLong from this or any other method, if the function is too large or cannot be
   *     encoded
   */
  public static List<Share> shareOut(Scope scope, List<Statement> statements, InputSpace options) {
    Region whole = Region.of(scope);
    boolean undefLoads =
        MemoryUndef.arisesIn(scope) || new Rereads(scope, whole, options, false).storesUndef();
    Rereads few = new Rereads(scope, whole, options, undefLoads);
    Rereads many = new Rereads(scope, whole, options, undefLoads);
    Set<Integer> linear = new TreeSet<>();
    Set<Integer> others = new TreeSet<>();
    for (int i = 0; i < statements.size(); i++) {
      if (few.isLinear(statements.get(i))) {
        linear.add(i);
      } else {
        others.add(i);
        many.cover(statements.get(i));
      }
    }
    Function<Rereads, Function<Terms, VcContext>> context =
        rereads ->
            terms ->
                new VcContext(
                    terms, scope, whole, statements, rereads, options.poisonInputs(), false);
    return List.of(
        new Share(linear, deadline -> make(context.apply(few), deadline)),
        new Share(others, deadline -> make(context.apply(many), deadline)));
  }

  /**
   * Returns a prover that knows what memory holds, where those of {@link #shareOut} let a load
   * yield anything. It gives each byte one value, so there is none unless no load can yield undef.
   * It is enough to rule out the first such load, before which nothing undef was stored.
   */
  public static Optional<InductionProver> withContents(
      Scope scope, List<Statement> statements, InputSpace options, Solver solver) {
    if (scope.function().instructions().stream()
        .noneMatch(
            each -> each.detail() instanceof Detail.Access || MemoryCall.of(each).isPresent())) {
      return Optional.empty();
    }
    Region whole = Region.of(scope);
    Rereads rereads = new Rereads(scope, whole, options, false);
    if (rereads.storesUndef() || LoopWrites.allocateIn(scope, whole)) {
      return Optional.empty();
    }
    statements.forEach(rereads::cover);
    return make(
            terms ->
                new VcContext(
                    terms, scope, whole, statements, rereads, options.poisonInputs(), true),
            solver.deadline())
        .filter(prover -> prover.isImpossible(prover.context.memory::loadsUndef, solver));
  }

  private static Optional<InductionProver> make(
      Function<Terms, VcContext> context, Deadline deadline) {
    Terms terms = new Terms();
    VcContext made = context.apply(terms);
    return TimeLimit.within(
        deadline, terms, () -> Optional.of(new InductionProver(made)), Optional::empty);
  }

  /** Returns whether every execution of a function is proved to have undefined behaviour. */
  public static boolean isAlwaysUndefined(Scope scope, InputSpace options, Solver solver) {
    ViolationSearch runs = new ViolationSearch(scope, List.of(), options);
    for (int i = 0; i < 6; i++) {
      if (runs.guess(Set.of(), 400, solver.deadline()::hasPassed).defined()) {
        return false;
      }
    }
    try {
      InductionProver prover =
          shareOut(scope, List.of(), options).get(0).prover().apply(solver.deadline()).orElse(null);
      if (prover == null) {
        return false;
      }
      prover.prove(
          Set.of(), Effort.WIDE, solver.until(solver.deadline().share(0.5)), Long.MAX_VALUE);
      return prover.isAlwaysUndefined(solver);
    } catch (TooLong | TooLarge e) {
      return false;
    }
  }

  /** Returns the statements that the closed forms settle with no solver. */
  public Set<Integer> evident(Set<Integer> wanted, Deadline deadline) {
    return TimeLimit.within(deadline, terms, () -> evident(wanted), Set::of);
  }

  private Set<Integer> evident(Set<Integer> wanted) {
    View view = new View(context, Effort.QUICK, goal -> false, key -> false, 0);
    Set<Integer> evident = new TreeSet<>(wanted);
    for (AssertionPoint point : main.points) {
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
    for (AssertionPoint point : main.points) {
      point.goals().stream()
          .map(Goal::statement)
          .filter(wanted::contains)
          .forEach(index -> places.computeIfAbsent(index, unused -> new ArrayList<>()).add(point));
    }
    View view = View.bare(context);
    Continuation continuation = new Continuation(main, region -> false, false);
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
                        .solve(terms, slicer.shallow(broken, LOCAL_DEPTH));
                Set<Term> read = new HashSet<>(Dag.variables(broken));
                if (!(answer instanceof Answer.Unsat)
                    && read.stream()
                        .noneMatch(variable -> context.owners.get(variable) instanceof Ghost)) {
                  UnaryOperator<Term> slice = slicer.keeping(read::contains);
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

  /**
   * Tries induction, and returns what it proves with the name of the engine.
   *
   * @param patience the milliseconds that one query may take
   */
  public Map<Integer, String> prove(
      Set<Integer> wanted, Effort effort, Solver solver, long patience) {
    if (solver.deadline().hasPassed()) {
      undecided.addAll(wanted);
      return Map.of();
    }
    Set<Goal> candidates = new LinkedHashSet<>();
    wanted.forEach(index -> candidates.add(context.claims.get(index)));
    Set<String> relevant =
        context.slices && !wanted.isEmpty() ? cone.registers(candidates) : context.loops.keySet();
    candidates.addAll(
        effort == Effort.WIDE
            ? context.invariants.all()
            : effort == Effort.FOCUSED ? List.of() : context.invariants.plain());
    candidates.removeAll(proved);
    context.loops.keySet().stream()
        .filter(header -> !relevant.contains(header))
        .forEach(header -> context.invariants.at(header).forEach(candidates::remove));
    undecided.removeAll(wanted);
    if (effort == Effort.WIDE) {
      undecided.remove(Goal.CANDIDATE);
    }
    Map<Integer, String> engines = new TreeMap<>();
    List<Stage> stages =
        Stage.of(
            main, candidates, effort == Effort.FOCUSED || effort == Effort.DEEP, context.slices);
    for (int i = 0; i < stages.size(); i++) {
      Stage stage = stages.get(i);
      Deadline deadline = solver.deadline().share(i == stages.size() - 1 ? 1 : 0.7);
      Houdini<Goal> houdini = new Houdini<>(terms, solver.until(deadline), patience);
      Continuation continuation = new Continuation(main, this::mustEnd, effort.looksFar());
      Supplier<Set<Goal>> search =
          () ->
              stage.mutual()
                  ? houdini.solve(
                      stage.goals(),
                      live -> failures(live, true, effort, continuation),
                      live -> effort != Effort.DEEP || live.stream().anyMatch(Goal::isStatement))
                  : houdini.sift(
                      failures(new LinkedHashSet<>(stage.goals()), false, effort, continuation));
      Set<Goal> found =
          deadline.hasPassed() ? Set.of() : TimeLimit.within(deadline, terms, search, Set::of);
      proved.addAll(found);
      (deadline.hasPassed() ? stage.goals() : houdini.undecided())
          .stream()
              .filter(goal -> !found.contains(goal))
              .forEach(goal -> undecided.add(goal.statement()));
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

  /** Returns whether the last attempt at a statement, or at the invariants, lacked time. */
  public boolean ranOutOfTime(int statement) {
    return undecided.contains(statement) || undecided.contains(Goal.CANDIDATE);
  }

  /** Returns the unrolling depth up to which a statement is known to hold. */
  public int iterationsCovered(int statement) {
    return covered.getOrDefault(statement, 0);
  }

  /** Returns whether the goals proved so far show that every execution is undefined. */
  public boolean isAlwaysUndefined(Solver solver) {
    return isImpossible(new Continuation(main, this::mustEnd, false)::fromEntry, solver);
  }

  private boolean isImpossible(Supplier<Term> condition, Solver solver) {
    View view = new View(context, Effort.QUICK, proved::contains, key -> true, 0);
    return TimeLimit.within(
        solver.deadline(),
        terms,
        () -> solver.solve(terms, view.apply(condition.get())) instanceof Answer.Unsat,
        () -> false);
  }

  /**
   * Does bounded model checking, which is a proof only if no execution outlasts the unrolling.
   *
   * @param follow runs a suggested execution, and returns the statements that it broke
   * @return the statements that are proved
   */
  public Set<Integer> unroll(
      Set<Integer> wanted, int iterations, Solver solver, Function<Lead, Set<Integer>> follow) {
    return timed(wanted, solver, () -> checkUnrolled(wanted, iterations, solver, follow), Set.of());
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
        Answer answer = solve(wanted, solver, terms.and(terms.any(open.values()), ending));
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
    if (open.isEmpty() || !(solve(wanted, solver, unrolling.beyond()) instanceof Answer.Unsat)) {
      return Set.of();
    }
    open.keySet().forEach(index -> proved.add(context.claims.get(index)));
    return open.keySet();
  }

  /**
   * Suggests an execution from the closed forms, however late in it the statement breaks.
   *
   * @param mostIterations the limit on every loop
   * @param ending whether to ask that every loop also ends within that limit
   */
  public Optional<Lead> suggest(int statement, long mostIterations, boolean ending, Solver solver) {
    return timed(
        Set.of(statement),
        solver,
        () -> findLead(statement, mostIterations, ending, solver),
        Optional.empty());
  }

  private Optional<Lead> findLead(
      int statement, long mostIterations, boolean ending, Solver solver) {
    Goal goal = context.claims.get(statement);
    View view = new View(context, Effort.DEEP, proved::contains, key -> true, mostIterations);
    Continuation continuation = new Continuation(main, region -> ending || mustEnd(region), true);
    Term failure =
        Objects.requireNonNull(failures(Set.of(goal), view, view, continuation).get(goal));
    if (!(solve(Set.of(statement), solver, failure) instanceof Answer.Sat sat)) {
      return Optional.empty();
    }
    // The previous iteration took a back edge, so its replies are those that keep a loop going.
    Map<String, VcGenerator.Input> answers = new LinkedHashMap<>();
    Stream.concat(
            main.iterations.stream().flatMap(iteration -> iteration.previousInputs().stream()),
            main.inputs.stream())
        .filter(input -> sat.model().holds(view.apply(input.reach())))
        .forEach(input -> answers.putIfAbsent(input.name(), input));
    return Optional.of(lead(sat.model(), answers.values(), view::apply));
  }

  /** Does work on statements within the solver's deadline, and notes if that was too short. */
  private <T> T timed(Set<Integer> statements, Solver solver, Supplier<T> work, T nothing) {
    return TimeLimit.within(
        solver.deadline(),
        terms,
        work,
        () -> {
          undecided.addAll(statements);
          return nothing;
        });
  }

  private Answer solve(Set<Integer> statements, Solver solver, Term condition) {
    Answer answer = solver.solve(terms, condition);
    if (TimeLimit.ranOut(answer)) {
      undecided.addAll(statements);
    }
    return answer;
  }

  private Map<Goal, Term> failures(
      Set<Goal> live, boolean mutual, Effort effort, Continuation continuation) {
    Predicate<StateKey> included = effort == Effort.DEEP ? key -> true : cone.of(live)::contains;
    Predicate<Goal> known =
        goal -> proved.contains(goal) && cone.reads(goal).stream().allMatch(included);
    View settled = new View(context, effort, known, included, 0);
    return failures(
        live,
        mutual ? new View(context, effort, known.or(live::contains), included, 0) : settled,
        settled,
        continuation);
  }

  /**
   * Returns when each goal is the first to fail. Every live goal may be assumed before a point, as
   * the induction hypothesis. At the point and after it, only proved goals may be assumed.
   */
  private Map<Goal, Term> failures(
      Set<Goal> live, View past, View settled, Continuation continuation) {
    Map<Goal, Term> failures = new LinkedHashMap<>();
    live.forEach(goal -> failures.put(goal, terms.bool(false)));
    UnaryOperator<Term> slice =
        context.slices && settled.effort() != Effort.DEEP ? slice(live) : UnaryOperator.identity();
    for (AssertionPoint point : main.points) {
      List<Goal> here = point.goals().stream().filter(live::contains).toList();
      if (here.isEmpty()) {
        continue;
      }
      Term possible = terms.and(past.apply(point.reach()), settled.apply(settled.assumedAt(point)));
      if (settled.effort().looksAhead()) {
        possible = terms.and(possible, settled.apply(continuation.after(point)));
      }
      possible = slice.apply(possible);
      for (Goal goal : here) {
        failures.merge(goal, terms.and(possible, settled.apply(point.broken(goal))), terms::or);
      }
    }
    if (settled.effort().hidesProducts()) {
      hideProducts(failures);
    }
    return failures;
  }

  private UnaryOperator<Term> slice(Set<Goal> live) {
    Set<String> registers = cone.registers(live);
    Set<StateKey> state = cone.of(live);
    return slicer.keeping(
        variable -> {
          StateKey owner = context.owners.get(variable);
          String name =
              owner instanceof StateKey.Named phi
                  ? phi.name()
                  : owner instanceof Ghost.Count count
                      ? count.header()
                      : owner instanceof Ghost.Overflowed flag
                          ? flag.header()
                          : context.origins.get(variable);
          return name != null
              ? registers.contains(name)
              : owner == null ? variable.width() > 1 : state.contains(owner);
        });
  }

  /**
   * Replaces each product with a counter by a new variable, which can only add failures. In a large
   * function, so is all that is not linear.
   */
  private void hideProducts(Map<Goal, Term> failures) {
    for (Term term : Dag.postOrder(failures.values(), unused -> false)) {
      boolean hidden =
          context.slices
              ? NONLINEAR.contains(term.op())
              : term.op() == Op.MUL && term.operands().stream().anyMatch(this::isCounter);
      if (hidden && term.operands().stream().noneMatch(Term::isConstant)) {
        products.computeIfAbsent(term, product -> terms.variable("product", product.width()));
      }
    }
    if (!products.isEmpty()) {
      Substitution hiding = new Substitution(terms, products);
      failures.replaceAll((goal, failure) -> hiding.apply(failure));
    }
  }

  private boolean isCounter(Term term) {
    return context.counters.contains(term.op() == Op.EXTRACT ? term.operand(0) : term);
  }

  private boolean mustEnd(Region region) {
    boolean counted =
        region.headers().size() == 1
            && context
                .invariants
                .counterFits(region.headers().get(0))
                .filter(proved::contains)
                .isPresent();
    return counted || Continuation.mayNotSpin(context.scope, region);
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
