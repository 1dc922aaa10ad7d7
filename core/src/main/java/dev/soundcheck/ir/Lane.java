package dev.soundcheck.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One integer or float of a value: particular bits, poison, or undef. */
public sealed interface Lane {
  /** Poison. */
  Lane POISON = new Poison();

  /** The undef that may be any value. */
  Lane UNDEF = new Undef(List.of());

  /**
   * Returns {@code value} wrapped to {@code width} bits.
   *
   * @throws IllegalArgumentException if the width is not positive
   */
  static Bits of(int width, BigInteger value) {
    if (width < 1) {
      throw new IllegalArgumentException("the width must be positive, not " + width);
    }
    boolean fits = value.signum() >= 0 && value.bitLength() <= width;
    return new Bits(
        fits ? value : value.and(BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE)));
  }

  /** Returns this lane as LLVM prints it at {@code width}: signed, or true or false at i1. */
  String text(int width);

  /** Particular bits, held as an unsigned number. */
  record Bits(BigInteger unsigned) implements Lane {
    /**
     * Checks the number. {@link Lane#of} takes a signed one.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public Bits {
      if (unsigned.signum() < 0) {
        throw new IllegalArgumentException(
            unsigned + " is not unsigned; Lane.of wraps it to a width");
      }
    }

    /** Returns the bits read as a two's complement number. */
    public BigInteger signed(int width) {
      return unsigned.testBit(width - 1)
          ? unsigned.subtract(BigInteger.ONE.shiftLeft(width))
          : unsigned;
    }

    @Override
    public String text(int width) {
      return width == 1 ? String.valueOf(unsigned.signum() != 0) : signed(width).toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Bits that && unsigned.equals(that.unsigned);
    }

    @Override
    public int hashCode() {
      return unsigned.hashCode();
    }
  }

  /** Poison. */
  record Poison() implements Lane {
    @Override
    public String text(int width) {
      return "poison";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Poison;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  /**
   * A lane that may show another value at each use.
   *
   * @param among the values that it may show, or none if it may show any. LLVM's {@code undef} is
   *     the latter; the former stands for a partly undef expression, and only arguments have it.
   */
  record Undef(List<Bits> among) implements Lane {
    /** Copies the list. */
    public Undef {
      among = List.copyOf(among);
    }

    @Override
    public String text(int width) {
      return among.isEmpty()
          ? "undef"
          : among.stream().map(b -> b.text(width)).collect(Collectors.joining("|", "undef(", ")"));
    }
  }
}
