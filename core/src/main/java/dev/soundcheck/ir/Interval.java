package dev.soundcheck.ir;

import java.math.BigInteger;

/**
 * The values from {@code lower} up to but without {@code upper}, wrapping round, as in LLVM's
 * {@code range}. The bounds are unsigned; equal bounds mean no value.
 */
public record Interval(BigInteger lower, BigInteger upper) {
  /**
   * Checks the bounds.
   *
   * @throws IllegalArgumentException if either is negative
   */
  public Interval {
    if (lower.signum() < 0 || upper.signum() < 0) {
      throw new IllegalArgumentException(
          "the bounds of [" + lower + "," + upper + ") must be given as unsigned numbers");
    }
  }

  /** Returns whether the unsigned {@code value} lies in the interval. */
  public boolean contains(BigInteger value) {
    boolean above = value.compareTo(lower) >= 0;
    boolean below = value.compareTo(upper) < 0;
    return lower.compareTo(upper) <= 0 ? above && below : above || below;
  }
}
