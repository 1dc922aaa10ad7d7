package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.claim.refinement.product.ProductProver;
import dev.soundcheck.verify.internal.engine.Solver;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class FloatLoopsTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(1)).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  /** A loop that carries %sum to %next, about %n times. */
  private static String loop(String before, String start, String body) {
    return "entry:|"
        + before
        + "|br label %loop|loop:|%i = phi i32 [0, %entry], [%j, %loop]|%sum = phi float ["
        + start
        + ", %entry], [%next, %loop]|"
        + body
        + "|%j = add i32 %i, 1|%more = icmp ult i32 %j, %n|br i1 %more, label %loop, label %exit"
        + "|exit:|ret float %next";
  }

  private static Refinement claim(String source, String target) {
    return RefinementTest.pair("float @f(float %x, i32 %n)", source, target);
  }

  /** With {@code undef}, %x may be undef. */
  private static boolean inductionProves(String source, String target, boolean undef) {
    Refinement claim = claim(source, target);
    return new ProductProver(claim.source(), claim.target(), true, undef ? Set.of(0) : Set.of())
        .prove(Solver.of(VERIFIER));
  }

  @Test
  void aCommutedAndRenamedAccumulationIsProved() {
    String source = loop("", "0.0", "%v = sitofp i32 %i to float|%next = fadd float %sum, %v");
    String target = source.replace("%sum, %v", "%v, %sum").replace("%sum", "%total");
    assertEquals(Verdict.PROVED, VERIFIER.check(claim(source, target)).verdict());
  }

  @Test
  void aHoistedProductIsProved() {
    String product = "%m = fmul float %x, %x|";
    String add = "%next = fadd float %sum, %m";
    assertTrue(inductionProves(loop("", "0.0", product + add), loop(product, "0.0", add), false));
  }

  @Test
  void aNaNThatTheSourceChoosesOnceIsNotChosenInEachIteration() {
    String nan = "%m = fdiv float 0.0, 0.0|";
    String show =
        "%b = bitcast float %m to i32|%s = lshr i32 %b, 24|%t = trunc i32 %s to i8"
            + "|call void @use(i8 %t)|%next = fneg float %sum";
    String once = loop(nan, "0.0", show);
    String often = loop("", "0.0", nan + show);
    assertTrue(inductionProves(often, once, false));
    assertFalse(inductionProves(once, often, false));
  }

  @Test
  void aChoiceThatFollowsUndefIsMadeAtEachUse() {
    String fixed = loop("", "0.0", "%next = fadd float 0x7FF8000000000000, 1.0");
    String varying =
        loop(
            "",
            "0.0",
            "%k = fcmp false float %x, 0.0|%o = select i1 %k, float 2.0, float 1.0"
                + "|%next = fadd float 0x7FF8000000000000, %o");
    assertFalse(inductionProves(fixed, varying, true));
    String source = loop("", "%x", "%next = fadd float %sum, 1.0");
    assertTrue(inductionProves(source, loop("", "%x", "%next = fsub float %sum, -1.0"), true));
  }

  @Test
  void sharedStateMustBeEqualOnEntryAndAfterEachIteration() {
    String add = "%next = fadd float %sum, %x";
    String late =
        "%late = icmp eq i32 %i, 500|%y = select i1 %late, float 0.0, float %x"
            + "|%next = fadd float %sum, %y";
    String source = loop("", "0.0", add);
    for (String target : List.of(loop("", "-0.0", add), loop("", "0.0", late))) {
      assertFalse(inductionProves(source, target, false));
      assertEquals(Verdict.REFUTED, VERIFIER.check(claim(source, target)).verdict());
    }
  }
}
