package dev.soundcheck.softfloat.internal;

import static dev.soundcheck.softfloat.internal.WideReals.half;
import static dev.soundcheck.softfloat.internal.WideReals.minus;

import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * The functions of C's math library that have no operator in the solver, correctly rounded. Each
 * has the name of its {@code double} form.
 */
public enum MathFunction {
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  ATAN2,
  SINH,
  COSH,
  TANH,
  ASINH,
  ACOSH,
  ATANH,
  EXP,
  EXP2,
  EXP10,
  EXPM1,
  LOG,
  LOG2,
  LOG10,
  LOG1P,
  CBRT,
  ERF,
  POW,
  LOGB,
  FDIM,
  REMAINDER,
  NEXTAFTER;

  /** Enough for the square of any value of any format, and for exp at its limit. */
  private static final int WIDE_EXPONENT_BITS = 18;

  /** Returns whether the function has two arguments. */
  public boolean isBinary() {
    return switch (this) {
      case ATAN2, POW, FDIM, REMAINDER, NEXTAFTER -> true;
      default -> false;
    };
  }

  /** Returns whether negating the first argument negates the result. */
  public boolean isOdd() {
    return switch (this) {
      case SIN, TAN, ASIN, ATAN, ATAN2, SINH, TANH, ASINH, ATANH, CBRT, ERF, REMAINDER -> true;
      default -> false;
    };
  }

  /** Returns whether the argument's sign has no effect. */
  public boolean isEven() {
    return this == COS || this == COSH || this == LOGB;
  }

  /** Returns whether C's Annex F fixes every result, so that all libraries agree. */
  public boolean isExact() {
    return this == LOGB || this == FDIM || this == REMAINDER || this == NEXTAFTER;
  }

  /**
   * Returns the result in the format of {@code x}.
   *
   * @param y is ignored by a function of one argument. For {@code pow} it may have another format.
   */
  public SoftFloat apply(SoftFloat x, SoftFloat y) {
    SoftFloat.Encoding format = x.format();
    if (this != POW && (x.isNaN() || (isBinary() && y.isNaN()))) {
      return format.nan();
    }
    if ((isOdd() || isEven()) && x.isNegative()) {
      SoftFloat mirrored = apply(x.negate(), y);
      return isOdd() && !mirrored.isNaN() ? mirrored.negate() : mirrored;
    }
    // The hardest cases to round lie about twice the precision from a tie (Lefevre and Muller).
    int trusted = 3 * format.precision() + 64;
    SoftFloat result =
        approximate(
            x, y, new SoftFloat.Encoding(WIDE_EXPONENT_BITS, trusted + WideReals.GUARD_BITS));
    // Dropping the untrusted bits first restores an exact tie. An angle is never one.
    return (this == ATAN2
            ? result
            : result.convert(new SoftFloat.Encoding(WIDE_EXPONENT_BITS, trusted)))
        .convert(format);
  }

  private SoftFloat approximate(SoftFloat first, SoftFloat second, SoftFloat.Encoding wide) {
    WideReals reals = new WideReals(wide);
    SoftFloat x = first.convert(wide);
    SoftFloat y = second.convert(wide);
    SoftFloat one = reals.of(1);
    SoftFloat two = reals.of(2);
    return switch (this) {
      case SIN -> reals.sin(x, 0);
      case COS -> reals.sin(x, 1);
      case TAN -> reals.sin(x, 0).divide(reals.sin(x, 1));
      case ASIN -> reals.atan(x.divide(minus(one, x).multiply(one.add(x)).sqrt()));
      case ACOS -> two.multiply(reals.atan(minus(one, x).divide(one.add(x)).sqrt()));
      case ATAN -> reals.atan(x);
      case ATAN2 -> {
        boolean infinities = x.isInfinite() && y.isInfinite();
        SoftFloat angle =
            reals.atan(infinities ? one : x.isZero() ? x : x.divide(y.withSign(false)));
        yield y.isNegative() ? minus(WideReals.pi(wide), angle) : angle;
      }
      case SINH -> half(minus(reals.expm1(x), reals.expm1(x.negate())));
      case COSH -> half(reals.exp(x).add(reals.exp(x.negate())));
      case TANH -> {
        SoftFloat drop = reals.expm1(two.multiply(x).negate());
        yield drop.negate().divide(drop.add(two));
      }
      case ASINH ->
          x.isInfinite() ? x : reals.log1p(x.add(x.multiply(x).divide(one.add(reals.hypot1(x)))));
      case ACOSH ->
          x.isNegative() ? wide.nan() : reals.log(x.add(minus(x.multiply(x), one).sqrt()));
      case ATANH -> half(reals.log1p(two.multiply(x).divide(minus(one, x))));
      case EXP -> reals.exp(x);
      case EXP2 -> reals.exp(reals.timesLog(x, 2));
      case EXP10 -> reals.exp(reals.timesLog(x, 10));
      case EXPM1 -> reals.expm1(x);
      case LOG -> reals.log(x);
      case LOG2 -> reals.overLog(reals.log(x), 2);
      case LOG10 -> reals.overLog(reals.log(x), 10);
      case LOG1P -> reals.log1p(x);
      case CBRT -> reals.exp(reals.log(x).divide(reals.of(3)));
      case ERF -> reals.erf(x);
      case POW -> pow(reals, x, y);
      case LOGB -> x.isZero() || x.isInfinite() ? reals.log(x) : reals.of(WideReals.binade(x) - 1);
      case FDIM -> x.compareWith(y) > 0 ? minus(first, second) : wide.zero(false);
      case REMAINDER -> remainder(x, y.withSign(false));
      case NEXTAFTER -> nextAfter(first, second);
    };
  }

  private static SoftFloat pow(WideReals reals, SoftFloat x, SoftFloat y) {
    SoftFloat one = reals.of(1);
    if (y.isZero() || x.equals(one)) {
      return one;
    }
    if (x.isNaN() || y.isNaN() || (x.isNegative() && x.isFinite() && !x.isZero() && !isWhole(y))) {
      return x.format().nan();
    }
    SoftFloat size = x.withSign(false);
    SoftFloat result = size.equals(one) ? one : reals.exp(y.multiply(reals.log(size)));
    return result.withSign(x.isNegative() && isWhole(y) && !isWhole(half(y)));
  }

  private static boolean isWhole(SoftFloat x) {
    return x.roundToIntegral(RoundingMode.DOWN).equals(x);
  }

  /** IEEE 754's remainder of positive floats, whose quotient is rounded to nearest even. */
  private static SoftFloat remainder(SoftFloat x, SoftFloat y) {
    SoftFloat rest = x.remainder(y.add(y));
    if (rest.isNaN() || rest.compareWith(half(y)) <= 0) {
      return rest;
    }
    rest = minus(rest, y);
    return rest.compareWith(half(y)) < 0 ? rest : minus(rest, y);
  }

  private static SoftFloat nextAfter(SoftFloat x, SoftFloat toward) {
    int order = x.compareWith(toward);
    if (order == 0 || x.isZero()) {
      return order == 0 ? toward : x.format().of(BigInteger.ONE).withSign(toward.isNegative());
    }
    return x.format().of(x.bits().add(BigInteger.valueOf((order < 0) == x.isNegative() ? -1 : 1)));
  }

  /**
   * Returns {@code x} to the power of an integer, which is one of the results of {@code llvm.powi}.
   */
  public static SoftFloat powi(SoftFloat x, BigInteger n) {
    return POW.apply(x, new SoftFloat.Encoding(15, Math.max(2, n.bitLength())).nearest(n));
  }
}
