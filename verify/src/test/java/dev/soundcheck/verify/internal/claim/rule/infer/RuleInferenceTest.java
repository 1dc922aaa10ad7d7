package dev.soundcheck.verify.internal.claim.rule.infer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleInferenceTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().widths(1, 5).timeout(Duration.ofMinutes(10)).build());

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
          %a = add nsw %x, C1 ; %r = add nsw %a, C2 ; => ; %r = add nsw %x, C1+C2 ==> holds with Pre: WillNotOverflowSignedAdd(C1, C2)
          %r = add %x, %x ; => ; %r = shl %x, 1 ==> holds with Pre: width(%x) != 1
          %r = urem %x, C ; => ; %r = and %x, C-1 ==> holds with Pre: isPowerOf2(C)
          %r = add %x, C ; => ; %r = or %x, C ==> holds with Pre: MaskedValueIsZero(%x, C)
          %n = sub 0, %y ; %r = srem %x, %n ; => ; %r = srem %x, %y ==> holds with Pre: computeKnownZeroBits(%y) != 0
          %r = mul %x, 3 ; => ; %d = shl %x, 1 ; %r = add %d, %x ==> holds if the target freezes %x
          %r = sub nsw %x, C ; => ; %r = add nuw nsw %x, -C ==> holds without nuw nsw on the target's %r
          %a = shl %x, C ; %r = lshr %a, C ; => ; %r = %x ==> holds with nuw on the source's %a
          %r = add nuw %x, C ; => ; %r = add C, %x ==> can keep nuw on the target's %r
          %r = add nsw %x, 0 ; => ; %r = %x ==> does not need nsw on the source's %r
          %r = add %x, C ; => ; %r = add C, %x ==> can keep nsw on the target's %r, given nsw on the source's %r
          Pre: C != 0 && hasOneUse(%x) ; %r = and %x, C ; => ; %r = and C, %x ==> does not need C != 0
          Pre: C == 1 ; %r = urem %x, C ; => ; %r = and %x, C-1 ==> holds with Pre: isPowerOf2(C)
          %r = fmul half %x, 0.0 ; => ; %r = 0.0 ==> holds with nnan nsz on the source's %r
          %r = fadd fast half %x, 0.0 ; => ; %r = %x ==> does not need reassoc nnan ninf arcp contract afn on the source's %r
          %n = fneg half %x ; %r = fabs nnan %n ; => ; %r = fabs %x ==> can keep nnan on the target's %r
          %a = fabs half %x ; %r = fneg ninf %a ; => ; %r = copysign nnan ninf %x, -1 ==> holds without nnan on the target's %r
          %a = fneg nnan half %x ; %b = fabs nnan %x ; %r = fcmp ord %a, %b ; => ; %r = true ==> does not need nnan on the source's %a
          """)
  void whatIsSuggestedIsProved(String lines, String expected) {
    List<Suggestion> suggestions = advice(rule(lines)).suggestions();
    List<String> summaries = suggestions.stream().map(Suggestion::summary).toList();
    assertTrue(summaries.contains(expected), summaries.toString());
    for (Suggestion suggestion : suggestions) {
      Result result = VERIFIER.check(new RuleClaim(RuleReader.rule(suggestion.rule().toString())));
      assertEquals("proved", result.toString(), suggestion.rule().toString());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          Pre: isPowerOf2(C) ; %r = urem %x, C ; => ; %r = and %x, C-1 ==> the weakest, checked at i1 to i5
          Pre: C == 1 ; %r = urem %x, C ; => ; %r = and %x, C-1 ==> not the weakest: it leaves out C = -2 at i2
          Pre: C == 0 ; %r = or i24 %x, C ; => ; %r = %x ==> the weakest, checked at the types written
          Pre: C == 0 ; %r = add i24 %x, C ; => ; %r = xor %x, C ==> not the weakest: it leaves out C = -8388608 at the types written
          """)
  void aPreconditionIsWeakestOnlyIfItMissesNothing(String lines, String expected) {
    assertEquals(expected, Weakness.of(prover(), rule(lines), false).describe());
  }

  @Test
  void aRuleThatIsAlwaysWrongGetsNoVacuousRepair() {
    assertEquals(List.of(), advice(rule("%r = xor %x, -1 ; => ; %r = %x")).suggestions());
  }

  @Test
  void aProofThatStopsEarlyLimitsTheSuggestion() {
    Rule rule = rule("%r = add %x, 0 ; => ; %r = %x");
    Typing stuck = rule.types().solve(Map.of("%x", 4), Map.of()).orElseThrow();
    Suggestion suggestion =
        new CandidateRule(Suggestion.Kind.PRECONDITION, "", rule)
            .supportedBy(
                prover(),
                new Proof.Open(
                    stuck,
                    "time ran out",
                    new dev.soundcheck.verify.internal.claim.rule.Coverage(
                        List.of(1, 2, 3, 5), List.of()),
                    "bdd",
                    Set.of()))
            .orElseThrow();
    assertEquals("width(%x) <= 3", suggestion.rule().precondition().toString());
    assertFalse(suggestion.complete());
    assertEquals("time ran out at i4", suggestion.stop());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          %r = add %x, %x ; => ; %r = shl %x, 1 ==> fails only at i1, and holds at every other width up to i5
          %r = sext %x ; => ; %s = shl %x, 1 ; %t = and %s, 0 ; %o = or %t, %x ; %r = sext %o ==> fails only where a type is i1, and holds at every other width up to i5
          Pre: width(%x) == 3 ; %r = %x ; => ; %r = 0 ==> fails only at i3, and holds at every other width up to i5
          %r = add %x, 1 ; => ; %r = %x ==> nothing
          """)
  void aFailureAtOneWidthIsSaidToBeSo(String lines, String expected) {
    Rule rule = rule(lines);
    assertEquals(
        expected,
        RepairHints.extent(prover(), rule, (Proof.Refuted) prover().prove(rule)).orElse("nothing"));
  }

  /** A guess that means something else once it is printed would be refuted for ever. */
  @Test
  void everyAtomMeansWhatItsTextDoes() {
    Rule rule =
        rule("%a = add %x, C1 ; %b = add %a, C2 ; %z = zext %b ; %r = add %z, C3 ; => ; %r = 0");
    List<Typing> typings = prover().typings(rule).toList();
    Vocabulary vocabulary = new Vocabulary(rule, typings, false);
    Random random = new Random(2);
    List<Example> examples = new ArrayList<>();
    for (int i = 0; i < 24; i++) {
      Typing typing = typings.get(random.nextInt(typings.size()));
      List<Long> values =
          rule.symbols().stream()
              .map(name -> (long) random.nextInt(1 << typing.width(name)))
              .toList();
      examples.add(new Example(vocabulary.widths(typing).orElseThrow(), values));
    }
    List<Atoms.Row> rows =
        new ArrayList<>(Atoms.list(vocabulary, examples, 6, prover().solver().deadline()));
    Collections.shuffle(rows, random);
    for (Atoms.Row row : rows.subList(0, 400)) {
      Rule guarded = rule.with(row.atom().condition(), rule.source(), rule.target()).orElseThrow();
      for (int i = 0; i < examples.size(); i++) {
        Example example = examples.get(i);
        Typing typing =
            guarded
                .types()
                .solve(
                    Map.of("C1", example.widths().get(0), "C3", example.widths().get(1)), Map.of())
                .orElseThrow();
        Map<String, Constant> values = new HashMap<>();
        for (String name : rule.symbols()) {
          values.put(
              name,
              Constant.of(new Type.Int(typing.width(name)), example.values().get(values.size())));
        }
        ConstantEvaluator.Truth truth =
            RuleWitnessChecker.evaluator(new RuleWitness(typing, values, Map.of(), List.of()))
                .test(guarded.precondition());
        assertEquals(row.holds().get(i), new Formula(List.of(List.of(row.atom()))).holds(example));
        if (truth != ConstantEvaluator.Truth.DIVIDES_BY_ZERO) {
          assertEquals(
              truth == ConstantEvaluator.Truth.TRUE,
              row.holds().get(i),
              guarded.precondition() + " at " + example);
        }
      }
    }
  }

  private static RuleInference.Advice advice(Rule rule) {
    return RuleInference.of(prover(), rule, prover().prove(rule));
  }

  private static RuleProver prover() {
    return new RuleProver(VERIFIER, new Cores(0));
  }

  private static Rule rule(String lines) {
    return RuleReader.rule(lines.replace(" ; ", "\n"));
  }
}
