package dev.soundcheck.softfloat.internal;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * A float of any IEEE 754 binary format. Each operation computes its result exactly, with unbounded
 * integers, and rounds it once, to nearest with ties to even. A NaN result is the positive quiet
 * NaN with no payload.
 *
 * @param bits the sign, the exponent field and the fraction
 */
public record SoftFloat(Encoding format, BigInteger bits) {
  /**
   * A format.
   *
   * @param precision the bits of the significand, counting the hidden one
   */
  public record Encoding(int exponentBits, int precision) {
    /** Java's {@code double}. */
    public static final Encoding DOUBLE = new Encoding(11, 53);

    public int width() {
      return exponentBits + precision;
    }

    public int fractionBits() {
      return precision - 1;
    }

    /** Returns the exponent of the greatest finite value. */
    public int maxExponent() {
      return (1 << (exponentBits - 1)) - 1;
    }

    /** Returns the exponent of the least subnormal. */
    public int leastExponent() {
      return 1 - maxExponent() - fractionBits();
    }

    public SoftFloat of(BigInteger bits) {
      return new SoftFloat(this, bits);
    }

    public SoftFloat zero(boolean negative) {
      return of(ZERO).withSign(negative);
    }

    public SoftFloat infinity(boolean negative) {
      return of(ONE.shiftLeft(exponentBits).subtract(ONE).shiftLeft(fractionBits()))
          .withSign(negative);
    }

    public SoftFloat nan() {
      return infinity(false).quieted();
    }

    /** Returns the float nearest to an integer. */
    public SoftFloat nearest(BigInteger value) {
      return round(value.signum() < 0, value.abs(), ONE, 0);
    }

    /** Returns the float nearest to a decimal number. */
    public SoftFloat nearest(BigDecimal value) {
      BigInteger power = BigInteger.TEN.pow(Math.abs(value.scale()));
      BigInteger digits = value.unscaledValue().abs();
      return value.scale() > 0
          ? round(value.signum() < 0, digits, power, 0)
          : round(value.signum() < 0, digits.multiply(power), ONE, 0);
    }

    /** Rounds {@code numerator / denominator * 2^exponent}. All rounding is done here. */
    public SoftFloat round(
        boolean negative, BigInteger numerator, BigInteger denominator, int exponent) {
      if (numerator.signum() == 0) {
        return zero(negative);
      }
      int log = numerator.bitLength() - denominator.bitLength();
      if (shifted(numerator, -log).compareTo(shifted(denominator, log)) < 0) {
        log--;
      }
      int ulp = Math.max(log + exponent - fractionBits(), leastExponent());
      BigInteger divisor = shifted(denominator, ulp - exponent);
      BigInteger[] parts = shifted(numerator, exponent - ulp).divideAndRemainder(divisor);
      int againstHalf = parts[1].shiftLeft(1).compareTo(divisor);
      boolean up = againstHalf > 0 || (againstHalf == 0 && parts[0].testBit(0));
      // The hidden bit, and any carry, add to the exponent field.
      BigInteger magnitude =
          BigInteger.valueOf(ulp - leastExponent())
              .shiftLeft(fractionBits())
              .add(parts[0])
              .add(up ? ONE : ZERO);
      return of(magnitude.min(infinity(false).bits)).withSign(negative);
    }

    private static BigInteger shifted(BigInteger value, int leftIfPositive) {
      return value.shiftLeft(Math.max(0, leftIfPositive));
    }
  }

  /** Returns a Java {@code double}, bit for bit. */
  public static SoftFloat of(double value) {
    return Encoding.DOUBLE.of(
        new BigInteger(Long.toUnsignedString(Double.doubleToRawLongBits(value))));
  }

  /** Returns the nearest Java {@code double}. */
  public double toDouble() {
    return Double.longBitsToDouble(convert(Encoding.DOUBLE).bits.longValue());
  }

  /** Returns whether the sign bit is set, also in a zero or a NaN. */
  public boolean isNegative() {
    return bits.testBit(format.width() - 1);
  }

  public boolean isNaN() {
    return !isFinite() && fraction().signum() != 0;
  }

  public boolean isSignaling() {
    return isNaN() && !equals(quieted());
  }

  public boolean isInfinite() {
    return !isFinite() && fraction().signum() == 0;
  }

  public boolean isFinite() {
    return field() <= 2 * format.maxExponent();
  }

  public boolean isZero() {
    return field() == 0 && fraction().signum() == 0;
  }

  public boolean isSubnormal() {
    return field() == 0 && fraction().signum() != 0;
  }

  public FloatClass floatClass() {
    if (isNaN()) {
      return isSignaling() ? FloatClass.SNAN : FloatClass.QNAN;
    } else if (isInfinite()) {
      return isNegative() ? FloatClass.NINF : FloatClass.PINF;
    } else if (isZero()) {
      return isNegative() ? FloatClass.NZERO : FloatClass.PZERO;
    } else if (isSubnormal()) {
      return isNegative() ? FloatClass.NSUB : FloatClass.PSUB;
    }
    return isNegative() ? FloatClass.NNORM : FloatClass.PNORM;
  }

  public SoftFloat withSign(boolean negative) {
    return negative == isNegative() ? this : negate();
  }

  public SoftFloat negate() {
    return format.of(bits.flipBit(format.width() - 1));
  }

  /** Returns this NaN with its quiet bit set. */
  public SoftFloat quieted() {
    return format.of(bits.setBit(format.fractionBits() - 1));
  }

  /** Returns this NaN in another format, with the top of its payload. That may leave infinity. */
  public SoftFloat payloadIn(Encoding other) {
    BigInteger payload = fraction().shiftLeft(other.precision - format.precision);
    return other.of(other.infinity(isNegative()).bits.or(payload));
  }

