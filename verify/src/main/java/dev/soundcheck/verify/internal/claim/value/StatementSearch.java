package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.acceleration.AcceleratedLoop;
import dev.soundcheck.verify.internal.claim.value.induction.Effort;
import dev.soundcheck.verify.internal.claim.value.induction.InductionProver;
import dev.soundcheck.verify.internal.claim.value.induction.Provers;
import dev.soundcheck.verify.internal.claim.value.induction.TooLong;
import dev.soundcheck.verify.internal.claim.value.induction.WitnessSuggester;
import dev.soundcheck.verify.internal.claim.value.monitor.Lead;
import dev.soundcheck.verify.internal.claim.value.monitor.Monitor;
import dev.soundcheck.verify.internal.claim.value.monitor.MonitorResult;
import dev.soundcheck.verify.internal.claim.value.monitor.ViolationSearch;
import dev.soundcheck.verify.internal.claim.value.scope.InputSpace;
import dev.soundcheck.verify.internal.claim.value.scope.RelaxedFloats;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Settles the statements of one function, cheapest step first. The steps that serve all statements
 * share half of a time-out for every twenty, and each statement that is left then gets the other
 * half to itself.
 */
final class StatementSearch {
  private static final long SHORT_RUN = 400;

  /** How many statements share one half of a time-out. */
  private static final int SHARING = 20;

  /** The most twentieths of a time-out that one query of a shared step may take. */
  private static final int MOST_PATIENCE = 5;

  /** How far {@link #jointResults} unrolls. A query grows much faster than this. */
  private static final int JOINT_ITERATIONS = 2;

  private static final long JUMPING_STEPS = 5_000;
  private static final long PLAIN_STEPS = 100_000;

  private final Verifier verifier;
  private final Options options;
  private final InputSpace inputs;
  private final Scope scope;
  private final List<Statement> statements;
  private final ViolationSearch hunt;
  private final Map<String, AcceleratedLoop> accelerated;
  private final Set<Integer> unfinished = new HashSet<>();

  /** The statements for which a deadline cut short a search for a witness. */
  private final Set<Integer> hurried = new HashSet<>();

  private final StatementResults results;
  private final long patience;
  private boolean runsLong;

  /** The prover that knows what memory holds, which is made only once the others have failed. */
  private @Nullable InductionProver contents;

  private boolean triedContents;

  StatementSearch(Verifier verifier, InputSpace inputs, Scope scope, List<Statement> statements) {
    this.verifier = verifier;
    this.options = verifier.options();
    this.scope = scope;
    this.inputs = inputs;
    this.statements = statements;
    this.hunt = new ViolationSearch(scope, statements, inputs);
    this.accelerated = AcceleratedLoop.in(scope.function());
    // A query that is given up may cost many statements their lemma, so more of them buy it more
    // time.
    int shares = Math.min(MOST_PATIENCE, 1 + statements.size() / SHARING);
    this.patience = Math.max(1, Deadline.after(options.timeout()).millisLeft() / 20 * shares);
    this.results = new StatementResults(statements);
  }

  List<Result> results() {
    return results((result, index) -> {});
  }

  /**
   * Returns what plain induction and a shallow unrolling settle, for all statements at once and
   * within one time-out. The rest are unknown.
   */
  List<Result> jointResults() {
    Solver solver = Solver.of(verifier);
    String why = "plain induction does not prove it";
    try {
      for (Provers.Share share : Provers.shareOut(scope, statements, ValueClaim.inputs(options))) {
        Set<Integer> wanted = share.statements();
        if (!wanted.isEmpty()) {
          share
              .prover()
              .apply(solver.deadline())
              .ifPresent(
                  prover -> {
                    prover
                        .local()
                        .evident(wanted, solver.deadline())
                        .forEach(index -> results.proved(index, "simplifier"));
                    prove(prover, wanted, Effort.QUICK, part(solver, 0.7), Long.MAX_VALUE);
                    unroll(prover, wanted, JOINT_ITERATIONS, solver);
                  });
        }
      }
    } catch (TooLong | TooLarge e) {
      why = String.valueOf(e.getMessage());
    }
    Result unknown = Result.unknown(why);
    results.open().forEach(index -> results.close(index, unknown));
    return results.all();
  }

