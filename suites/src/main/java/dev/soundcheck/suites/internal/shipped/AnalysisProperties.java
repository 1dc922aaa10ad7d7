package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.Fact;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Properties of what an analyzer says of whole functions. */
final class AnalysisProperties {
  private static final int RUNS = 16;
  private static final int STEPS = 400;
  private static final int ONE_PROVED_IN = 47;
  private static final Duration LONGEST_PROOF = Duration.ofMillis(500);

  private AnalysisProperties() {}

  /** Returns the property that no fact is false. The rules that gave them count as shapes. */
  static Property<IrFunction> facts(
      String name, Generator<IrFunction> functions, Analyzer analyzer, String... rules) {
    return Property.overFunctions(name, functions)
        .cases(500, 150)
        .expecting(rules)
        .check(
            (function, trial) -> {
              List<Fact> facts = factsOf(analyzer, function, trial);
              facts.stream().map(fact -> fact.rule().keyword()).distinct().forEach(trial::saw);
              falsehoods(function, facts, trial).values().forEach(trial::accept);
            });
  }

  /**
   * Returns the property that a comparison which the analyzer decides may be replaced by its
   * answer. A constant refines a value that is poison or that constant, so the two functions are
   * compared only once such a fact has been refuted.
   */
  static Property<IrFunction> folds(
      String name, Generator<IrFunction> functions, Analyzer analyzer) {
    return Property.overFunctions(name, functions)
        .cases(500, 150)
        .expecting("folded")
        .check(
            (function, trial) -> {
              List<Fact.InRange> decided = decided(function, factsOf(analyzer, function, trial));
              trial.saw("folded", decided.size());
              for (Fact.InRange wrong : falsehoods(function, decided, trial).keySet()) {
                trial.check(new Refinement(function, fold(function, wrong)));
              }
            });
  }

  /** Returns the facts that give a comparison one value. */
  static List<Fact.InRange> decided(IrFunction function, List<Fact> facts) {
    Set<String> comparisons =
        function.instructions().stream()
            .filter(instruction -> instruction.opcode() == Opcode.ICMP)
            .map(Instruction::name)
            .collect(Collectors.toSet());
    List<Fact.InRange> decided = new ArrayList<>();
    for (Fact fact : facts) {
      if (fact instanceof Fact.InRange in
          && comparisons.contains(in.subject())
          && in.range().singleValue().isPresent()) {
        decided.add(in);
      }
    }
    return decided;
  }

  /** Returns the function with a decided comparison replaced by its value. */
  static IrFunction fold(IrFunction function, Fact.InRange decided) {
    Operand register = new Register(decided.subject(), Type.I1);
    Operand value = Constant.of(Type.I1, decided.range().lower());
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> kept = new ArrayList<>();
      for (Instruction instruction : block.instructions()) {
        if (!instruction.result().equals(register)) {
          kept.add(
              instruction.withOperands(
                  instruction.operands().stream()
                      .map(o -> o.equals(register) ? value : o)
                      .toList()));
        }
      }
      blocks.add(new Block(block.label(), kept));
    }
    return function.withBlocks(blocks);
  }

  private static List<Fact> factsOf(Analyzer analyzer, IrFunction function, Trial trial) {
    return analyzer
        .withUndefArguments(trial.verifier().options().undefInputs())
        .analyze(function)
        .facts();
  }

  /**
   * Returns the facts that are refuted. Each function is run on made-up inputs, which is quick and
   * gives the same answer every time, as shrinking needs. Some go to the prover as well.
   */
  private static <F extends Fact> Map<F, Result> falsehoods(
      IrFunction function, List<F> facts, Trial trial) {
    Map<F, Result> refuted = new LinkedHashMap<>();
    if (facts.isEmpty() || function.unmodelledForClaims().isPresent()) {
      return refuted;
    }
    List<Statement> statements = facts.stream().map(Statements::of).toList();
    Options options = trial.verifier().options();
    ViolationSearch hunt =
        new ViolationSearch(new Scope(function), statements, ValueClaim.inputs(options));
    Set<Integer> all = IntStream.range(0, facts.size()).boxed().collect(Collectors.toSet());
    boolean complete = false;
    for (int i = 0; i < RUNS && refuted.isEmpty() && !complete; i++) {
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
    boolean recheck = trial.isRecheck();
    if (refuted.isEmpty()
        && (recheck || IrPrinter.print(function).hashCode() % ONE_PROVED_IN == 0)) {
      Duration limit =
          recheck ? options.timeout() : Collections.min(List.of(options.timeout(), LONGEST_PROOF));
      Verifier brief = trial.verifier().withOptions(options.toBuilder().timeout(limit).build());
      List<Result> results = ValueClaim.checkAll(brief, function, statements);
      for (int i = 0; i < results.size(); i++) {
        trial.saw("fact-" + results.get(i).verdict());
        if (results.get(i).verdict() == Verdict.REFUTED) {
          refuted.put(facts.get(i), results.get(i));
        } else if (recheck) {
          trial.accept(results.get(i));
        }
      }
    }
    return refuted;
  }
}
