package dev.soundcheck.softfloat.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The math functions against fdlibm, which Java has as {@link StrictMath}, and known constants. */
class MathFunctionTest {
  private static final SoftFloat.Encoding FLOAT = new SoftFloat.Encoding(8, 24);
  private static final SoftFloat.Encoding QUAD = new SoftFloat.Encoding(15, 113);
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final List<Double> EDGES =
      List.of(0.0, 1.0, 0.5, 2.0, 3.0, INFINITY, Double.NaN, 0x1p-149, (double) Float.MAX_VALUE);

  /** A double within a few units rounds to the right float, but for one case in millions. */
  @ParameterizedTest
  @EnumSource(MathFunction.class)
  void roundsToTheFloatThatADoubleResultRoundsTo(MathFunction function) {
    List<Double> edges = new ArrayList<>(EDGES);
    EDGES.forEach(edge -> edges.add(-edge));
    for (double x : edges) {
      for (double y : function.isBinary() ? edges : List.of(x)) {
        compare(function, (float) x, (float) y);
      }
    }
    Random random = new Random(1);
    for (int i = 0; i < 60; i++) {
      compare(function, draw(random), draw(random));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "EXP,   1,   2.718281828459045235360287471352662497757247",
    "LOG,   2,   0.693147180559945309417232121458176568075500",
    "LOG,   10,  2.302585092994045684017991454684364207601101",
    "ACOS,  -1,  3.141592653589793238462643383279502884197169",
    "SIN,   1,   0.841470984807896506652502321630298999622563",
    "COS,   1,   0.540302305868139717400936607442976603732310",
    "EXP2,  0.5, 1.414213562373095048801688724209698078569672",
    "CBRT,  2,   1.259921049894873164767210607278228350570251",
    "ERF,   1,   0.842700792949714869341220635082609259296067"
  })
  void roundsKnownConstantsToEveryBitOfAQuad(MathFunction function, BigDecimal x, BigDecimal y) {
    assertEquals(QUAD.nearest(y), function.apply(QUAD.nearest(x), QUAD.nearest(x)));
  }

  @Test
  void reducesAHugeAngleExactly() {
    // The double that is nearest to a multiple of pi/2 (Kahan and McDonald).
    SoftFloat x = SoftFloat.of(Math.scalb(6381956970095103.0, 797));
    assertEquals(-4.687165924254628e-19, MathFunction.COS.apply(x, x).toDouble(), 1e-34);
  }

  @Test
  void breaksAnExactTieToEvenAndNoOther() {
    SoftFloat least = FLOAT.of(BigInteger.ONE);
    assertEquals(FLOAT.zero(false), MathFunction.EXP2.apply(of(-150), of(0)));
    assertEquals(of(4097f * 4097f), MathFunction.POW.apply(of(4097), of(2)));
    assertEquals(of(259f * 259f * 259f), MathFunction.powi(of(259), BigInteger.valueOf(3)));
    assertEquals(least, MathFunction.ATAN2.apply(least.multiply(of(3)), of(2)));
    SoftFloat tiny = SoftFloat.of(3 * Double.MIN_VALUE);
    assertEquals(Double.MIN_VALUE, MathFunction.ATAN2.apply(tiny, SoftFloat.of(2)).toDouble());
  }

  @Test
  void aHugeOddExponentKeepsTheSign() {
    assertTrue(MathFunction.powi(of(-1), BigInteger.valueOf(Integer.MAX_VALUE)).isNegative());
  }

  private static float draw(Random random) {
    return random.nextInt(3) == 0
        ? Float.intBitsToFloat(random.nextInt())
        : (float) Math.scalb(random.nextGaussian(), random.nextInt(8) - 3);
  }

  private static void compare(MathFunction function, float x, float y) {
    assertEquals(
        (float) expected(function, x, y),
        (float) function.apply(of(x), of(y)).toDouble(),
        function + " of " + x + ", " + y);
  }

  private static SoftFloat of(float value) {
    return SoftFloat.of(value).convert(FLOAT);
  }

  private static double expected(MathFunction function, double x, double y) {
    double size = Math.abs(x);
    return switch (function) {
      case SIN -> StrictMath.sin(x);
      case COS -> StrictMath.cos(x);
      case TAN -> StrictMath.tan(x);
      case ASIN -> StrictMath.asin(x);
      case ACOS -> StrictMath.acos(x);
      case ATAN -> StrictMath.atan(x);
      case ATAN2 -> StrictMath.atan2(x, y);
      case SINH -> StrictMath.sinh(x);
      case COSH -> StrictMath.cosh(x);
      case TANH -> StrictMath.tanh(x);
      case ASINH ->
          size < 1e-5 ? x : Math.copySign(StrictMath.log(size + StrictMath.hypot(1, size)), x);
      case ACOSH -> x < 1 ? Double.NaN : StrictMath.log(x + Math.sqrt(x * x - 1));
      case ATANH -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2;
      case EXP -> StrictMath.exp(x);
      case EXP2 -> StrictMath.pow(2, x);
      case EXP10 -> StrictMath.pow(10, x);
      case EXPM1 -> StrictMath.expm1(x);
      case LOG -> StrictMath.log(x);
      case LOG2 -> StrictMath.log(x) / StrictMath.log(2);
      case LOG10 -> StrictMath.log10(x);
      case LOG1P -> StrictMath.log1p(x);
      case CBRT -> StrictMath.cbrt(x);
      case ERF -> Math.copySign(size > 5 ? 1 : erf(size), x);
      // Unlike Java, C makes these powers 1.
      case POW -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
      case LOGB -> x == 0 ? -INFINITY : Double.isFinite(x) ? Math.getExponent(x) : size;
      case FDIM -> x <= y ? 0 : x - y;
      case REMAINDER -> StrictMath.IEEEremainder(x, y);
      case NEXTAFTER -> Math.nextAfter((float) x, y);
    };
  }

  /** Integrates the normal density by Simpson's rule. */
  private static double erf(double x) {
    int steps = 2000;
    double sum = 0;
    for (int i = 0; i <= steps; i++) {
      double t = x * i / steps;
      sum += (i == 0 || i == steps ? 1 : 2 + 2 * (i % 2)) * StrictMath.exp(-t * t);
    }
    return sum * x / steps / 3 * 2 / Math.sqrt(Math.PI);
  }
}
