package dev.soundcheck.verify.internal.engine.z3;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigInteger;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Z3Test {
  private static Z3.Response check(String assertions) {
    try (Z3 z3 = new Z3()) {
      return z3.check("", assertions, 60_000, "test");
    }
  }

  @Test
  void readsBitVectorsIntegersAndBooleans() {
    assertEquals(
        Map.of(
            "v",
            BigInteger.valueOf(254),
            "n",
            BigInteger.valueOf(-3),
            "t",
            BigInteger.ONE,
            "f",
            BigInteger.ZERO),
        check(
                """
                (declare-const v (_ BitVec 8)) (declare-const n Int)
                (declare-const t Bool) (declare-const f Bool)
                (define-fun small () Bool (< (* n n) 10))
                (assert (and (= v #xfe) (= n (- 3)) t (not f) small))
                """)
            .values());
  }

  @Test
  void aDefinitionOfAnEarlierQueryBindsNoLaterOne() {
    try (Z3 z3 = new Z3()) {
      Function<String, Map<String, BigInteger>> model =
          text -> z3.check("", text, 60_000, "test").values();
      String sum = "(declare-const a Int) (define-fun b () Int (+ a %d)) (assert (= b 5))";
      assertEquals(Map.of("a", BigInteger.valueOf(4)), model.apply(sum.formatted(1)));
      assertEquals(Map.of("a", BigInteger.valueOf(3)), model.apply(sum.formatted(2)));
      assertEquals(
          Map.of("b", BigInteger.TEN), model.apply("(declare-const b Int) (assert (= b 10))"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(declare-const x Float32) (assert (fp.isInfinite x))",
        "(declare-const x Real) (assert (= (* 2 x) 1))",
        "(declare-const x (Array Int Int)) (assert (= (select x 0) 1))"
      })
  void aValueThatIsNotUnderstoodIsAFault(String assertions) {
    assertThrows(IllegalStateException.class, () -> check(assertions));
  }
}
