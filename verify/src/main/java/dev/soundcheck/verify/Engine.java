package dev.soundcheck.verify;

/** Which engines decide a claim. */
public enum Engine {
  /** The cheapest that can. */
  AUTO,
  /** Z3 alone. */
  Z3,
  /** Exhaustive evaluation alone, which leaves wide inputs unknown. */
  EXHAUSTIVE,
  /** Z3 and, where the inputs are few bits, exhaustive evaluation. They must agree. */
  BOTH
}
