package dev.soundcheck.suites.internal.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import org.junit.jupiter.api.Test;

class OlderSemanticsTest {
  private static final String HOLE =
      "%r = shufflevector <2 x i4> %x, <2 x i4> %x, <2 x i32> <i32 0, i32 poison>";

  private static final String END_LANES =
      "%r = shufflevector <4 x i4> %b, <4 x i4> %b, <2 x i32> <i32 0, i32 3>";

  private static boolean isExcused(String source, String target, int major) {
    try (Verifier verifier = new Verifier()) {
      Refinement pair = new Refinement(function(source), function(target));
      assertEquals(Verdict.REFUTED, verifier.check(pair).verdict());
      return OlderSemantics.excuse(pair, new Dialect(major), verifier).isPresent();
    }
  }

  private static IrFunction function(String body) {
    return IrReader.function(
        "define <2 x i4> @f(<2 x i4> noundef %x) {\n" + body + "\nret <2 x i4> %r\n}");
  }

  @Test
  void aHoleInAMaskWasUndefBeforeSeventeen() {
    String undefLane = "%r = insertelement <2 x i4> %x, i4 undef, i32 1";
    assertTrue(isExcused(undefLane, HOLE, 16));
    assertFalse(isExcused(undefLane, HOLE, 17));
    assertFalse(isExcused("%r = insertelement <2 x i4> %x, i4 3, i32 1", HOLE, 16));
  }

  @Test
  void aNaNHadAnyPayloadBeforeEighteen() {
    String source = "%n = fdiv half 0.0, 0.0\n" + endLanes("%n");
    assertTrue(isExcused(source, endLanes("0xH7E01"), 17));
    assertFalse(isExcused(source, endLanes("0xH7E01"), 18));
    assertFalse(isExcused("%n = fdiv half 0.0, 1.0\n" + endLanes("%n"), endLanes("0xH7E01"), 17));
  }

  private static String endLanes(String half) {
    return "%b = bitcast half " + half + " to <4 x i4>\n" + END_LANES;
  }

  @Test
  void minnumGaveEitherZeroBeforeTwentyOne() {
    String minnum = "%m = call half @llvm.minnum.f16(half 0.0, half -0.0)\n" + endLanes("%m");
    assertTrue(isExcused(minnum, endLanes("0.0"), 20));
    assertFalse(isExcused(minnum, endLanes("0.0"), 21));
    assertFalse(isExcused(minnum, endLanes("2.0"), 20));
  }

  @Test
  void aZeroCountOfZeroWasUndefBeforeFourteen() {
    String source =
        """
        %c = call <2 x i4> @llvm.cttz.v2i4(<2 x i4> %x, i1 false)
        %z = icmp eq <2 x i4> %x, zeroinitializer
        %r = select <2 x i1> %z, <2 x i4> undef, <2 x i4> %c""";
    String target = "%r = call <2 x i4> @llvm.cttz.v2i4(<2 x i4> %x, i1 true)";
    assertTrue(isExcused(source, target, 13));
    assertFalse(isExcused(source, target, 14));
  }
}
