package dev.soundcheck.ir;

import java.util.Locale;

/**
 * A promise on an instruction, or a licence to rewrite it. Where a promise is broken, the result is
 * poison.
 */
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
  MIN_IS_POISON,
  /** Each step of a {@code getelementptr} stays in its block. This implies {@link #NUSW}. */
  INBOUNDS,
  /** No offset of a {@code getelementptr} wraps as a signed number, nor the address as unsigned. */
  NUSW,
  /** The operations that all have this flag may be rearranged as those on real numbers may. */
  REASSOC,
  /** No operand or result is NaN. */
  NNAN,
  /** No operand or result is infinite. */
  NINF,
  /** The sign of a zero operand or result may be either. */
  NSZ,
  /** A division may be a multiplication by the reciprocal. */
  ARCP,
  /** A multiplication and an addition may be fused. */
  CONTRACT,
  /** A function may be approximated. */
  AFN;

  /** Returns whether this is a fast-math flag, which {@link Instruction#acceptsFastMath} allows. */
  public boolean isFastMath() {
    return compareTo(REASSOC) >= 0;
  }

  /** Returns the flag as it is written. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }
}
