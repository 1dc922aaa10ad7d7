package dev.soundcheck.softfloat.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The soft float against Java's own arithmetic. */
class SoftFloatTest {
  private static final SoftFloat.Encoding FLOAT = new SoftFloat.Encoding(8, 24);
  private static final double[] EDGES = {
    0,
    0.5,
    1,
    1.5,
    2.5,
    3,
    0x1p52,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Double.MAX_VALUE,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    Float.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private final Random random = new Random(1);

  private double next() {
    double edge = EDGES[random.nextInt(EDGES.length)];
    double size =
        switch (random.nextInt(5)) {
          case 0 -> Double.longBitsToDouble(random.nextLong());
          case 1 -> Math.scalb(random.nextDouble(), random.nextInt(-60, 60));
          case 2 -> random.nextBoolean() ? Math.nextUp(edge) : Math.nextDown(edge);
          default -> edge;
        };
    return random.nextBoolean() ? size : -size;
  }

  @Test
  void doubleArithmeticIsJavas() {
    for (int i = 0; i < 5000; i++) {
      double a = next();
      double b = next();
      double c = random.nextInt(4) == 0 ? -(a * b) : next();
      int k = random.nextInt(-2200, 2200);
      SoftFloat x = SoftFloat.of(a);
      SoftFloat y = SoftFloat.of(b);
      String of = a + ", " + b + ", " + c + ", " + k;
      assertEquals(a + b, x.add(y).toDouble(), of);
      assertEquals(a * b, x.multiply(y).toDouble(), of);
      assertEquals(a / b, x.divide(y).toDouble(), of);
      assertEquals(a % b, x.remainder(y).toDouble(), of);
      assertEquals(Math.fma(a, b, c), x.fusedMultiplyAdd(y, SoftFloat.of(c)).toDouble(), of);
      assertEquals(Math.sqrt(a), x.sqrt().toDouble(), of);
      assertEquals(Math.scalb(a, k), x.scale(BigInteger.valueOf(k)).toDouble(), of);
      assertEquals(Math.floor(a), x.roundToIntegral(RoundingMode.FLOOR).toDouble(), of);
      assertEquals(Math.ceil(a), x.roundToIntegral(RoundingMode.CEILING).toDouble(), of);
      assertEquals(Math.rint(a), x.roundToIntegral(RoundingMode.HALF_EVEN).toDouble(), of);
      if (!x.isNaN() && !y.isNaN()) {
        assertEquals(a < b ? -1 : a > b ? 1 : 0, x.compareWith(y), of);
      }
    }
  }

  @Test
  void floatArithmeticAndConversionsAreJavas() {
    for (int i = 0; i < 5000; i++) {
      double wide = next();
      float a = (float) wide;
      float b = (float) next();
      long n = random.nextLong() >> random.nextInt(64);
      SoftFloat x = SoftFloat.of(wide).convert(FLOAT);
      SoftFloat y = SoftFloat.of(b).convert(FLOAT);
      String of = wide + ", " + b + ", " + n;
      assertEquals(a, x.toDouble(), of);
      assertEquals(a + b, x.add(y).toDouble(), of);
      assertEquals(a / b, x.divide(y).toDouble(), of);
      assertEquals(Math.fma(a, b, a), x.fusedMultiplyAdd(y, x).toDouble(), of);
      assertEquals((float) n, FLOAT.nearest(BigInteger.valueOf(n)).toDouble(), of);
      if (Double.isFinite(wide) && wide != 0) {
        assertEquals(0, new BigDecimal(wide).compareTo(SoftFloat.of(wide).exact()), of);
        assertEquals(x, FLOAT.nearest(new BigDecimal(wide)), of);
      }
    }
  }
}
