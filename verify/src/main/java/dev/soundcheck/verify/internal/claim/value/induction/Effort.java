package dev.soundcheck.verify.internal.claim.value.induction;

/** The strength of the induction. A greater effort proves more, with larger queries. */
public enum Effort {
  /** Plain induction, with the statements themselves and the plainest candidate invariants. */
  QUICK,
  /**
   * Also every candidate invariant, and the absence of undefined behaviour later in the execution.
   */
  WIDE,
  /** As {@link #WIDE}, but with only the invariants that are proved, and with exact products. */
  FOCUSED,
  /** k-induction with k = 2, which also looks at the first, the next and the last iteration. */
  DEEP;

  static final int DEEPEST = 2;

  /** Returns the k of k-induction: how many earlier iterations are encoded. */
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
