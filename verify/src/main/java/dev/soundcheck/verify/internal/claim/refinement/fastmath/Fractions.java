package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.Optional;
import org.apache.commons.math3.fraction.BigFraction;

/** Conversions between floats and exact fractions. */
final class Fractions {
  private Fractions() {}

  /** Returns the value of a finite float. */
  static BigFraction of(SoftFloat x) {
    if (x.isZero()) {
      return BigFraction.ZERO;
    }
    BigFraction magnitude = BigFraction.TWO.pow(x.exponent()).multiply(x.significand().abs());
    return x.isNegative() ? magnitude.negate() : magnitude;
  }

  /** Returns the nearest float of {@code format}, unless that is zero, subnormal or infinite. */
  static Optional<BigFraction> roundToNormal(BigFraction value, Type format) {
    SoftFloat rounded =
        Floats.encoding(Floats.format(format))
            .round(signum(value) < 0, value.getNumerator().abs(), value.getDenominator(), 0);
    return rounded.isFinite() && !rounded.isZero() && !rounded.isSubnormal()
        ? Optional.of(of(rounded))
        : Optional.empty();
  }

  static int signum(BigFraction value) {
    return value.getNumerator().signum();
  }

  static boolean isInteger(BigFraction value) {
    return value.getDenominator().equals(BigInteger.ONE);
  }
}
