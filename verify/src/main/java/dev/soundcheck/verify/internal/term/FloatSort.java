package dev.soundcheck.verify.internal.term;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * An IEEE 754 binary format, as SMT-LIB's {@code (_ FloatingPoint eb sb)}. A float is a sign bit
 * above a <em>magnitude</em>: the exponent field and the fraction. Magnitudes that are not NaN
 * compare as unsigned numbers do, and every NaN's is above infinity's.
 *
 * @param precision the bits of the significand, counting the hidden one
 */
public record FloatSort(int exponentBits, int precision) {
  /** Returns the format of a floating-point operator's result, which must be a magnitude. */
  public static FloatSort ofResult(Term term) {
    return ofResult(term.op(), term.width(), term.low());
  }

  static FloatSort ofResult(Op op, int width, int low) {
    return ofMagnitude(low & 15, op == Op.FMA ? width - 1 : width);
  }

  /** Returns the format of a floating-point operator's first operand, which must be a magnitude. */
  public static FloatSort ofOperand(Term term) {
    return ofOperand(term.op(), term.operand(0).width(), term.low());
  }

  static FloatSort ofOperand(Op op, int from, int low) {
    return ofMagnitude(low >> 4 & 15, op == Op.FMA ? from - 1 : from);
  }

  private static FloatSort ofMagnitude(int exponentBits, int width) {
    return new FloatSort(exponentBits, width - exponentBits + 1);
  }

  /** Returns the {@link Term#low()} of an operator from this format to {@code result}. */
  int to(FloatSort result) {
    return exponentBits << 4 | result.exponentBits;
  }

  /** Returns the bits of a whole float, with its sign. */
  public int width() {
    return exponentBits + precision;
  }

  public int fractionBits() {
    return precision - 1;
  }

  /** Returns the exponent field of 1.0, which is also the greatest exponent of a finite value. */
  public int bias() {
    return (1 << (exponentBits - 1)) - 1;
  }

  public BigInteger infinity() {
    return Bits.mask(exponentBits).shiftLeft(fractionBits());
  }

  /** Returns the magnitude of the quiet NaN with no payload. */
  public BigInteger quietNaN() {
    return infinity().setBit(fractionBits() - 1);
  }

  /** Returns the magnitude of 2^k: infinity's if that is too large, and zero if too small. */
  public BigInteger power(int k) {
    int field = k + bias();
    return field > 0
        ? BigInteger.valueOf(field).shiftLeft(fractionBits()).min(infinity())
        : ONE.shiftLeft(fractionBits() - 1 + field);
  }

  /** Returns whether every value of {@code other} is one of this format. */
  public boolean includes(FloatSort other) {
    return exponentBits >= other.exponentBits && precision >= other.precision;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FloatSort that
        && exponentBits == that.exponentBits
        && precision == that.precision;
  }

  @Override
  public int hashCode() {
    return 16 * precision + exponentBits;
  }
}
