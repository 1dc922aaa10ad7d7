package dev.soundcheck.verify.internal.claim.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleClaimTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().widths(1, 5).timeout(Duration.ofMinutes(5)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          %r = add %x, %x ; => ; %r = shl %x, 1 ==> refuted at i1
          %r = select %c, %x, false ; => ; %r = and %c, %x ==> refuted at the types written
          %r = and i1 %c, %x ; => ; %r = select %c, %x, false ==> proved
          %r = xor C, C ; => ; %r = sub C, C ==> proved
          %r = mul %x, 3 ; => ; %d = shl %x, 1 ; %r = add %d, %x ==> refuted at i2
          %r = mul %x, 3 ; => ; %f = freeze %x ; %d = shl %f, 1 ; %r = add %d, %f ==> proved
          %r = or %x, undef ; => ; %r = -1 ==> proved
          %r = or %x, undef ; => ; %r = undef ==> refuted at i1
          %r = freeze %x ; => ; %r = %x ==> refuted at i1
          %a = or %x, 1 ; %r = and %a, 0 ; => ; %a = %x ; %r = 0 ==> refuted at i1
          %a = add nsw %x, 1 ; %r = mul %a, %y ; => ; %a = add %x, 1 ; %r = mul %a, %y ==> proved
          %a = add %x, 1 ; %r = xor %a, -1 ; => ; %a = add %a, 0 ; %r = xor %a, -1 ==> proved
          %r = icmp %x, %y ; => ; %r = icmp %y, %x ==> refuted at i1, %r: ugt
          %a = xor %x, -1 ; %b = xor %y, -1 ; %r = icmp p %a, %b ; => ; %r = icmp p %y, %x ==> proved
          %p = uadd_overflow %x, %y ; %r = extractvalue %p, 1 ; => ; %n = xor %y, -1 ; %r = icmp ugt %x, %n ==> proved
          %a = zext %x ; %r = trunc %a ; => ; %r = ZExtOrTrunc %x ==> proved
          Pre: isPowerOf2(%y) ; %r = urem %x, %y ; => ; %m = add %y, -1 ; %r = and %x, %m ==> proved
          Pre: MaskedValueIsZero(%x, -2) ; %r = lshr i4 %x, 1 ; => ; %r = 0 ==> proved
          Pre: MaskedValueIsZero(%x, -2) ; %r = and i4 %x, 2 ; => ; %s = shl %x, 2 ; %t = and %s, %x ; %r = and %t, -2 ==> proved
          Pre: isPowerOf2(%y) ; %r = and %y, 0 ; => ; %r = udiv 0, %y ==> refuted at i1
          Pre: !isPowerOf2(%x) ; %r = icmp eq %x, 1 ; => ; %r = false ==> refuted at i1
          Pre: !isPowerOf2(C) ; %r = icmp eq C, 1 ; => ; %r = false ==> proved
          Pre: isPowerOf2(%a) ; %a = add %x, 1 ; %r = icmp eq %x, -1 ; => ; %r = false ==> proved
          Pre: isPowerOf2(%a) ; %a = add nuw %x, 1 ; %r = icmp eq %x, -1 ; => ; %r = false ==> refuted at i1
          Pre: hasOneUse(%x) && isConstant(%x) && isFreeToInvert(%x) ; %r = %x ; => ; %r = 0 ==> refuted at i1
          %r = %x ; => ; %r = or %x, computeKnownOneBits(%x) ==> proved
          %r = %x ; => ; %r = computeKnownOneBits(%x) ==> refuted at i1
          Pre: ComputeNumSignBits(%x) == width(%x) ; %r = ashr %x, C ; => ; %r = %x ==> proved
          Pre: ComputeNumSignBits(%x) == 1 ; %r = icmp eq i3 %x, 0 ; => ; %r = false ==> refuted at the types written
          %a = and %x, computeKnownOneBits(%b) ; %b = and i2 C, C+1 ; %r = and %a, %b ; => ; %r = %a ==> proved
          %r = udiv C1, C2 ; => ; %r = C1 /u C2 ==> refuted at i1
          Pre: C1 %u C2 == 0 ; %r = udiv C1, C2 ; => ; %r = C1 /u C2 ==> proved
          Pre: isPowerOf2(C) ; %r = mul %x, C ; => ; %r = shl %x, log2(C) ==> proved
          Pre: isPowerOf2(C) ; %r = icmp ult C, 16 ; => ; %r = true ==> refuted at i5
          Pre: isPowerOf2(C) ; %r = icmp ugt C, 1 ; => ; %r = true ==> refuted at i1
          Pre: isPowerOf2(C1-C2) ; %r = sub C1, C2 ; => ; %r = 1 << countTrailingZeros(C1-C2) ==> proved
          Pre: isPowerOf2(C1+C2) && isPowerOf2(C2^C1) ; %r = and C1, C2 ; => ; %r = 0 ==> refuted at i2
          Pre: isPowerOf2(C+C) ; %r = icmp sge C, 0 ; => ; %r = true ==> refuted at i2
          Pre: isPowerOf2(C) || C == 0 ; %r = icmp ne C, 0 ; => ; %r = true ==> refuted at i1
          %r = and %x, 3 ; => ; %r = urem %x, 4 ==> proved
          %a = and %x, -2 ; %r = icmp eq %a, 0 ; => ; %r = icmp ult %x, 2 ==> proved
          %r = icmp ule %x, 1 ; => ; %r = icmp ult %x, 2 ==> refuted at i1
          """)
  void rulesMeanWhatTheManualSays(String lines, String expected) {
    Result result = check(lines);
    String where = result.refutation().map(r -> " at " + ((RuleRefutation) r).typing()).orElse("");
    assertEquals(expected, result.verdict() + where, result.toString());
    assertFalse(result.isVacuous());
    result.refutation().ifPresent(r -> assertEquals(Optional.of(result.reason()), r.reproduce()));
  }

  @Test
  void optionsLimitTheInputs() {
    RuleClaim select = claim("%r = select %c, %x, false ; => ; %r = and %c, %x");
    RuleClaim triple = claim("%r = mul %x, 3 ; => ; %d = shl %x, 1 ; %r = add %d, %x");
    Options.Builder options = VERIFIER.options().toBuilder();
    assertEquals(
        Verdict.PROVED,
        VERIFIER.withOptions(options.poisonInputs(false).build()).check(select).verdict());
    assertEquals(
        Verdict.PROVED,
        VERIFIER.withOptions(options.undefInputs(false).build()).check(triple).verdict());
  }

  @Test
  void aRuleThatSaysNothingIsWarnedOf() {
    Result never = check("Pre: C u< 0 ; %r = C ; => ; %r = 0");
    assertTrue(never.isVacuous());
    assertEquals(List.of("warning: the precondition never holds"), never.notes());
    assertTrue(check("%r = udiv %x, 0 ; => ; %r = 1").isVacuous());
    Result untyped = check("%r = trunc %x to i8 ; => ; %r = 0");
    assertEquals(Verdict.UNKNOWN, untyped.verdict());
    assertEquals(
        List.of("warning: no typing has its free types at i1 to i5; the narrowest is i9"),
        untyped.notes());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          %f = freeze i2 %x ; %r = xor %f, -1 ; => ; %n = xor %x, -1 ; %r = freeze %n ==> hasOneUse(%f)
          Pre: hasOneUse(%f) ; %f = freeze i2 %x ; %r = xor %f, -1 ; => ; %n = xor %x, -1 ; %r = freeze %n ==> nothing
          Pre: hasOneUse(%f) ; %f = freeze i2 %x ; %g = xor %f, 1 ; %r = xor %g, 1 ; => ; %r = freeze %x ==> hasOneUse(%g)
          %f = freeze i2 undef ; %r = add %f, 0 ; => ; %r = add %f, 1 ==> hasOneUse(%f)
          %f = freeze i2 %x ; %r = mul %f, 2 ; => ; %r = add %f, %f ==> nothing
          %a = xor i2 %x, -1 ; %r = freeze %a ; => ; %f = freeze %x ; %r = xor %f, -1 ==> nothing
          """)
  void aFreezeThatMustHaveNoOtherUserIsWarnedOf(String lines, String needed) {
    Result result = check(lines);
    assertEquals(Verdict.PROVED, result.verdict());
    String warning = "warning: proved only where no other user sees what the freeze chose; add ";
    assertEquals(needed.equals("nothing") ? List.of() : List.of(warning + needed), result.notes());
  }

  @Test
  void tooMuchUndefIsUnknown() {
    StringBuilder chain =
        new StringBuilder("Pre: 1 /u C == 1 && isPowerOf2(%v310) ; %v0 = add i2 undef, C");
    for (int i = 0; i < 310; i++) {
      chain.append(" ; %v").append(i + 1).append(" = add %v").append(i).append(", 1");
    }
    assertEquals(
        "unknown: undef is read along too many paths at the types written",
        check(chain + " ; %r = %v310 ; => ; %r = 0").toString());
  }

  @Test
  void onlyAnUnguardedDivisionIsWarnedOf() {
    String rest = "1 /u C == 1 ; %r = C ; => ; %r = 1";
    assertEquals(List.of(), check("Pre: C != 0 && " + rest).notes());
    assertEquals(
        List.of(
            "warning: the precondition can divide by zero, and is false there, as at i1, C = false"),
        check("Pre: " + rest).notes());
  }

  @Test
  void aWitnessIsShownInTheRulesOwnWords() {
    Result result =
        check("Pre: C == 1 ; %a = add i2 C, 0 ; %r = add %a, 1 ; => ; %r = add nsw %a, C*C");
    assertEquals(
        """
        inputs   C = 1
        where    C * C = 1
        source   %a = add i2 C, 0         1
                 %r = add %a, 1           -2
        target   %a = add i2 C, 0         1
                 %r = add nsw %a, C * C   poison: 1 + 1 overflows""",
        String.join("\n", result.refutation().orElseThrow().explain()));
  }

  private static Result check(String lines) {
    return VERIFIER.check(claim(lines));
  }

  private static RuleClaim claim(String lines) {
    return new RuleClaim(RuleReader.rule(lines.replace(" ; ", "\n")));
  }
}
