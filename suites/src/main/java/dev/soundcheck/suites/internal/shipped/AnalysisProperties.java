package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.analysis.Fact;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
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
import dev.soundcheck.verify.internal.claim.value.statement.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Properties of what an analyzer says of whole functions. */
final class AnalysisProperties {

  /**
   * A solver spends its time on these, whose transfer functions the suite {@code ranges} checks.
   */
  private static final Opcode[] HARD_WHEN_WIDE = {
    Opcode.MUL,
    Opcode.UDIV,
    Opcode.SDIV,
    Opcode.UREM,
    Opcode.SREM,
    Opcode.UMUL_OVERFLOW,
    Opcode.SMUL_OVERFLOW
  };

  private AnalysisProperties() {}

  /**
   * Returns functions of one kind: most at i2 to i4, where loops wrap soon, and the rest up to i64.
   */
  static Generator<IrFunction> atMixedWidths(Function<Profile, Generator<IrFunction>> kind) {
    Profile scalars = Profile.everything().withMaxLanes(0);
    Generator<IrFunction> narrow = kind.apply(scalars.withWidths(2, 3, 4));
    Generator<IrFunction> wide =
        kind.apply(
            scalars
                .without(HARD_WHEN_WIDE)
                .withWidths(IntStream.rangeClosed(FactChecks.NARROWEST_WIDE, Long.SIZE).toArray()));
    return Generator.oneOf(List.of(narrow, narrow, narrow, wide, wide));
  }

  /** Returns the property that no fact is false. The rules that gave them count as shapes. */
  static Property<IrFunction> facts(
      String name, Generator<IrFunction> functions, Analyzer analyzer, String... rules) {
    return Property.overFunctions(name, functions)
        .cases(300, 100)
        .expecting(
            Stream.concat(Stream.of(rules), Stream.of(FactChecks.TO_PROVER)).toArray(String[]::new))
        .check(
            (function, trial) -> {
              List<Fact> facts = factsOf(analyzer, function, trial);
              facts.stream().map(fact -> fact.rule().keyword()).distinct().forEach(trial::saw);
              FactChecks.falsehoods(function, facts, trial)
                  .forEach((fact, result) -> trial.accept(result, madeBy(fact)));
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
        .cases(300, 100)
        .expecting("folded")
        .check(
            (function, trial) -> {
              List<Fact.InRange> decided = decided(function, factsOf(analyzer, function, trial));
              trial.saw("folded", decided.size());
              for (Fact.InRange wrong : FactChecks.falsehoods(function, decided, trial).keySet()) {
                trial.check(
                    new Refinement(function, fold(function, wrong)),
                    "folding " + Statements.of(wrong) + ", from " + madeBy(wrong));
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

  private static String madeBy(Fact fact) {
    return "the rule " + fact.rule().keyword();
  }

  private static List<Fact> factsOf(Analyzer analyzer, IrFunction function, Trial trial) {
    return analyzer
        .withUndefArguments(trial.verifier().options().undefInputs())
        .analyze(function)
        .facts();
  }
}
