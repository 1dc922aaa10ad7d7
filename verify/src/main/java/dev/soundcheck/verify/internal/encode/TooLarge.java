package dev.soundcheck.verify.internal.encode;

/** Ends an encoding in which the uses of undef multiply past what can be solved. */
public final class TooLarge extends RuntimeException {
  private static final long serialVersionUID = 1;

  TooLarge() {
    super("undef is read along too many paths", null, false, false);
  }
}
