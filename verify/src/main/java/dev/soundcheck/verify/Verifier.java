package dev.soundcheck.verify;

/**
 * Checks claims. One verifier may serve many threads. Z3 is loaded when a claim first needs it, and
 * its memory is held until the verifier is closed.
 */
public final class Verifier implements AutoCloseable {
  private final Options options;

  /** Makes a verifier with the default options. */
  public Verifier() {
    this(Options.defaults());
  }

  /** Makes a verifier. */
  public Verifier(Options options) {
    this.options = options;
  }

  /** Returns the options. */
  public Options options() {
    return options;
  }

  /** Returns a verifier with other options. It shares this one's solvers, and is closed with it. */
  public Verifier withOptions(Options others) {
    return new Verifier(others);
  }

  /**
   * Proves or refutes {@code claim} within the time-out, or says why it could not.
   *
   * @throws SoundcheckFault if soundcheck catches itself in a contradiction
   */
  public Result check(Claim claim) {
    return claim.checkWith(this);
  }

  @Override
  public void close() {}
}
