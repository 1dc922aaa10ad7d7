package dev.soundcheck.verify.internal.claim.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The terms and the concrete evaluator share no arithmetic, so each checks the other. */
class ConstantTermsTest {
  @ParameterizedTest
  @EnumSource(names = "MANTISSA_WIDTH|.*FP.*", mode = EnumSource.Mode.MATCH_NONE)
  void aFunctionHasTheEvaluatorsValue(Builtin function) {
    List<Expr> arguments =
        List.<Expr>of(new Expr.Symbol("C1"), new Expr.Symbol("C2")).subList(0, function.arity());
    Rule rule =
        RuleReader.rule("Pre: C1 == C2\n%r = 0\n=>\n%r = " + new Expr.Call(function, arguments));
    Expr expr = rule.target().get(0).operands().get(0);
    forEachValue(
        rule,
        (constants, model, evaluator) -> {
          boolean faults = model.holds(constants.fault(List.of(expr)));
          assertEquals(
              evaluator.value(expr),
              faults ? Optional.empty() : Optional.of(model.value(constants.value(expr))));
        });
  }

  static Stream<String> conditions() {
    return Stream.of(
            Arrays.stream(Predicate.values())
                .filter(p -> p != Predicate.ONE_USE && !p.isOfFloats() && p.flag().isEmpty())
                .map(p -> p.spelling() + (p.arity() == 1 ? "(C1)" : "(C1, C2)")),
            Stream.of("==", "!=", "<", "<=", ">", ">=", "u<", "u<=", "u>", "u>=")
                .map(sign -> "C1 " + sign + " C2"),
            Stream.of("!(C1 < 0 && C1 / C2 == 1)", "C1 < 0 || C1 % C2 == 1 || C2 == 0"))
        .flatMap(conditions -> conditions);
  }

  @ParameterizedTest
  @MethodSource("conditions")
  void aConditionHasTheEvaluatorsTruth(String condition) {
    Rule rule = RuleReader.rule("Pre: " + condition + "\n%r = add C1, C2\n=>\n%r = 0");
    forEachValue(
        rule,
        (constants, model, evaluator) -> {
          ConstantTerms.Truth truth = constants.truth(rule.precondition());
          ConstantEvaluator.Truth value =
              model.holds(truth.holds())
                  ? ConstantEvaluator.Truth.TRUE
                  : ConstantEvaluator.Truth.FALSE;
          assertEquals(
              evaluator.test(rule.precondition()),
              model.holds(truth.fault()) ? ConstantEvaluator.Truth.DIVIDES_BY_ZERO : value);
        });
  }

  private interface Check {
    void at(ConstantTerms constants, Model model, ConstantEvaluator evaluator);
  }

  private static void forEachValue(Rule rule, Check check) {
    for (Typing typing : rule.types().typings(1, 4)) {
      ConstantTerms constants = new ConstantTerms(new Terms(), typing, register -> List.of());
      Type type = new Type.Int(typing.width("C1"));
      for (int pair = 0; pair < 1 << (2 * type.width()); pair++) {
        BigInteger first = BigInteger.valueOf(pair >> type.width());
        BigInteger second = BigInteger.valueOf(pair % (1 << type.width()));
        Model model =
            new Model(Map.of(constants.symbol("C1"), first, constants.symbol("C2"), second));
        Map<String, Constant> values =
            Map.of("C1", Constant.of(type, first), "C2", Constant.of(type, second));
        check.at(
            constants,
            model,
            RuleWitnessChecker.evaluator(new RuleWitness(typing, values, Map.of(), List.of())));
      }
    }
  }
}
