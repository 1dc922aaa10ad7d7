package dev.soundcheck.verify.internal.claim.value.induction;

/** How much a proof takes into account. More proves more, with larger queries. */
public enum Effort {
  /** The statements themselves, the plainest guesses, and the iteration before. */
  QUICK,
  /** Also every guess, and undefined behaviour in the rest of the iteration and after it. */
  WIDE,
  /** As {@link #WIDE}, but with no guess that is not yet proved, and with exact products. */
  FOCUSED,
  /** Also two iterations before, the first, the next and the last. */
  DEEP;

  static final int DEEPEST = 2;

  /** Returns how many iterations before the present one are spelt out. */
  int depth() {
    return this == DEEP ? DEEPEST : 1;
  }

  boolean looksAhead() {
    return this != QUICK;
  }

  boolean looksFar() {
    return this == DEEP;
  }

  /** Returns whether the product of a counter and an unknown step is left uninterpreted. */
  boolean hidesProducts() {
    return this == QUICK || this == WIDE;
  }
}
