package dev.soundcheck.verify;

import java.util.Locale;

/** What is known of a claim. */
public enum Verdict {
  /** It holds for every input, every iteration and every width asked for. */
  PROVED,
  /** A property held on every case that was tried. */
  PASSED,
  /** It has a witness, which the reference interpreter has reproduced. */
  REFUTED,
  /** It was neither proved nor refuted. */
  UNKNOWN,
  /** The input is valid, and uses something that is not modelled. */
  UNSUPPORTED,
  /** The input is invalid. */
  ERROR;

  /** Returns the verdict as it is printed. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
