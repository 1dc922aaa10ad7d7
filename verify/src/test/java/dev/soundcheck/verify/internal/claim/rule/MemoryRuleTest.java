package dev.soundcheck.verify.internal.claim.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.claim.Claims;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryRuleTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().widths(1, 2).timeout(Duration.ofMinutes(5)).build());
  private static final String FORWARD = "store %v, %p ; %r = load %p ; => ; store %v, %p ; %r = %v";

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  private static RuleClaim claim(String lines) {
    return (RuleClaim) Claims.rule(lines.replace(" ; ", "\n"));
  }

  private static Verdict verdict(String lines) {
    Rule rule = claim(lines).rule();
    assertEquals(rule.source(), claim(rule.toString()).rule().source());
    assertEquals(rule.target(), claim(rule.toString()).rule().target());
    Result result = VERIFIER.check(new RuleClaim(rule));
    assertFalse(result.isVacuous());
    return result.verdict();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        FORWARD,
        "store %a, %p ; store %b, %p ; => ; store %b, %p",
        "%v = load i32, ptr %p ; store i32 %v, ptr %p ; => ; skip",
        "%a = load %p ; store 0, %p ; %r = add %a, 0 ; => ; store 0, %p ; %r = %a",
        "%p = alloca i8, i32 4, align 8 ; store i8 %v, i8* %p, align 4 ; %r = load %p ; => ; %r = %v",
        "%p = alloca i8, i32 4, align 4 ; => ; %p = alloca i32",
        "%a = alloca ; %r = icmp eq %a, null ; => ; %r = false",
        "%a = getelementptr Ty* %p, 1 ; %q = getelementptr %a, 1 ; => ; %q = getelementptr %p, 2",
        "Pre: C == 0 ; %q = getelementptr inbounds i32, ptr %p, C ; => ; %q = %p",
        "%s = select %c, %p, null ; %r = load i32* %s ; => ; %r = load %p",
        "%a = bitcast i32* %p to i8* ; %r = bitcast %a to i32* ; => ; %r = %p",
        "%a = ptrtoint %p to i64 ; %r = icmp eq %a, 0 ; => ; %r = icmp eq %p, null",
        "store ptr %v, ptr %p ; %r = load ptr, ptr %p ; => ; store ptr %v, ptr %p ; %r = %v"
      })
  void aRightRuleIsProved(String lines) {
    assertEquals(Verdict.PROVED, verdict(lines));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "store %v, %p ; %r = load %p ; => ; %r = %v",
        "store i8 1, %p ; store i8 2, %q ; => ; store i8 2, %q ; store i8 1, %p",
        "store i8 undef, %p ; => ; skip",
        "store i8 1, ptr %p ; %r = load i16, ptr %p ; => ; store i8 1, ptr %p ; %r = 1",
        "%r = load i32* %p, align 1 ; => ; %r = load %p, align 4",
        "%q = getelementptr i8* %p, 1 ; => ; %q = getelementptr inbounds %p, 1",
        "%a = getelementptr i8* %p, C1 ; %q = getelementptr %a, C2 ; => ; %q = getelementptr %p, C1+C2",
        "%c = icmp eq ptr %p, %q ; %r = select %c, %p, %q ; => ; %r = %q",
        "%p = alloca i8 ; store 1, %p ; => ; %p = alloca i8 ; store 2, %p",
        "%a = alloca i8 ; store 1, %a ; store %a, %p ; => ; store %a, %p",
        "%a = mul i8 %x, 3 ; store %a, %p ; => ; %s = shl %x, 1 ; %b = add %s, %x ; store %b, %p"
      })
  void aWrongRuleIsRefuted(String lines) {
    assertEquals(Verdict.REFUTED, verdict(lines));
  }

  @ParameterizedTest
  @ValueSource(strings = {"alloca i8, align 16", "alloca i32"})
  void anAllocaThatLivesOnMayNotLoseSizeOrAlignment(String less) {
    assertNotEquals(Verdict.PROVED, verdict("%p = alloca i32, align 16 ; => ; %p = " + less));
  }

  @Test
  void theProofIsOnlyOfTheWidthsAskedForAndOfLlvmsSemantics() {
    Rule rule = claim(FORWARD).rule();
    Proof proof = new RuleProver(VERIFIER, new Cores(0)).prove(rule);
    assertEquals("i1 to i2", assertInstanceOf(Proof.Proved.class, proof).coverage().describe());
    assertEquals(
        Verdict.UNSUPPORTED, VERIFIER.check(new RuleClaim(rule.under(Semantics.JAVA))).verdict());
  }

  @Test
  void theWitnessShowsTheMemoryAndTheByteThatDiffers() {
    String shown =
        String.join(
            "\n",
            VERIFIER
                .check(claim("store i8 7, %p ; => ; skip"))
                .refutation()
                .orElseThrow()
                .explain());
    assertTrue(
        shown.matches(
            "(?s)inputs +%p = block.*\nmemory .*\nsource +store i8 7, %p\ndiffers .*07.*"),
        shown);
  }
}
