package dev.soundcheck.verify.internal.claim.value.induction;

/** Ends the encoding of a function that is too large, or too deeply nested. */
public final class TooLong extends RuntimeException {
  private static final long serialVersionUID = 1;

  TooLong() {
    super("the function is too large for a proof", null, false, false);
  }
}