  /** A finite value is {@code significand() * 2^exponent()}, apart from its sign. */
  public BigInteger significand() {
    return field() == 0 ? fraction() : fraction().setBit(format.fractionBits());
  }

  public int exponent() {
    return Math.max(field(), 1) - 1 + format.leastExponent();
  }

  /** Returns a finite value exactly. */
  public BigDecimal exact() {
    BigInteger digits = signed().shiftLeft(Math.max(0, exponent()));
    int places = Math.max(0, -exponent());
    return new BigDecimal(digits.multiply(BigInteger.valueOf(5).pow(places)), places);
  }

  /** Compares numbers, neither of which is NaN. The two zeros are equal. */
  public int compareWith(SoftFloat other) {
    return ordinal().compareTo(other.ordinal());
  }

  public SoftFloat add(SoftFloat other) {
    return fusedMultiplyAdd(format.nearest(ONE), other);
  }

  public SoftFloat multiply(SoftFloat other) {
    return fusedMultiplyAdd(other, format.zero(true));
  }

  /** Returns {@code this * factor + addend}. */
  public SoftFloat fusedMultiplyAdd(SoftFloat factor, SoftFloat addend) {
    boolean negative = isNegative() != factor.isNegative();
    if (isNaN() || factor.isNaN() || addend.isNaN()) {
      return format.nan();
    }
    if (isInfinite() || factor.isInfinite()) {
      boolean cancels = addend.isInfinite() && addend.isNegative() != negative;
      return isZero() || factor.isZero() || cancels ? format.nan() : format.infinity(negative);
    }
    if (addend.isInfinite()) {
      return addend;
    }
    int scale = exponent() + factor.exponent();
    int least = addend.isZero() ? scale : Math.min(scale, addend.exponent());
    BigInteger sum =
        signed()
            .multiply(factor.signed())
            .shiftLeft(scale - least)
            .add(addend.signed().shiftLeft(addend.exponent() - least));
    return sum.signum() == 0
        ? format.zero(negative && addend.isNegative())
        : format.round(sum.signum() < 0, sum.abs(), ONE, least);
  }

  public SoftFloat divide(SoftFloat divisor) {
    boolean negative = isNegative() != divisor.isNegative();
    if (isNaN()
        || divisor.isNaN()
        || (isZero() && divisor.isZero())
        || (isInfinite() && divisor.isInfinite())) {
      return format.nan();
    }
    if (isInfinite() || divisor.isZero()) {
      return format.infinity(negative);
    }
    return divisor.isInfinite()
        ? format.zero(negative)
        : format.round(
            negative, significand(), divisor.significand(), exponent() - divisor.exponent());
  }

  /** Returns C's {@code fmod}, which has the sign of the dividend. */
  public SoftFloat remainder(SoftFloat divisor) {
    if (!isFinite() || divisor.isNaN() || divisor.isZero()) {
      return format.nan();
    }
    if (divisor.isInfinite()) {
      return this;
    }
    int least = Math.min(exponent(), divisor.exponent());
    BigInteger rest =
        significand()
            .shiftLeft(exponent() - least)
            .mod(divisor.significand().shiftLeft(divisor.exponent() - least));
    return format.round(isNegative(), rest, ONE, least);
  }

  public SoftFloat sqrt() {
    if (isNaN() || (isNegative() && !isZero())) {
      return format.nan();
    }
    if (isZero() || isInfinite()) {
      return this;
    }
    int padding = 2 * format.precision + 4 + (exponent() & 1);
    BigInteger[] root = significand().shiftLeft(padding).sqrtAndRemainder();
    // The root has bits to spare, so a set bit below them stands for any remainder.
    BigInteger sticky = root[0].shiftLeft(1).add(BigInteger.valueOf(root[1].signum()));
    return format.round(false, sticky, ONE, (exponent() - padding) / 2 - 1);
  }

  /** Returns this times two to the power of {@code exponent}. */
  public SoftFloat scale(BigInteger exponent) {
    // Past this distance every finite value overflows, or underflows to zero.
    BigInteger limit = BigInteger.valueOf(4L * (format.maxExponent() + format.precision));
    int by = exponent.min(limit).max(limit.negate()).intValue();
    return isFinite()
        ? format.round(isNegative(), significand(), ONE, exponent() + by)
        : convert(format);
  }

  public SoftFloat convert(Encoding other) {
    if (!isFinite()) {
      return isNaN() ? other.nan() : other.infinity(isNegative());
    }
    return other.round(isNegative(), significand(), ONE, exponent());
  }

  /** Rounds to an integer of this format. A zero result keeps the sign. */
  public SoftFloat roundToIntegral(RoundingMode mode) {
    return isFinite() ? format.nearest(toInteger(mode)).withSign(isNegative()) : convert(format);
  }

  /** Rounds a finite value to an integer. */
  public BigInteger toInteger(RoundingMode mode) {
    // All values far below a half round alike.
    int places = Math.min(-exponent(), format.precision + 2);
    return places <= 0
        ? signed().shiftLeft(-places)
        : new BigDecimal(signed())
            .divide(new BigDecimal(ONE.shiftLeft(places)), 0, mode)
            .toBigInteger();
  }

  private BigInteger signed() {
    return isNegative() ? significand().negate() : significand();
  }

  private BigInteger ordinal() {
    return isNegative() ? negate().bits.negate() : bits;
  }

  private int field() {
    return bits.shiftRight(format.fractionBits()).intValue() & ((1 << format.exponentBits) - 1);
  }

  private BigInteger fraction() {
    return bits.and(ONE.shiftLeft(format.fractionBits()).subtract(ONE));
  }
}
