package dev.soundcheck.ir;

import java.util.Locale;

/** A promise on an instruction. Where it is broken, the result is poison. */
public enum Flag {
  /** The result does not wrap as an unsigned number. */
  NUW,
  /** The result does not wrap as a signed number. */
  NSW,
  /** A division leaves no remainder, or a right shift loses no set bit. */
  EXACT,
  /** The operands of an {@code or} have no set bit in common. */
  DISJOINT,
  /** The operand of a {@code zext} is not negative. */
  NNEG,
  /** The operands of an {@code icmp} have the same sign. */
  SAMESIGN,
  /** The second argument of {@code ctlz} and {@code cttz}, when it is true. */
  ZERO_IS_POISON,
  /** The second argument of {@code abs}, when it is true. */
  MIN_IS_POISON;

  /** Returns the flag as it is written. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }
}
