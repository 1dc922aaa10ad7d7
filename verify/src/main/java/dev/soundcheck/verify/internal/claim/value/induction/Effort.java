package dev.soundcheck.verify.internal.claim.value.induction;

/** The strength of the induction. A greater effort proves more, with larger queries. */
public enum Effort {
  /** Plain induction, with the statements themselves and the plainest candidate invariants. */
  QUICK(Products.HIDDEN),
  /**
   * Also every candidate invariant, and the absence of undefined behaviour later in the execution.
   */
  WIDE(Products.HIDDEN),
  /** As {@link #FOCUSED}, with laws in place of products. */
  LINEAR(Products.ORDERED),
  /** As {@link #LINEAR}, with the plainest candidates and the {@link ExactRecurrences}. */
  WIDE_LINEAR(Products.ORDERED),
  /** As {@link #WIDE}, but with only the invariants that are proved, and with exact products. */
  FOCUSED(Products.EXACT),
  /** As {@link #DEEP}, with laws in place of products. */
  DEEP_LINEAR(Products.ORDERED),
  /** k-induction with k = 2, which also looks at the first, the next and the last iteration. */
  DEEP(Products.EXACT);

  /** What a query keeps of products and quotients: see {@link ProductAbstraction}. */
  enum Products {
    /** Of a counter times an unknown step, only that it starts at zero and grows by the step. */
    HIDDEN,
    /** Also how it compares with the other products and quotients, all of which are hidden. */
    ORDERED,
    EXACT
  }

  static final int DEEPEST = 2;

  private final Products products;

  Effort(Products products) {
    this.products = products;
  }

  /** Returns the k of k-induction: how many earlier iterations are encoded. */
  int depth() {
    return looksFar() ? DEEPEST : 1;
  }

  boolean looksAhead() {
    return this != QUICK;
  }

  boolean looksFar() {
    return this == DEEP || this == DEEP_LINEAR;
  }

  /** Returns whether every goal in a loop is an induction hypothesis, whatever it is about. */
  boolean isThorough() {
    return this != QUICK && this != WIDE;
  }

  Products products() {
    return products;
  }
}
