package dev.soundcheck.verify.internal.term;

/** Ends the making of terms that are no longer wanted. See {@link Terms#until}. */
public final class Abandoned extends RuntimeException {
  private static final long serialVersionUID = 1;

  Abandoned() {
    super("time ran out while making terms", null, false, false);
  }
}
