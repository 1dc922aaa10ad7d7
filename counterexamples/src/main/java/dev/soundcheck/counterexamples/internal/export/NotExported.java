package dev.soundcheck.counterexamples.internal.export;

/** Says why something has no form in the format that was asked for. */
public final class NotExported extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotExported(String reason) {
    super(reason, null, false, false);
  }
}
