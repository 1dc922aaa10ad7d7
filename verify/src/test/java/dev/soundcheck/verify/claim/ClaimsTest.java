package dev.soundcheck.verify.claim;

import static dev.soundcheck.verify.Verdict.PROVED;
import static dev.soundcheck.verify.Verdict.REFUTED;
import static dev.soundcheck.verify.Verdict.UNSUPPORTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.Inference;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClaimsTest {
  private static final IrFunction MASK =
      IrReader.function("define i8 @f(i8 %x) { %r = and i8 %x, 7  ret i8 %r }");
  private static final String RULES =
      """
      Name: right
      %r = sub %x, 0
      =>
      %r = %x

      Name: wrong
      %r = sub 0, %x
      =>
      %r = %x

      Name: memory
      %r = load volatile %p
      =>
      %r = load %p
      """;

  private static Verdict verdict(Claim claim) {
    try (Verifier verifier = new Verifier(Options.builder().widths(1, 4).build())) {
      return verifier.check(claim).verdict();
    }
  }

  @Test
  void eachRuleOfAFileIsAClaimThatBearsItsName() {
    List<Claim> claims = Claims.rules(SourceText.of(RULES, "some.opt"));
    assertEquals(
        List.of(PROVED, REFUTED, UNSUPPORTED), claims.stream().map(ClaimsTest::verdict).toList());
    assertTrue(claims.get(1).toString().contains("wrong"));
    assertTrue(claims.get(2).toString().contains("memory"));
  }

  @Test
  void oneRuleIsOneWellFormedRule() {
    assertEquals(PROVED, verdict(Claims.rule("%r = or %x, 0\n=>\n%r = %x")));
    assertThrows(InputException.class, () -> Claims.rule(RULES));
    assertEquals(
        3, assertThrows(InputException.class, () -> Claims.rule("%r = or %x, 0\n=>\n%r =")).line());
  }

  @Test
  void aValueIsClaimedInTextOrAsAFact() {
    assertEquals(PROVED, verdict(Claims.about(MASK, "%r in [0,8)")));
    assertEquals(REFUTED, verdict(Claims.about(MASK, "%r in [0,7)")));
    assertEquals(PROVED, verdict(Claims.about(MASK, FunctionAnalysis.of(MASK).facts().get(0))));
    Range narrow = Range.between(8, 0, 6);
    assertEquals(
        REFUTED, verdict(Claims.about(MASK, new Fact.InRange("r", narrow, Inference.DECLARED))));
    assertThrows(
        IllegalArgumentException.class,
        () -> Claims.about(MASK, new Fact.InRange("absent", narrow, Inference.DECLARED)));
  }

  @Test
  void aFunctionThatIsNotValidGetsNoVerdict() {
    Block entry = MASK.entry();
    IrFunction broken =
        MASK.withBlocks(List.of(new Block(entry.label(), List.of(entry.terminator()))));
    assertThrows(IllegalArgumentException.class, () -> Claims.about(broken, "%x in [0,8)"));
    assertThrows(IllegalArgumentException.class, () -> verdict(new Refinement(broken, broken)));
    assertThrows(IllegalArgumentException.class, () -> verdict(new Refinement(MASK, broken)));
  }
}
