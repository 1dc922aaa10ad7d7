package dev.soundcheck.counterexamples.internal.pair;

/** A pair, and what the edit that led to it may have done to the bug. */
record ShrinkStep(Pair pair, Risk risk) {
  /** What an edit may do beside making the pair smaller. */
  enum Risk {
    /** Nothing: it removes dead code, or fixes an input or a lane. */
    NONE(16),
    /** It shows a value that was hidden, and that the target may have been free to change. */
    EXPOSES(0),
    /** It admits more executions, so it may take away what made the rest of the fold right. */
    GENERALISES(0),
    /** It moves constants to other widths, each to one that plays the same part. */
    NARROWS(128),
    /** It changes what is computed. */
    ALTERS(32);

    /** How many other inputs are worth trying if the adapted witness no longer shows the bug. */
    final int tries;

    Risk(int tries) {
      this.tries = tries;
    }
  }
}
