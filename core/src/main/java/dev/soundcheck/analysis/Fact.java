package dev.soundcheck.analysis;

import java.math.BigInteger;

/**
 * What an analysis says of a value or a loop, about every execution that is free of undefined
 * behaviour. It says nothing of a value that is poison. More kinds may be added.
 */
public sealed interface Fact {
  /** Returns the name, without {@code %}, of the value or of the loop's header. */
  String subject();

  /** Returns the rule that gave the fact, or that last sharpened it. */
  Inference rule();

  /** The value lies in the range. */
  record InRange(String subject, Range range, Inference rule) implements Fact {}

  /** The value has the known bits. */
  record HasBits(String subject, KnownBits bits, Inference rule) implements Fact {}

  /** The value follows the recurrence. */
  record Recurs(String subject, Recurrence recurrence, Inference rule) implements Fact {}

  /**
   * Within one entry to its loop, the value never overflows on the way to the next that it takes:
   * as a signed number, which is {@code nsw}, or else as an unsigned one, which is {@code nuw}.
   */
  record NoWrap(String subject, boolean signed, Inference rule) implements Fact {}

  /** Each time that the loop is entered, its back edges are taken at most so many times. */
  record MaxBackedges(String subject, BigInteger count, Inference rule) implements Fact {
    /**
     * Checks the count.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public MaxBackedges {
      if (count.signum() < 0) {
        throw new IllegalArgumentException("a count must not be negative: " + count);
      }
    }
  }

  /** When the loop is left by a branch, its back edges have been taken exactly so many times. */
  record ExactBackedges(String subject, Invariant count, Inference rule) implements Fact {}
}
