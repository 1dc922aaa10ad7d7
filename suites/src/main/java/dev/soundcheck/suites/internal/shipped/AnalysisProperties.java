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
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.claim.ValueClaim;
import dev.soundcheck.verify.statement.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Properties of what an analyzer says of whole functions. */
final class AnalysisProperties {
  private AnalysisProperties() {}

  /** Returns the property that every fact is true. The rules that gave them count as shapes. */
  static Property<IrFunction> facts(
      String name, Generator<IrFunction> functions, Analyzer analyzer, String... rules) {
    return Property.overFunctions(name, functions)
        .expecting(rules)
        .check(
            (function, trial) -> {
              List<Fact> facts = factsOf(analyzer, function, trial);
              facts.stream().map(fact -> fact.rule().keyword()).distinct().forEach(trial::saw);
              check(function, facts, trial).forEach(trial::accept);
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
        .expecting("folded")
        .check(
            (function, trial) -> {
              List<Fact.InRange> decided = decided(function, factsOf(analyzer, function, trial));
              trial.saw("folded", decided.size());
              List<Result> results = check(function, decided, trial);
              for (int i = 0; i < results.size(); i++) {
                Result result = results.get(i);
                if (result.verdict() == Verdict.REFUTED) {
                  result =
                      trial
                          .verifier()
                          .check(new Refinement(function, fold(function, decided.get(i))));
                }
                trial.accept(result);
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

  private static List<Result> check(IrFunction function, List<? extends Fact> facts, Trial trial) {
    return facts.isEmpty()
        ? List.of()
        : ValueClaim.checkAll(
            trial.verifier(), function, facts.stream().map(Statements::of).toList());
  }
}
