package dev.soundcheck.verify.internal.engine.algebra;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fixed integer function of a formula's variables, which polynomials treat as a variable. */
final class Atom {
  final int id;
  final Interval bounds;

  /** What this atom is, after {@link #offset} is added to it: an operator and its operands. */
  final List<?> name;

  final BigInteger offset;

  /** Whether this is 0 or 1, and so its own square. */
  final boolean isBit;

  /** A function with two values is moved to 0 and 1. */
  Atom(int id, List<?> name, Interval range) {
    this.id = id;
    this.name = name;
    this.offset = range.span().equals(BigInteger.ONE) ? range.least() : BigInteger.ZERO;
    this.bounds = range.plus(Interval.of(offset.negate()));
    this.isBit = bounds.isWithin(Interval.BIT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
