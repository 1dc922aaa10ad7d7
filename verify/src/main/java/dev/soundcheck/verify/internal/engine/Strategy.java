package dev.soundcheck.verify.internal.engine;

/** Which engines a solver may use. */
public enum Strategy {
  CHEAPEST,
  Z3_ONLY,
  EXHAUSTIVE_ONLY,
  /** Z3, and exhaustive evaluation where that is cheap. They must agree. */
  CROSS_CHECK
}