  /**
   * Returns the results, and tells {@code told} of each, with its index, as soon as it is final.
   */
  List<Result> results(ObjIntConsumer<Result> told) {
    results.announceTo(told);
    Solver shared = shared();
    guess(6, SHORT_RUN, shared.deadline());
    String obstacle = TimeLimit.RAN_OUT;
    try {
      for (Provers.Share share :
          results.open().isEmpty()
              ? List.<Provers.Share>of()
              : Provers.shareOut(scope, statements, inputs)) {
        if (!results.areSettled(share.statements())) {
          share
              .prover()
              .apply(Solver.of(verifier).deadline())
              .ifPresent(
                  prover ->
                      settle(
                          prover,
                          share.statements(),
                          shared.deadline().hasPassed() ? shared() : shared));
        }
      }
    } catch (TooLong | TooLarge e) {
      obstacle = String.valueOf(e.getMessage());
      guess(200, Monitor.MOST_STEPS / 100, half().deadline());
    }
    for (int index : results.open()) {
      giveUp(index, obstacle + "; no witness in " + hunt.coverage());
    }
    results.announceAll();
    return results.all();
  }

  private void settle(InductionProver prover, Set<Integer> share, Solver solver) {
    together(prover, share, solver);
    if (!results.areSettled(share)) {
      withContents(other -> quickly(other, share, part(shared(), 0.5)));
    }
    // A count says how far a loop goes, which most other statements about it rest on.
    boolean learnt = false;
    for (int index : share) {
      if (results.isOpen(index) && statements.get(index) instanceof Statement.Backedges) {
        learnt |= alone(prover, index);
      }
    }
    if (learnt) {
      prove(prover, easyAmong(share), Effort.WIDE, shared(), patience);
    }
    for (int index : share) {
      if (results.isOpen(index)) {
        alone(prover, index);
      }
    }
    if (results.mayBeVacuous(share)
        && (prover.isAlwaysUndefined(half())
            || (contents != null && contents.isAlwaysUndefined(half())))) {
      results.markVacuous(share);
    }
    results.announceAll();
  }

  private void together(InductionProver prover, Set<Integer> share, Solver solver) {
    prover
        .local()
        .evident(results.openAmong(share), solver.deadline())
        .forEach(index -> results.proved(index, "simplifier"));
    prover
        .local()
        .locally(results.openAmong(share), part(solver, 0.5), patience)
        .forEach(results::proved);
    prove(prover, easyAmong(share), Effort.QUICK, part(solver, 0.4), patience);
    if (results.areSettled(share)) {
      return;
    }
    // In a large function few statements are left by now, and the time of the others is not theirs.
    strive(prover, share, solver.until(solver.deadline().atMost(shared().deadline().millisLeft())));
  }

  /** Takes the dearer steps that serve all open statements. */
  private void strive(InductionProver prover, Set<Integer> share, Solver solver) {
    // Without arguments there may be just one execution, and running it settles everything.
    guess(hunt.readsArguments() ? 0 : 1, 300_000, solver.deadline().share(0.5));
    guess(30, 5 * SHORT_RUN, solver.deadline().share(0.1));
    unroll(prover, easyAmong(share), WitnessSuggester.SHALLOW, part(solver, 0.15));
    if (!results.areSettled(share) && scope.flow().hasCycle()) {
      // Even with no easy statement left, the invariants that this finds serve the hard ones.
      prover
          .prove(easyAmong(share), Effort.WIDE, part(solver, 0.7), patience)
          .forEach(results::proved);
    }
    if (runsLong && !results.areSettled(share)) {
      guess(
          hunt.readsArguments() ? 3 : 1,
          hunt.readsArguments() ? 100_000 : Monitor.MOST_STEPS,
          solver.deadline());
    }
  }

  private void quickly(InductionProver prover, Set<Integer> share, Solver solver) {
    prover
        .local()
        .evident(results.openAmong(share), solver.deadline())
        .forEach(index -> results.proved(index, "simplifier"));
    prove(prover, easyAmong(share), Effort.QUICK, part(solver, 0.4), patience);
    unroll(prover, easyAmong(share), WitnessSuggester.SHALLOW, part(solver, 0.3));
    prove(prover, easyAmong(share), Effort.WIDE, solver, patience);
  }

