package dev.soundcheck.verify.internal.claim.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FloatRuleTest {
  private static final Verifier VERIFIER =
      new Verifier(
          Options.builder().widths(1, 3).undefInputs(false).timeout(Duration.ofMinutes(5)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '"',
      textBlock =
          """
          %r = fadd %x, -0.0 ; => ; %r = %x ==> proved
          %r = fadd %x, 0 ; => ; %r = %x ==> refuted at half
          Pre: hasNSZ(%r) || CannotBeNegativeZero(%x) ; %r = fadd %x, 0.0 ; => ; %r = %x ==> proved
          Pre: !hasNoNaN(%r) ; %r = fsub nsz %x, 0.0 ; => ; %r = fsub nnan %x, 0.0 ==> refuted at half, hasNoNaN(%r): false
          Pre: hasNoNaN(%r) ; %r = fneg %x ; => ; %r = fneg nnan %x ==> proved
          Pre: C == 0.0 ; %r = fadd %x, C ; => ; %r = %x ==> refuted at half
          Pre: fpIdentical(C, -0.0) ; %r = fadd %x, C ; => ; %r = %x ==> proved
          Pre: C != C ; %r = fcmp uno %x, C ; => ; %r = true ==> proved
          %r = fdiv half C1, C2 ; => ; %r = C1 / C2 ==> proved
          %r = fcmp oeq 2049.0, 2048.0 ; => ; %r = true ==> refuted at float
          %a = fpext half %x to float ; %r = fcmp %a, 1.0 ; => ; %r = fcmp %x, 1.0 ==> proved
          %f = uitofp T %x ; %r = fptoui %f to T ; => ; %r = %x ==> proved
          %f = sitofp %x ; %r = fcmp oge %f, -2 ; => ; %r = true ==> refuted at %x: i3, %f: half
          %i = bitcast F %x ; %m = and %i, -1 u>> 1 ; %r = bitcast %m to F ; => ; %r = fabs %x ==> proved
          %r = fadd half %x, %y ; => ; %r = fadd reassoc %x, %y ==> unknown
          %r = fadd reassoc half %x, %y ; => ; %r = fadd %x, %y ==> proved
          %a = fmul reassoc nsz half %x, C1 ; %r = fmul reassoc nsz %a, C2 ; => ; %r = fmul reassoc nsz %x, C1*C2 ==> proved by reassoc
          %a = fmul nsz half %x, C1 ; %r = fmul reassoc nsz %a, C2 ; => ; %r = fmul %x, C1*C2 ==> unknown
          %a = fmul reassoc nsz %x, C1 ; %r = fmul reassoc nsz %a, C2 ; => ; %r = fmul half %x, C1+C2 ==> refuted at the types written
          %r = fdiv arcp half %x, C ; => ; %r = fmul %x, 1 / C ==> proved by arcp
          %r = fdiv %x, C ; => ; %r = fmul %x, 1 / C ==> refuted at half
          """)
  void aRuleGetsItsVerdict(String lines, String expected) {
    Result result = VERIFIER.check(new RuleClaim(RuleReader.rule(lines.replace(" ; ", "\n"))));
    String at =
        result.refutation().map(found -> " at " + ((RuleRefutation) found).typing()).orElse("");

    String licence =
        result.licensedBy().stream()
            .map(flag -> " by " + flag.keyword())
            .collect(Collectors.joining());
    assertEquals(
        expected,
        result.verdict().name().toLowerCase(Locale.ROOT) + at + licence,
        result.toString());
  }

  @Test
  void aFoldedConstantThatUnderflowsIsNoWitnessAgainstALicence() {
    Rule rule =
        RuleReader.rule(
            "%a = fmul reassoc half %x, C1\n%r = fmul reassoc %a, C2\n=>\n%r = fmul %x, C1*C2");
    Constant tiny = Floats.constant(Type.Floating.HALF, 0x1p-14);
    Map<String, Constant> values =
        Map.of("%x", Floats.constant(Type.Floating.HALF, 0x1p14), "C1", tiny, "C2", tiny);
    RuleWitness witness =
        new RuleWitness(
            rule.types().solve(Map.of(), Map.of()).orElseThrow(), values, Map.of(), List.of());
    assertEquals(Optional.empty(), new RuleRefutation(new RuleClaim(rule), witness).reproduce());
    Rule strict = RuleReader.rule(rule.toString().replace("reassoc ", ""));
    RuleWitness same =
        new RuleWitness(
            strict.types().solve(Map.of(), Map.of()).orElseThrow(), values, Map.of(), List.of());
    assertTrue(new RuleRefutation(new RuleClaim(strict), same).reproduce().isPresent());
  }

  @Test
  void anInexactLiteralIsNoted() {
    Rule rule = RuleReader.rule("%r = fcmp uno %x, 257\n=>\n%r = fcmp uno %x, 0.5");
    assertEquals(
        List.of("note: 257 is rounded to nearest in bfloat"),
        VERIFIER.check(new RuleClaim(rule)).notes());
  }

  /** The terms and the soft float share no arithmetic, so each checks the other. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "C1 + C2",
        "C1 - C2",
        "C1 * C2",
        "C1 / C2",
        "C1 % C2",
        "-C1",
        "abs(C1)",
        "fptrunc(fpext(C1) * 3)",
        "sitofp(fptosi(C1))",
        "uitofp(fptoui(C1))"
      })
  void aConstantExpressionHasTheEvaluatorsBits(String text) {
    Rule rule = RuleReader.rule("%r = fadd half C1, C2\n=>\n%r = " + text);
    Expr expr = rule.target().get(0).operands().get(0);
    forEachEdge(
        rule,
        (constants, model, evaluator) ->
            assertEquals(
                evaluator.value(expr),
                Optional.of(model.value(constants.value(expr))),
                at(constants, model)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "C1 == C2",
        "C1 != C2",
        "C1 < C2",
        "C1 <= C2",
        "C1 > C2",
        "C1 >= C2",
        "fpIdentical(C1, C2)",
        "fpInteger(C1)",
        "CannotBeNegativeZero(C1)",
        "fpIdentical(C1 / C2, nan)"
      })
  void aConditionHasTheEvaluatorsTruth(String text) {
    Rule rule = RuleReader.rule("Pre: " + text + "\n%r = fadd half C1, C2\n=>\n%r = 0");
    Set<Boolean> seen = new HashSet<>();
    forEachEdge(
        rule,
        (constants, model, evaluator) -> {
          ConstantTerms.Truth truth = constants.truth(rule.precondition());
          assertTrue(truth.fault().isZero());
          assertEquals(
              evaluator.holds(rule.precondition()),
              model.holds(truth.holds()),
              at(constants, model));
          seen.add(model.holds(truth.holds()));
        });
    assertEquals(Set.of(true, false), seen);
  }

  private static String at(ConstantTerms constants, Model model) {
    return "at %04X and %04X"
        .formatted(model.value(constants.symbol("C1")), model.value(constants.symbol("C2")));
  }

  private interface Check {
    void at(ConstantTerms constants, Model model, ConstantEvaluator evaluator);
  }

  private static void forEachEdge(Rule rule, Check check) {
    Typing typing = rule.types().solve(Map.of(), Map.of()).orElseThrow();
    ConstantTerms constants = new ConstantTerms(new Terms(), typing, register -> List.of());
    List<BigInteger> edges =
        Stream.of(0, 1, 0x3555, 0x3C00, 0x3E00, 0x4200, 0x7BFF, 0x7C00, 0x7C01, 0x7E00)
            .flatMap(bits -> Stream.of(bits, bits | 0x8000))
            .map(BigInteger::valueOf)
            .toList();
    for (BigInteger first : edges) {
      for (BigInteger second : edges) {
        Map<String, Constant> values =
            Map.of(
                "C1",
                Constant.of(Type.Floating.HALF, first),
                "C2",
                Constant.of(Type.Floating.HALF, second));
        check.at(
            constants,
            new Model(Map.of(constants.symbol("C1"), first, constants.symbol("C2"), second)),
            RuleWitnessChecker.evaluator(new RuleWitness(typing, values, Map.of(), List.of())));
      }
    }
  }
}
