package dev.soundcheck.verify.internal.term;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** Helpers for bit-vectors held as unsigned numbers. */
public final class Bits {
  private static final List<BigInteger> MASKS =
      IntStream.rangeClosed(0, 128).mapToObj(width -> ONE.shiftLeft(width).subtract(ONE)).toList();

  private Bits() {}

  /** Returns {@code width} ones. */
  public static BigInteger mask(int width) {
    return width < MASKS.size() ? MASKS.get(width) : ONE.shiftLeft(width).subtract(ONE);
  }

  /** Returns the value with only the sign bit set. */
  public static BigInteger signBit(int width) {
    return ONE.shiftLeft(width - 1);
  }

  /** Returns the low {@code width} bits of {@code value}. */
  public static BigInteger wrap(BigInteger value, int width) {
    return value.signum() >= 0 && value.bitLength() <= width ? value : value.and(mask(width));
  }

  /** Reads {@code bits} as a two's complement number. */
  public static BigInteger signed(BigInteger bits, int width) {
    return bits.testBit(width - 1) ? bits.subtract(ONE.shiftLeft(width)) : bits;
  }

  /** Returns {@code bits} as an unsigned number. */
  public static BigInteger unsigned(long bits) {
    return bits >= 0 ? BigInteger.valueOf(bits) : BigInteger.valueOf(bits).and(mask(64));
  }

  /** Returns a shift's amount, or {@code width} if it is larger. */
  public static int amount(BigInteger bits, int width) {
    return bits.bitLength() < 32 ? Math.min(bits.intValue(), width) : width;
  }
}
