package dev.soundcheck.counterexamples.internal.export;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the instructions that an export makes of constants, against the concrete evaluator. */
class LoweringTest {
  static Stream<String> conditions() {
    List<Expr> symbols = List.of(new Expr.Symbol("C1"), new Expr.Symbol("C2"));
    return Stream.of(
            Arrays.stream(Builtin.values())
                .filter(f -> !f.spelling().contains("fp"))
                .map(f -> "(" + new Expr.Call(f, symbols.subList(0, f.arity())) + ") == C3"),
            Arrays.stream(Predicate.values())
                .filter(p -> p != Predicate.ONE_USE && !p.isOfFloats() && p.flag().isEmpty())
                .map(p -> new Precondition.Test(p, symbols.subList(0, p.arity())).toString()),
            Stream.of("!(C1 < 0 && C1 / C2 == 1)", "C2 == 0 || (C1 < 0 && 1 /u C2 == C1 %u C3)"))
        .flatMap(conditions -> conditions);
  }

  @ParameterizedTest
  @MethodSource("conditions")
  void theSourceIsDefinedJustWhereThePreconditionHolds(String condition) {
    Rule rule =
        RuleReader.rule(
            "Pre: "
                + condition
                + "\n%a = add C1, C2\n%b = ZExtOrTrunc %a\n%r = add %b, C3\n=>\n%r = 0");
    for (Typing typing : rule.types().typings(1, 3)) {
      IrFunction source = RulePairs.general(new Instance(rule, typing)).source();
      int bits = source.parameters().stream().mapToInt(parameter -> parameter.type().width()).sum();
      for (int number = 0; number < 1 << bits; number++) {
        Map<String, Constant> values = new LinkedHashMap<>();
        int rest = number;
        for (Parameter parameter : source.parameters()) {
          values.put(parameter.name(), Constant.of(parameter.type(), rest));
          rest >>= parameter.type().width();
        }
        check(rule, typing, source, values);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "C1 + 1 == C2",
        "C1 - 1 != C2",
        "C1 * 2 < C2",
        "1 / C1 <= C2",
        "C1 % 2 > C2",
        "abs(C1) >= -C2",
        "fpIdentical(C1, C2)",
        "fpInteger(C1)",
        "CannotBeNegativeZero(C1)",
        "fptosi(C1) < fptoui(C2)",
        "fptrunc(fpext(C1)) == C2 || sitofp(fptosi(C1)) < uitofp(fptoui(C2))"
      })
  void soIsASourceOnFloats(String condition) {
    Rule rule = RuleReader.rule("Pre: " + condition + "\n%r = fadd half C1, C2\n=>\n%r = 0");
    Typing typing = rule.types().solve(Map.of(), Map.of()).orElseThrow();
    IrFunction source = RulePairs.general(new Instance(rule, typing)).source();
    double[] edges = {0, -0.0, 1, -1.5, 2, 0.5, 65504, Double.NEGATIVE_INFINITY, Double.NaN};
    for (double first : edges) {
      for (double second : edges) {
        check(
            rule,
            typing,
            source,
            new TreeMap<>(
                Map.of(
                    "C1",
                    Floats.constant(Type.Floating.HALF, first),
                    "C2",
                    Floats.constant(Type.Floating.HALF, second))));
      }
    }
  }

  private static void check(
      Rule rule, Typing typing, IrFunction source, Map<String, Constant> values) {
    Outcome outcome =
        Interpreter.run(source, Inputs.of(List.copyOf(values.values())), 1000).outcome();
    boolean holds =
        RuleWitnessChecker.evaluator(new RuleWitness(typing, values, Map.of(), List.of()))
            .holds(rule.precondition());
    assertEquals(holds, outcome instanceof Outcome.Returned, values + " at " + typing);
  }
}
