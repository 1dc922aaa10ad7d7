package dev.soundcheck.verify.internal.claim.value.induction;

/** Ends the encoding of a function that is too large, or too deeply nested. */
public final class TooLong extends RuntimeException {
  private static final long serialVersionUID = 1;

  TooLong() {
    this("the function is too large for a proof");
  }

  TooLong(String reason) {
    super(reason, null, false, false);
  }
}
