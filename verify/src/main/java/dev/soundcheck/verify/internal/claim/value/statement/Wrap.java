package dev.soundcheck.verify.internal.claim.value.statement;

import java.util.Locale;

/** A way in which arithmetic is said not to wrap. */
public enum Wrap {
  /** The exact result of the unsigned operands fits as an unsigned number. */
  NUW,
  /** The exact result of the signed operands fits as a signed number. */
  NSW,
  /** No self-wrap: the total distance that a recurrence moves is less than 2^width. */
  NW,
  /** A recurrence with an unsigned start and a signed step fits as an unsigned number. */
  NUSW;

  /** Returns the keyword, such as {@code nuw}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
