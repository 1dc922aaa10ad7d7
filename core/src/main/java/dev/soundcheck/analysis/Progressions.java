package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Bounds how many consecutive terms of an arithmetic progression modulo 2^n lie in a range. */
final class Progressions {
  private record Round(BigInteger step, BigInteger modulus, BigInteger low) {}

  private Progressions() {}

  /**
   * Returns the least k for which {@code start + k * step} is not allowed, if both are single
   * values and there is such a k.
   *
   * <p>That is the least k with k * step mod m in some [low, high]. If no multiple of the step
   * falls there before the first wrap, the question becomes how many wraps it takes, which is the
   * same question modulo the step. The numbers shrink as in Euclid's algorithm.
   */
  static Optional<BigInteger> firstOutside(Range start, Range steps, Range allowed) {
    if (start.singleValue().isEmpty() || steps.singleValue().isEmpty() || allowed.isFull()) {
      return Optional.empty();
    }
    if (!allowed.contains(start)) {
      return Optional.of(ZERO);
    }
    Span target = allowed.complement().subtract(start).bounds(false);
    BigInteger modulus = ONE.shiftLeft(start.width());
    BigInteger step = steps.lower();
    Deque<Round> rounds = new ArrayDeque<>();
    while (step.signum() != 0) {
      BigInteger count = divideUp(target.min(), step);
      if (target.contains(count.multiply(step))) {
        for (Round round : rounds) {
          count = divideUp(round.low().add(round.modulus().multiply(count)), round.step());
        }
        return Optional.of(count);
      }
      rounds.push(new Round(step, modulus, target.min()));
      target = new Span(target.max().negate().mod(step), target.min().negate().mod(step));
      BigInteger rest = modulus.mod(step);
      modulus = step;
      step = rest;
    }
    return Optional.empty();
  }

  /** Bounds a progression that goes up by steps too short to jump the values not allowed. */
  static Optional<BigInteger> stepsToGap(Range start, Range step, Range allowed) {
    if (step.contains(ZERO) || step.unsignedMax().compareTo(allowed.complement().size()) > 0) {
      return Optional.empty();
    }
    Range offsets = start.subtract(Range.of(start.width(), allowed.lower()));
    return Optional.of(
        terms(allowed.size().subtract(ONE).subtract(offsets.unsignedMin()), step.unsignedMin()));
  }

  /** Bounds a progression of unbounded integers. */
  static Optional<BigInteger> stepsWithoutWrap(Span start, Span step, Span allowed) {
    if (step.min().signum() > 0) {
      return Optional.of(terms(allowed.max().subtract(start.min()), step.min()));
    }
    return step.max().signum() < 0
        ? Optional.of(terms(start.max().subtract(allowed.min()), step.max().negate()))
        : Optional.empty();
  }

  /** Returns how many of 0, step, 2 * step and so on are at most {@code room}. */
  private static BigInteger terms(BigInteger room, BigInteger step) {
    return room.signum() < 0 ? ZERO : room.divide(step).add(ONE);
  }

  private static BigInteger divideUp(BigInteger a, BigInteger b) {
    return a.add(b).subtract(ONE).divide(b);
  }
}
