package dev.soundcheck.verify;

import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.SolverOwner;
import dev.soundcheck.verify.internal.engine.Strategy;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.Z3;

/**
 * Checks claims. One verifier may serve many threads. Z3 is loaded when a claim first needs it, and
 * its memory is held until the verifier is closed.
 */
public final class Verifier extends SolverOwner implements AutoCloseable {
  private final Options options;
  private final Z3 z3;

  /** Makes a verifier with the default options. */
  public Verifier() {
    this(Options.defaults());
  }

  /** Makes a verifier. */
  public Verifier(Options options) {
    this(options, new Z3());
  }

  private Verifier(Options options, Z3 z3) {
    super(() -> newSolver(options, z3));
    this.options = options;
    this.z3 = z3;
  }

  /** Returns the options. */
  public Options options() {
    return options;
  }

  /** Returns a verifier with other options. It shares this one's solvers, and is closed with it. */
  public Verifier withOptions(Options others) {
    return new Verifier(others, z3);
  }

  /**
   * Proves or refutes {@code claim} within the time-out, or says why it could not.
   *
   * @throws SoundcheckFault if soundcheck catches itself in a contradiction
   */
  public Result check(Claim claim) {
    return claim.checkWith(this);
  }

  private static Solver newSolver(Options options, Z3 z3) {
    Strategy strategy =
        switch (options.engine()) {
          case AUTO -> Strategy.CHEAPEST;
          case Z3 -> Strategy.Z3_ONLY;
          case EXHAUSTIVE -> Strategy.EXHAUSTIVE_ONLY;
          case BOTH -> Strategy.CROSS_CHECK;
        };
    return new Solver(z3, strategy, options.seed(), Deadline.after(options.timeout()));
  }

  /** Frees Z3's memory. */
  @Override
  public void close() {
    z3.close();
  }
}