  /** Does some work with the prover that knows what memory holds, if the function has one. */
  private void withContents(Consumer<InductionProver> work) {
    try {
      if (!triedContents) {
        triedContents = true;
        contents = Provers.withContents(scope, statements, inputs, half()).orElse(null);
      }
      if (contents != null) {
        work.accept(contents);
      }
    } catch (TooLong | TooLarge e) {
      contents = null; // The other provers go on without it.
    }
  }

  /** Spends a statement's own time on it, and returns whether it is proved. */
  private boolean alone(InductionProver prover, int index) {
    Solver solver = half();
    Set<Integer> one = Set.of(index);
    hurried.remove(index);
    if (scope.flow().hasCycle()) {
      prove(prover, one, Effort.LINEAR, part(solver, 0.3), Long.MAX_VALUE);
      prove(prover, one, Effort.WIDE_LINEAR, part(solver, 0.5), Long.MAX_VALUE);
      jumpAhead(prover, index, Effort.DEEP_LINEAR, 2, part(solver, 0.4));
    }
    prove(prover, one, Effort.FOCUSED, part(solver, 0.4), Long.MAX_VALUE);
    withContents(other -> prove(other, one, Effort.FOCUSED, part(solver, 0.2), Long.MAX_VALUE));
    if (scope.flow().hasCycle()) {
      suggest(prover, index, 1 << 10, part(solver, 0.15));
      prove(prover, one, Effort.DEEP_LINEAR, part(solver, 0.4), Long.MAX_VALUE);
      prove(prover, one, Effort.DEEP, part(solver, 0.5), Long.MAX_VALUE);
      jumpAhead(prover, index, Effort.DEEP, 80, part(solver, 0.5));
      unroll(prover, one, 18, part(solver, 0.2));
      withContents(other -> unroll(other, one, 18, part(solver, 0.2)));
      suggest(prover, index, 1 << 20, part(solver, 0.8));
    }
    unroll(prover, one, 70, part(solver, 0.7));
    if (results.isOpen(index)) {
      guess(100, runsLong ? 20_000 : 5 * SHORT_RUN, solver.deadline().share(0.5));
    }
    if (solver.deadline().hasPassed()) {
      hurried.add(index);
    }
    if (results.isOpen(index)) {
      giveUp(index, whyUnknown(prover, index));
    }
    return results.isProved(index);
  }

  private String whyUnknown(InductionProver prover, int index) {
    String why =
        prover.ranOutOfTime(index) || hurried.contains(index)
            ? TimeLimit.RAN_OUT
            : "no inductive invariant was found";
    if (unfinished.contains(index)) {
      why =
          (hurried.contains(index) ? TimeLimit.RAN_OUT + "; " : "")
              + "it is false in a run that came to no end free of undefined behaviour";
    } else if (contents == null
        && scope.function().instructions().stream()
            .anyMatch(
                each ->
                    each.opcode() == Opcode.LOAD
                        && !((Detail.Access) each.detail()).isVolatile())) {
      why += ", and a proof may not rely on what this function's memory holds";
    }
    IrFunction function = scope.function();
    if (function.instructions().stream().anyMatch(i -> RelaxedFloats.isRelaxed(function, i))) {
      why += ", and a proof may not rely on a float that fast math or a math library may change";
    }
    int iterations = prover.suggester().iterationsCovered(index);
    return why
        + "; no witness in "
        + (iterations == 0 ? "" : "the first " + iterations + " iterations, nor in ")
        + hunt.coverage();
  }

  private void prove(
      InductionProver prover, Set<Integer> wanted, Effort effort, Solver solver, long millis) {
    if (!results.areSettled(wanted)) {
      prover.prove(results.openAmong(wanted), effort, solver, millis).forEach(results::proved);
    }
  }

  private void unroll(InductionProver prover, Set<Integer> wanted, int iterations, Solver solver) {
    if (!results.areSettled(wanted) && !solver.deadline().hasPassed()) {
      prover
          .suggester()
          .unroll(
              results.openAmong(wanted),
              iterations,
              solver,
              lead -> follow(lead, 50_000, solver.deadline()))
          .forEach(index -> results.proved(index, "unrolling"));
    }
  }

  private void suggest(InductionProver prover, int index, long mostIterations, Solver solver) {
    long maxSteps =
        Math.min(Monitor.MOST_STEPS, 4 * mostIterations * scope.function().instructions().size());
    for (boolean ending : List.of(true, false)) {
      if (results.isOpen(index) && !solver.deadline().hasPassed()) {
        prover
            .suggester()
            .suggest(index, Effort.DEEP, mostIterations, ending, part(solver, 0.3))
            .ifPresent(lead -> follow(lead, maxSteps, solver.deadline()));
      }
    }
  }

