package dev.soundcheck.verify.internal.engine.algebra;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.verify.internal.term.Bits;
import java.math.BigInteger;

/** The integers from {@code least} to {@code greatest}, both included. */
record Interval(BigInteger least, BigInteger greatest) {
  static final Interval BIT = new Interval(ZERO, ONE);

  static Interval of(BigInteger only) {
    return new Interval(only, only);
  }

  /** Returns the numbers that {@code width} bits can stand for. */
  static Interval ofWidth(int width, boolean signed) {
    BigInteger greatest = Bits.mask(signed ? width - 1 : width);
    return new Interval(signed ? greatest.not() : ZERO, greatest);
  }

  /** Divides by a positive number, rounding down. */
  static BigInteger floor(BigInteger dividend, BigInteger divisor) {
    BigInteger[] parts = dividend.divideAndRemainder(divisor);
    return parts[1].signum() < 0 ? parts[0].subtract(ONE) : parts[0];
  }

  /** Returns one less than the count of members, which is negative if there are none. */
  BigInteger span() {
    return greatest.subtract(least);
  }

  boolean isSingle() {
    return least.equals(greatest);
  }

  boolean hasZero() {
    return least.signum() <= 0 && greatest.signum() >= 0;
  }

  boolean isWithin(Interval other) {
    return least.compareTo(other.least) >= 0 && greatest.compareTo(other.greatest) <= 0;
  }

  BigInteger magnitude() {
    return least.abs().max(greatest.abs());
  }

  Interval plus(Interval other) {
    return new Interval(least.add(other.least), greatest.add(other.greatest));
  }

  Interval negated() {
    return new Interval(greatest.negate(), least.negate());
  }

  Interval times(BigInteger factor) {
    BigInteger one = least.multiply(factor);
    BigInteger other = greatest.multiply(factor);
    return new Interval(one.min(other), one.max(other));
  }

  Interval times(Interval other) {
    return times(other.least).hull(times(other.greatest));
  }

  /** Divides by a positive number, rounding down. */
  Interval over(BigInteger divisor) {
    return new Interval(floor(least, divisor), floor(greatest, divisor));
  }

  Interval hull(Interval other) {
    return new Interval(least.min(other.least), greatest.max(other.greatest));
  }

  Interval intersection(Interval other) {
    return new Interval(least.max(other.least), greatest.min(other.greatest));
  }
}
