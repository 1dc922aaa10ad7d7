package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The values of one lane of a phi: {@code start + k * step + (k choose 2) * growth} after k
 * iterations, wrapped to the width. The three numbers are signed.
 */
record Progression(int width, BigInteger start, BigInteger step, BigInteger growth) {
  /** Returns the progression that begins with these three values. */
  static Progression through(int width, BigInteger first, BigInteger second, BigInteger third) {
    BigInteger step = second.subtract(first);
    return new Progression(
        width,
        signed(first, width),
        signed(step, width),
        signed(third.subtract(second).subtract(step), width));
  }

  boolean isAffine() {
    return growth.signum() == 0;
  }

  /** Returns the value after k iterations, before it is wrapped. */
  BigInteger at(BigInteger k) {
    BigInteger pairs = k.multiply(k.subtract(BigInteger.ONE)).shiftRight(1);
    return start.add(k.multiply(step)).add(pairs.multiply(growth));
  }

  /** Returns a condition on a lane that the values after up to n iterations all satisfy. */
  Term bounds(Terms terms, Term value, BigInteger n) {
    // A parabola is extreme at an end, or beside the iteration at which its step changes sign.
    BigInteger turn = isAffine() ? BigInteger.ZERO : step.negate().divide(growth);
    List<BigInteger> extremes =
        Stream.of(BigInteger.ZERO, n, turn, turn.add(BigInteger.ONE))
            .map(k -> at(k.max(BigInteger.ZERO).min(n)))
            .toList();
    BigInteger least = Collections.min(extremes);
    BigInteger span = Collections.max(extremes).subtract(least);
    return span.bitLength() > width
        ? terms.bool(true)
        : terms.ule(terms.sub(value, terms.constant(width, least)), terms.constant(width, span));
  }

  private static BigInteger signed(BigInteger value, int width) {
    return Bits.signed(Bits.wrap(value, width), width);
  }
}
