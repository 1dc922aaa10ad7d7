package dev.soundcheck.ir;

import java.util.Locale;

/** A promise on an instruction. Where it is broken, the result is poison. */
public enum Flag {
  NUW,
  NSW,
  EXACT,
  DISJOINT,
  NNEG,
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
