package dev.soundcheck.counterexamples.internal.pair;

/** An edited pair, and how the edit may have changed the bug. */
record ShrinkStep(Pair pair, Risk risk) {
  /** What an edit may do beside making the pair smaller. */
  enum Risk {
    /** Nothing: it removes dead code, or fixes an input or a lane. */
    NONE(16),
    /** The edit returns an intermediate value, which the target may have been free to change. */
    EXPOSES(0),
    /** The edit admits more executions, so it may remove an assumption that the fold relied on. */
    GENERALISES(0),
    /** The edit narrows types, and maps each constant to its analogue at the new width. */
    NARROWS(128),
    /** The edit changes what is computed. */
    ALTERS(32);

    /** How many other inputs are worth trying if the adapted witness no longer shows the bug. */
    final int tries;

    Risk(int tries) {
      this.tries = tries;
    }
  }
}