  /** Looks for a violation in an iteration so late that a run must jump to get there. */
  private void jumpAhead(
      InductionProver prover, int index, Effort effort, int runs, Solver solver) {
    if (!results.isOpen(index) || accelerated.isEmpty()) {
      return;
    }
    ViolationSearch jumping =
        new ViolationSearch(
            scope,
            statements,
            inputs,
            () -> new JumpsToViolation(accelerated, statements.get(index), solver));
    Set<Integer> one = Set.of(index);
    Deadline deadline = solver.deadline();
    for (int i = 0; i < runs && results.isOpen(index) && !deadline.hasPassed(); i++) {
      Optional<Lead> lead =
          i < 2
              ? prover.suggester().suggest(index, effort, 0, i == 0, part(solver, 0.3))
              : Optional.empty();
      // A run without a jump is the plainer witness, and replays without a solver.
      if (lead.isPresent() && follow(lead.get(), PLAIN_STEPS, deadline).contains(index)) {
        return;
      }
      learn(
          lead.isPresent()
              ? jumping.follow(lead.get(), one, 10 * JUMPING_STEPS, deadline::hasPassed)
              : jumping.guess(one, JUMPING_STEPS, deadline::hasPassed),
          "acceleration");
    }
  }

  private void guess(int runs, long maxSteps, Deadline deadline) {
    for (int i = 0;
        i < runs && !results.open().isEmpty() && (i == 0 || !deadline.hasPassed());
        i++) {
      learn(hunt.guess(results.open(), maxSteps, deadline::hasPassed), "sampling");
    }
  }

  private Set<Integer> follow(Lead lead, long maxSteps, Deadline deadline) {
    MonitorResult run = hunt.follow(lead, results.open(), maxSteps, deadline::hasPassed);
    learn(run, "search");
    if (deadline.hasPassed()) {
      hurried.addAll(results.open());
    }
    return run.breaches().keySet();
  }

  private void learn(MonitorResult run, String engine) {
    if (run.defined()) {
      results.noteDefinedRun();
    }
    runsLong |= run.cut();
    unfinished.addAll(run.unfinished());
    run.breaches()
        .forEach(
            (index, breach) -> {
              ValueClaim claim = new ValueClaim(scope.function(), statements.get(index));
              ValueWitness witness = ValueWitness.confirmed(claim, scope, breach);
              results.close(index, Result.refuted(engine, breach.what(), witness));
            });
    if (hunt.isExhaustive(run) && run.defined() && options.engine() != Engine.Z3) {
      results.open().stream()
          .filter(index -> !run.unfinished().contains(index))
          .forEach(index -> results.proved(index, "exhaustive"));
    }
  }

  private void giveUp(int index, String why) {
    List<Unmodelled> doubts = scope.function().doubts();
    results.close(
        index,
        doubts.isEmpty()
            ? Result.unknown(why)
            : Result.unsupported(
                "it is not proved, and no witness counts, as the function may be undefined: "
                    + doubts.get(0)));
  }

  /**
   * A division or a polynomial makes every query slow, so its statement is left until it is tried
   * alone.
   */
  private Set<Integer> easyAmong(Set<Integer> indices) {
    Set<Integer> easy = results.openAmong(indices);
    easy.removeIf(
        index ->
            statements.get(index).expressions().stream()
                .flatMap(each -> each.parts().stream())
                .anyMatch(StatementSearch::isHard));
    return easy;
  }

  private static boolean isHard(Expression part) {
    if (part instanceof Expression.Recurrence recurrence) {
      return !recurrence.isAffine();
    }
    return part instanceof Expression.Operation operation
        && operation.operator() == Expression.Operator.UDIV
        && !(operation.operands().get(1) instanceof Expression.Literal divisor
            && divisor.value().bitCount() == 1);
  }

  private Solver shared() {
    Solver solver = half();
    long millis = solver.deadline().millisLeft() * (1 + results.open().size() / SHARING);
    return solver.until(Deadline.after(Duration.ofMillis(millis)));
  }

  private Solver half() {
    return part(Solver.of(verifier), 0.5);
  }

  private static Solver part(Solver solver, double share) {
    return solver.until(solver.deadline().share(share));
  }
}
