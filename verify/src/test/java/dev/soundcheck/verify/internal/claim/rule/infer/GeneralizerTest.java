package dev.soundcheck.verify.internal.claim.rule.infer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.lift.Pairs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneralizerTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().widths(1, 8).timeout(Duration.ofMinutes(5)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      i32 (i32 %x) # %a = xor i32 %x, 77; %r = xor i32 %a, 1000; ret i32 %r # %r = xor i32 %x, 933; ret i32 %r \
        # %a = xor %x, C1; %r = xor %a, C2; =>; %r = xor %x, C1 ^ C2
      i32 (i32 %x) # %a = sub nsw i32 9, %x; %r = add nuw i32 %a, 4; ret i32 %r # %r = sub i32 13, %x; ret i32 %r \
        # %a = sub C1, %x; %r = add %a, C2; =>; %r = sub C1+C2, %x
      i32 (i32 %x) # %r = mul nuw i32 %x, 32; ret i32 %r # %r = shl i32 %x, 5; ret i32 %r \
        # Pre: isPowerOf2(C); %r = mul %x, C; =>; %r = shl %x, log2(C)
      i16 (i16 %x) # %a = shl nuw i16 %x, 4; %r = lshr i16 %a, 4; ret i16 %r # ret i16 %x \
        # %a = shl nuw %x, C; %r = lshr %a, C; =>; %r = %x
      i16 (i16 %x) # %s = lshr i16 %x, 15; %r = sub i16 0, %s; ret i16 %r # %r = ashr i16 %x, 15; ret i16 %r \
        # %s = lshr %x, width(%x)-1; %r = sub 0, %s; =>; %r = ashr %x, width(%x)-1
      i16 (i8 %x, i8 %y) # %a = zext i8 %x to i16; %b = zext i8 %y to i16; %r = add i16 %a, %b; ret i16 %r \
        # %a = zext i8 %x to i16; %b = zext i8 %y to i16; %r = add i16 %b, %a; ret i16 %r \
        # %a = zext %x; %b = zext %y; %r = add %a, %b; =>; %r = add nuw %b, %a
      i8 (i8 %x) # %r = add i8 %x, %x; ret i8 %r # %r = shl i8 %x, 1; ret i8 %r \
        # Pre: width(%x) > 1; %r = add %x, %x; =>; %r = shl %x, 1
      i1 (i1 %a, i1 noundef %b) # %r = select i1 %a, i1 %b, i1 false; ret i1 %r # %r = and i1 %a, %b; ret i1 %r \
        # %r = select %a, %b, false; =>; %b.fr = freeze %b; %r = and %a, %b.fr
      i8 (i8 %x, i8 %C1, i8 %C2) # %s = add nuw i8 %C1, %C2; %c = icmp ult i8 %s, 8; call void @llvm.assume(i1 %c); %a = shl i8 %x, %C1; %r = shl i8 %a, %C2; ret i8 %r \
        # %s = add i8 %C1, %C2; %r = shl i8 %x, %s; ret i8 %r \
        # Pre: C1+C2 u< width(%x); %a = shl %x, C1; %r = shl %a, C2; =>; %r = shl %x, C1+C2
      i8 (i8 %x) # %a = shl i8 %x, 3; %r = shl i8 %a, 2; ret i8 %r # %r = shl i8 %x, 5; ret i8 %r \
        # Pre: C1+C2 u< width(C1); %a = shl %x, C1; %r = shl %a, C2; =>; %r = shl %x, C1+C2
      float (float %x) # %r = fadd fast float %x, 0.0; ret float %r # ret float %x \
        # %r = fadd nsz %x, 0.0; =>; %r = %x
      """)
  void findsTheRule(String signature, String source, String target, String rule) {
    assertEquals(rule, Pairs.line(generalize(signature, source, target).rule()));
  }

  @Test
  void aFoldOfOneTypeAloneIsNotCalledGeneral() {
    Generalization found =
        generalize(
            "i16 (i16 %x)",
            "%r = call i16 @llvm.bswap.i16(i16 %x); ret i16 %r",
            "%r = call i16 @llvm.fshl.i16(i16 %x, i16 %x, i16 8); ret i16 %r");
    assertFalse(found.isGeneral());
    assertFalse(found.tried().isEmpty());
  }

  @Test
  void aPairThatRestsOnAnAttributeGetsNoRule() {
    List<String> failures = new ArrayList<>();
    assertEquals(
        Optional.empty(),
        Generalizer.of(
            prover(),
            Pairs.lift("i8 (i8 range(i8 0, 4) %x)", "%r = and i8 %x, 3; ret i8 %r", "ret i8 %x"),
            failures::add));
    assertEquals(1, failures.size());
  }

  @Test
  void eachVariantGetsItsOwnVerdict() {
    Rule rule =
        RuleReader.rule(
            "%a = icmp eq %x, 0\n%b = icmp eq Ty %y, 0\n%r = and %a, %b\n=>\n%o = or Ty %x, %y\n%r = icmp eq %o, 0");
    Map<String, Boolean> holds = new LinkedHashMap<>();
    Variant.of(prover(), rule, (Proof.Proved) prover().prove(rule))
        .forEach(v -> holds.put(v.summary(), v.proof() instanceof Proof.Proved));
    assertEquals(
        "{%r commuted=true, eq/ne exchanged=false, and/or exchanged=false, each icmp inverted (De Morgan)=true}",
        holds.toString());
  }

  private static Generalization generalize(String signature, String source, String target) {
    return Generalizer.of(prover(), Pairs.lift(signature, source, target), failure -> {})
        .orElseThrow();
  }

  private static RuleProver prover() {
    return new RuleProver(VERIFIER, new Cores(1));
  }
}
