package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.counterexamples.internal.pair.PairShrinker;
import dev.soundcheck.counterexamples.internal.shrink.InputShrinker;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class FloatShrinkingTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(1)).undefInputs(false).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  /** Returns both bodies and the witness of the shrunk pair, on one line. */
  private static String shrunk(String header, String source, String target) {
    Refinement claim = Folds.claim(header, source.replace('|', '\n'), target.replace('|', '\n'));
    Mismatch small =
        (Mismatch) Shrinker.shrink(VERIFIER.check(claim).refutation().orElseThrow(), VERIFIER);
    assertTrue(small.reproduce().isPresent());
    return small.claim().source().instructions()
        + " => "
        + small.claim().target().instructions()
        + " "
        + small.inputs();
  }

  @Test
  void reachesOneLaneOfHalfWithoutNeedlessFlagsAndAttributes() {
    assertEquals(
        "[%r = fadd half %x, 0xH0000, ret half %r] => [ret half %x] {%x=-0.0 (nzero)}",
        shrunk(
            "<2 x double> @f(<2 x double> nofpclass(inf) %x)",
            "%r = fadd <2 x double> %x, zeroinitializer|ret <2 x double> %r",
            "ret <2 x double> %x"));
  }

  @Test
  void keepsTheFlagThatIsTheBug() {
    assertEquals(
        "[%r = fneg half %x, ret half %r] => [%r = fneg ninf half %x, ret half %r] {%x=inf (pinf)}",
        shrunk(
            "float @f(float %x)",
            "%r = fneg nnan arcp float %x|ret float %r",
            "%r = fneg nnan ninf arcp float %x|ret float %r"));
  }

  @Test
  void aLimitOfTheFormatAndASignMaskMoveWithIt() {
    String bits = "%b = bitcast float %x to i32|%m = and i32 %b, 2147483647|";
    assertEquals(
        "[%b = bitcast half %x to i16, %m = and i16 %b, 32767, %a = bitcast i16 %m to half,"
            + " %r = fcmp ogt half %a, 0xH7BFF, ret i1 %r] => [%r = fcmp ogt half %x, 0xH7BFF,"
            + " ret i1 %r] {%x=-inf (ninf)}",
        shrunk(
            "i1 @f(float %x)",
            bits
                + "%a = bitcast i32 %m to float|%r = fcmp ogt float %a, 0x47EFFFFFE0000000|ret i1 %r",
            "%r = fcmp ogt float %x, 0x47EFFFFFE0000000|ret i1 %r"));
  }

  @Test
  void aFailureThatNeedsPoisonGainsNoSecondBug() {
    String test = "%r = fcmp oeq half %y, 0xH7C00|";
    String small =
        shrunk(
            "i1 @f(i1 %c, half %y)",
            "%t = fcmp oge half %y, 0xH7C00|%s = select i1 %c, i1 %t, i1 false|ret i1 %s",
            test + "%s = and i1 %c, %r|ret i1 %s");
    assertTrue(small.contains("oge half %y, 0xH7C00") && small.contains("%y=poison"), small);
  }

  @Test
  void anInputBecomesThePlainestThatFails() {
    Refinement claim =
        Folds.claim("i1 @f(double %x)", "%r = fcmp ogt double %x, 5.0\nret i1 %r", "ret i1 false");
    Inputs odd = Inputs.of(List.of(IrReader.constant("double 1.2345e67")));
    assertEquals(
        Map.of("%x", "8.0 (pnorm)"), PairShrinker.shrinkWitness(new Mismatch(claim, odd)).inputs());
  }

  @Test
  void theInputOfASubjectIsNarrowedToo() {
    IrFunction input =
        IrReader.function(
            """
            define double @f(double %a, float %b) "denormal-fp-math"="dynamic" {
              %w = fpext float %b to double
              %r = frem fast double %a, %w
              ret double %r
            }
            """);
    IrFunction small =
        InputShrinker.shrink(
            input,
            f ->
                f.instructions().stream()
                    .anyMatch(i -> i.opcode() == Opcode.FREM && i.has(Flag.NSZ)));
    assertEquals(
        "define half @f() {\nentry:\n  %v0 = frem nsz half 0xH0000, 0xH0000\n  ret half %v0\n}",
        IrPrinter.print(small).strip());
  }
}
