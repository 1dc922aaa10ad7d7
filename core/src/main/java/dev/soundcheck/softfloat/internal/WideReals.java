package dev.soundcheck.softfloat.internal;

import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.IntFunction;

/**
 * The elementary functions in a format far wider than the one that their results are rounded to, by
 * argument reduction and Taylor series. A result has lost at most {@link #GUARD_BITS} bits.
 */
final class WideReals {
  /** How many of a result's last bits may be wrong. */
  static final int GUARD_BITS = 48;

  /** Two to this power bounds the arguments at which any format's exp is finite and not zero. */
  private static final int EXP_LIMIT = 15;

  private final SoftFloat.Encoding wide;
  private final SoftFloat one;
  private final SoftFloat two;

  WideReals(SoftFloat.Encoding wide) {
    this.wide = wide;
    this.one = of(1);
    this.two = of(2);
  }

  SoftFloat of(long value) {
    return wide.nearest(BigInteger.valueOf(value));
  }

  SoftFloat exp(SoftFloat x) {
    if (x.isNaN()) {
      return x;
    }
    if (!isBelow(x, of(1 << EXP_LIMIT))) {
      return x.isNegative() ? wide.zero(false) : wide.infinity(false);
    }
    // The series is short near zero, and each squaring loses one bit.
    int halvings = x.isZero() ? 0 : Math.max(0, binade(x) + 8);
    SoftFloat small = x.scale(BigInteger.valueOf(-halvings));
    SoftFloat result = series(one, k -> small.divide(of(k)), false);
    for (int i = 0; i < halvings; i++) {
      result = result.multiply(result);
    }
    return result;
  }

  SoftFloat expm1(SoftFloat x) {
    return isBelow(x, one) ? series(x, k -> x.divide(of(k + 1)), false) : minus(exp(x), one);
  }

  SoftFloat log(SoftFloat x) {
    if (x.isZero() || x.isNegative() || !x.isFinite()) {
      return x.isZero() ? wide.infinity(true) : x.isNegative() ? wide.nan() : x;
    }
    // The fraction lies in [2/3, 4/3), so nothing cancels.
    int power = binade(x.multiply(of(3))) - 2;
    SoftFloat fraction = x.scale(BigInteger.valueOf(-power));
    SoftFloat log = twiceAtanh(minus(fraction, one).divide(fraction.add(one)));
    return power == 0 ? log : log.add(of(power).multiply(twiceAtanh(one.divide(of(3)))));
  }

  /** Multiplies by a logarithm, which is not computed where it changes nothing. */
  SoftFloat timesLog(SoftFloat x, int base) {
    return x.isZero() || !x.isFinite() ? x : x.multiply(log(of(base)));
  }

  SoftFloat overLog(SoftFloat x, int base) {
    return x.isZero() || !x.isFinite() ? x : x.divide(log(of(base)));
  }

  SoftFloat log1p(SoftFloat x) {
    return isBelow(x, half(one)) ? twiceAtanh(x.divide(two.add(x))) : log(one.add(x));
  }

  /** Returns the sine of {@code x + quarters * pi / 2}, for a positive {@code x}. */
  SoftFloat sin(SoftFloat x, int quarters) {
    if (!x.isFinite()) {
      return wide.nan();
    }
    // Enough of pi for the integer part of the quotient, and for what cancels in the remainder.
    SoftFloat.Encoding longer =
        new SoftFloat.Encoding(wide.exponentBits(), 2 * wide.precision() + Math.max(0, binade(x)));
    SoftFloat right = half(pi(longer));
    BigInteger turns = x.convert(longer).divide(right).toInteger(RoundingMode.HALF_EVEN);
    SoftFloat rest =
        longer.nearest(turns.negate()).fusedMultiplyAdd(right, x.convert(longer)).convert(wide);
    SoftFloat ratio = rest.multiply(rest).negate();
    int quadrant = turns.intValue() + quarters;
    int even = 1 - (quadrant & 1);
    SoftFloat result =
        series(
            even == 1 ? rest : one,
            k -> ratio.divide(of((2L * k + even) * (2L * k + even - 1))),
            false);
    return (quadrant & 2) == 0 ? result : result.negate();
  }

