package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import dev.soundcheck.verify.internal.claim.value.monitor.MonitorResult;
import dev.soundcheck.verify.internal.claim.value.monitor.ViolationSearch;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Statements;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Looks for false facts about one function. Runs on made-up inputs are quick, and give the same
 * answer every time, as shrinking needs. But they seldom reach the limits of a wide integer, so
 * every wide function goes to the prover. So do some narrow ones, whose queries can also be
 * exhausted.
 */
final class FactChecks<F extends Fact> {
  /** Generators may extend an i4 by two bits. */
  static final int NARROWEST_WIDE = 7;

  static final String TO_PROVER = "given-to-prover";

  private static final int RUNS = 16;
  private static final int STEPS = 400;
  private static final int ONE_NARROW_PROVED_IN = 25;
  private static final Duration LONGEST_PROOF = Duration.ofMillis(200);

  private final IrFunction function;
  private final List<F> facts;
  private final List<Statement> statements;
  private final Trial trial;
  private final Options options;
  private final Map<F, Result> refuted = new LinkedHashMap<>();

  private FactChecks(IrFunction function, List<F> facts, Trial trial) {
    this.function = function;
    this.facts = facts;
    this.statements = facts.stream().map(Statements::of).toList();
    this.trial = trial;
    this.options = trial.verifier().options();
  }

  /** Returns the facts that are refuted. */
  static <F extends Fact> Map<F, Result> falsehoods(
      IrFunction function, List<F> facts, Trial trial) {
    return facts.isEmpty() || function.unmodelledForClaims().isPresent()
        ? Map.of()
        : new FactChecks<>(function, facts, trial).run();
  }

  private Map<F, Result> run() {
    trial.saw("has-facts");
    boolean proving = !trial.isRecheck() && !trial.isShrinking() && isForProver();
    List<Result> results = proving ? proveBriefly() : List.of();
    if (proving && results.stream().allMatch(result -> result.verdict() == Verdict.PROVED)) {
      trial.saw("all-facts-proved");
      return refuted;
    }
    sample(proving && isWide() ? RUNS / 4 : RUNS);
    if (refuted.isEmpty() && trial.isRecheck()) {
      results = ValueClaim.checkAll(trial.verifier(), function, statements);
      results.stream().filter(r -> r.verdict() != Verdict.REFUTED).forEach(trial::accept);
    }
    for (int i = 0; i < results.size(); i++) {
      if (results.get(i).verdict() == Verdict.REFUTED) {
        refuted.putIfAbsent(facts.get(i), results.get(i));
      }
    }
    return refuted;
  }

  private boolean isForProver() {
    return isWide() || statements.toString().hashCode() % ONE_NARROW_PROVED_IN == 0;
  }

  private boolean isWide() {
    return function.instructions().stream()
        .anyMatch(each -> each.type() instanceof Type.Int type && type.width() >= NARROWEST_WIDE);
  }

  private List<Result> proveBriefly() {
    Duration limit = Collections.min(List.of(options.timeout(), LONGEST_PROOF));
    // A wide query cannot be exhausted, so Z3 would run alone, and the portfolio is far quicker.
    Engine engine = isWide() && options.engine() == Engine.BOTH ? Engine.AUTO : options.engine();
    Verifier brief =
        trial.verifier().withOptions(options.toBuilder().timeout(limit).engine(engine).build());
    List<Result> results = ValueClaim.checkJointly(brief, function, statements);
    trial.saw(TO_PROVER);
    results.forEach(result -> trial.saw("fact-" + result.verdict()));
    return results;
  }

  private void sample(int runs) {
    ViolationSearch hunt =
        new ViolationSearch(new Scope(function), statements, ValueClaim.inputs(options));
    Set<Integer> all = IntStream.range(0, facts.size()).boxed().collect(Collectors.toSet());
    boolean complete = false;
    for (int i = 0; i < runs && refuted.isEmpty() && !complete; i++) {
      MonitorResult run = hunt.guess(all, STEPS, () -> false);
      complete = hunt.isExhaustive(run);
      trial.saw("run-free-of-ub", run.defined() ? 1 : 0);
      run.breaches()
          .forEach(
              (index, breach) -> {
                ValueClaim claim = new ValueClaim(function, statements.get(index));
                ValueWitness witness =
                    new ValueWitness(claim, breach.inputs(), breach.lastStep() + 1);
                refuted.put(
                    facts.get(index),
                    Result.refuted("sampling", witness.reproduce().orElseThrow(), witness));
              });
    }
  }
}
