package dev.soundcheck.counterexamples.internal.shrink;

import static java.math.BigInteger.ONE;

import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Orders floats from the plainest: the zeros, then numbers with few significant bits and exponents
 * near zero, then the infinities, and last the NaNs by their payloads.
 */
final class SimplerFloats {
  private static final double[] PLAIN = {0, 1, -1, 2, -2, 0.5, 3, -0.0};

  private SimplerFloats() {}

  /** Returns a number that falls as {@code x} gets simpler. */
  static int complexity(SoftFloat x) {
    SoftFloat.Encoding format = x.format();
    int infinity = 4 * (format.maxExponent() + format.precision());
    int rank;
    if (x.isZero()) {
      rank = 0;
    } else if (x.isFinite()) {
      BigInteger digits = x.significand();
      int significant = digits.bitLength() - digits.getLowestSetBit();
      rank = 2 * significant + 2 * Math.abs(binade(x)) - (binade(x) > 0 ? 1 : 0);
    } else {
      // Counts the bits of the payload, and one more for a NaN that signals.
      int payload = x.withSign(false).bits().bitCount() - format.exponentBits();
      rank = infinity + payload + (x.isSignaling() ? 1 : 0);
    }
    return 2 * rank + (x.isNegative() ? 1 : 0);
  }

  /** Returns the values to try in place of poison or undef, and first in place of any other. */
  static List<SoftFloat> plain(SoftFloat.Encoding format) {
    List<SoftFloat> values = new ArrayList<>();
    for (double value : PLAIN) {
      values.add(SoftFloat.of(value).convert(format));
    }
    values.addAll(List.of(format.infinity(false), format.infinity(true), format.nan()));
    return values;
  }

  /** Returns values near {@code x}, some of which may be simpler. */
  static List<SoftFloat> near(SoftFloat x) {
    SoftFloat.Encoding format = x.format();
    List<SoftFloat> values = new ArrayList<>(List.of(x.withSign(false)));
    if (x.isSignaling()) {
      values.add(format.of(format.infinity(x.isNegative()).bits().setBit(0)));
    } else if (x.isNaN()) {
      values.add(format.nan().negate());
      values.add(format.of(format.nan().withSign(x.isNegative()).bits().setBit(0)));
    } else if (x.isFinite() && !x.isZero()) {
      for (int kept = 1; kept < x.significand().bitLength(); kept += (kept + 1) / 2) {
        int dropped = x.significand().bitLength() - kept;
        BigInteger head = x.significand().shiftRight(dropped);
        values.add(format.round(x.isNegative(), head, ONE, x.exponent() + dropped));
        values.add(format.round(x.isNegative(), head.add(ONE), ONE, x.exponent() + dropped));
      }
      for (int by = binade(x); by != 0; by /= 2) {
        values.add(x.scale(BigInteger.valueOf(-by)));
      }
    }
    return values;
  }

  /** Returns the exponent of the leading bit. */
  private static int binade(SoftFloat x) {
    return x.exponent() + x.significand().bitLength() - 1;
  }
}
