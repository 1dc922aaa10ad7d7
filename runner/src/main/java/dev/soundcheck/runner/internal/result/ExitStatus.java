package dev.soundcheck.runner.internal.result;

import dev.soundcheck.verify.Verdict;

/** How a run ended. Later constants outrank earlier ones. */
public enum ExitStatus {
  /** Everything was proved, or passed. */
  SUCCESS(0),
  /** Something is unknown or unsupported. */
  UNDECIDED(3),
  /** The usage or the input was bad, or there was nothing to check. */
  BAD_INPUT(2),
  /** Something was refuted. */
  REFUTED(1),
  /** There is a fault in soundcheck itself. */
  FAULT(4);

  private final int code;

  ExitStatus(int code) {
    this.code = code;
  }

  /** Returns the status of a run with just this verdict. */
  public static ExitStatus of(Verdict verdict) {
    return switch (verdict) {
      case PROVED, PASSED -> SUCCESS;
      case REFUTED -> REFUTED;
      case UNKNOWN, UNSUPPORTED -> UNDECIDED;
      case ERROR -> BAD_INPUT;
    };
  }

  /** Returns the number with which the process exits. */
  public int code() {
    return code;
  }

  /** Returns the status of a run that met both this and {@code other}. */
  public ExitStatus and(ExitStatus other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