  /** Returns the arctangent of a positive {@code x}. */
  SoftFloat atan(SoftFloat x) {
    if (x.isNaN() || isBelow(one, x)) {
      return x.isNaN() ? x : minus(half(pi(wide)), atan(one.divide(x)));
    }
    if (!isBelow(x, one.divide(of(8)))) {
      return two.multiply(atan(x.divide(one.add(hypot1(x)))));
    }
    SoftFloat ratio = x.multiply(x).negate();
    // The arctangent is below its argument, however small, which decides a tie in rounding.
    SoftFloat shy = minus(one, one.scale(BigInteger.valueOf(2 - wide.precision())));
    return series(x, k -> ratio, true).multiply(shy);
  }

  /** Returns the error function of a positive {@code x}, by Abramowitz and Stegun's 7.1.6. */
  SoftFloat erf(SoftFloat x) {
    if (!isBelow(x, of(12))) {
      return one;
    }
    SoftFloat square = x.multiply(x);
    SoftFloat sum = series(x, k -> two.multiply(square).divide(of(2L * k + 1)), false);
    return two.multiply(sum).multiply(exp(square.negate())).divide(pi(wide).sqrt());
  }

  /** Returns the square root of {@code 1 + x * x}. */
  SoftFloat hypot1(SoftFloat x) {
    return x.fusedMultiplyAdd(x, one).sqrt();
  }

  /** Computes pi by Machin's formula, in fixed point. */
  static SoftFloat pi(SoftFloat.Encoding format) {
    int places = format.precision() + 32;
    BigInteger quarter = arccotangent(5, places).shiftLeft(2).subtract(arccotangent(239, places));
    return format.round(false, quarter, BigInteger.ONE, 2 - places);
  }

  private static BigInteger arccotangent(long n, int places) {
    BigInteger sum = BigInteger.ZERO;
    BigInteger power = BigInteger.ONE.shiftLeft(places).divide(BigInteger.valueOf(n));
    for (int k = 1; power.signum() != 0; k += 2) {
      sum = sum.add(power.divide(BigInteger.valueOf(k)));
      power = power.divide(BigInteger.valueOf(-n * n));
    }
    return sum;
  }

  static SoftFloat minus(SoftFloat x, SoftFloat y) {
    return x.add(y.negate());
  }

  static SoftFloat half(SoftFloat x) {
    return x.scale(BigInteger.ONE.negate());
  }

  /** Returns the k for which {@code |x| / 2^k} lies in [0.5, 1). */
  static int binade(SoftFloat x) {
    return x.significand().bitLength() + x.exponent();
  }

  private SoftFloat twiceAtanh(SoftFloat x) {
    SoftFloat ratio = x.multiply(x);
    return two.multiply(series(x, k -> ratio, true));
  }

  /**
   * Sums a series whose term k is term k - 1 times {@code ratio(k)}, until a term adds nothing.
   *
   * @param overOdd whether term k is added over 2k + 1
   */
  private SoftFloat series(SoftFloat first, IntFunction<SoftFloat> ratio, boolean overOdd) {
    SoftFloat sum = first;
    SoftFloat term = first;
    for (int k = 1; !term.isZero() && binade(term) > binade(sum) - wide.precision(); k++) {
      term = term.multiply(ratio.apply(k));
      sum = sum.add(overOdd ? term.divide(of(2L * k + 1)) : term);
    }
    return sum;
  }

  /** Compares magnitudes. A NaN is below nothing. */
  private static boolean isBelow(SoftFloat x, SoftFloat y) {
    return !x.isNaN() && x.withSign(false).compareWith(y.withSign(false)) < 0;
  }
}
