package dev.soundcheck.verify.internal.engine.z3;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.z3.Native;
import org.junit.jupiter.api.Test;

class MemoryLimitTest {
  private static String product(int width) {
    String sort = " (_ BitVec " + width + "))";
    return "(declare-const x"
        + sort
        + "(declare-const y"
        + sort
        + "(assert (distinct (bvurem (bvmul x y) (bvor x y)) (bvadd x y)))";
  }

  @Test
  void aQueryThatRunsOutLeavesTheMemoryToTheNext() {
    try (Z3 z3 = new Z3()) {
      assertEquals(Z3.Status.SAT, z3.check("QF_BV", product(4), 60_000, "first").status());
      long before = MemoryLimit.used();
      Native.globalParamSet(MemoryLimit.WATERMARK, String.valueOf(before + 40));
      assertEquals(
          "max. memory exceeded", z3.check("QF_BV", product(2048), 60_000, "hog").reason());
      assertTrue(
          MemoryLimit.used() <= before + 1, MemoryLimit.used() + " MiB are held, after " + before);
      assertEquals(Z3.Status.SAT, z3.check("QF_BV", product(4), 60_000, "next").status());
    } finally {
      Native.globalParamSet(MemoryLimit.WATERMARK, "0"); // The next context sets the limits afresh.
    }
  }
}
