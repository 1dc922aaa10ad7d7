package dev.soundcheck.analysis;

import java.math.BigInteger;

/**
 * Decides that {@code {S,+,X}} does not wrap, from its neighbour {@code {S-T,+,X}} in the same
 * loop. It is asked only of a neighbour that is not poison in any iteration in which the value is
 * not.
 */
@FunctionalInterface
public interface VaryingStartRule {
  /**
   * Returns whether the recurrence is proved not to wrap.
   *
   * @param signed which kind of wrapping is in question
   * @param distance T, which may be negative
   * @param neighbourHasFlag whether the neighbour is known not to wrap in that way
   * @param neighbourRange holds the neighbour's start and all its values
   */
  boolean proves(boolean signed, int distance, boolean neighbourHasFlag, Range neighbourRange);

  /**
   * Returns soundcheck's own rule: (1) the neighbour plus T never overflows, and (2) the neighbour
   * does not wrap. The value is then exactly (S - T) + kX + T. That is S + kX if (3) (S - T) + T
   * does not overflow, which is (1) in the first iteration.
   */
  static VaryingStartRule standard() {
    return (signed, distance, hasFlag, range) -> {
      BigInteger by = BigInteger.valueOf(distance);
      Span all = Span.all(range.width(), signed);
      return hasFlag
          && range.pieces(signed).stream().allMatch(s -> all.contains(s.plus(new Span(by, by))));
    };
  }
}
