package dev.soundcheck.verify.internal.term;

/**
 * Ends an encoding in which the uses of undef, or the accesses, multiply past what can be solved.
 */
public final class TooLarge extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TooLarge() {
    super("undef is read along too many paths", null, false, false);
  }
}
