package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.function.BinaryOperator;

/** The unbounded integers from {@code min} to {@code max} inclusive; none if they are reversed. */
record Span(BigInteger min, BigInteger max) {
  /** Returns what {@code width} bits can hold. */
  static Span all(int width, boolean signed) {
    if (width < Long.SIZE) {
      long least = signed ? -1L << (width - 1) : 0;
      return new Span(BigInteger.valueOf(least), BigInteger.valueOf(least + ~(-1L << width)));
    }
    BigInteger min = signed ? ONE.shiftLeft(width - 1).negate() : BigInteger.ZERO;
    return new Span(min, min.add(ONE.shiftLeft(width)).subtract(ONE));
  }

  /** Returns the least span that holds all of {@code values}. */
  static Span around(BigInteger... values) {
    BigInteger min = values[0];
    BigInteger max = values[0];
    for (BigInteger value : values) {
      min = min.min(value);
      max = max.max(value);
    }
    return new Span(min, max);
  }

  boolean isEmpty() {
    return min.compareTo(max) > 0;
  }

  boolean contains(BigInteger value) {
    return min.compareTo(value) <= 0 && value.compareTo(max) <= 0;
  }

  boolean contains(Span other) {
    return contains(other.min) && contains(other.max);
  }

  Span intersect(Span other) {
    return new Span(/* min= */ min.max(other.min), /* max= */ max.min(other.max));
  }

  Span plus(Span other) {
    return new Span(min.add(other.min), max.add(other.max));
  }

  Span minus(Span other) {
    return new Span(min.subtract(other.max), max.subtract(other.min));
  }

  Span times(Span other) {
    return corners(other, BigInteger::multiply);
  }

  /** Bounds an operation that is monotone in each operand while the other is held still. */
  Span corners(Span other, BinaryOperator<BigInteger> operation) {
    return around(
        operation.apply(min, other.min),
        operation.apply(min, other.max),
        operation.apply(max, other.min),
        operation.apply(max, other.max));
  }

  /** Returns the low {@code width} bits of the members. */
  Range wrap(int width) {
    return Range.between(width, min, max);
  }
}
