package dev.soundcheck.benchmarks;

/** What a tool says of one pair, in terms that both tools share. */
enum PairVerdict {
  PROVED,
  REFUTED,
  /** Time ran out; for soundcheck, any {@code unknown}. */
  TIMED_OUT,
  /** The pair is unsupported or invalid, or the tool gave up or died for another reason. */
  OTHER;

  boolean contradicts(PairVerdict other) {
    return (this == PROVED && other == REFUTED) || (this == REFUTED && other == PROVED);
  }
}
