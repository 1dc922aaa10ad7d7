package dev.soundcheck.verify.internal.engine;

import java.util.function.Supplier;

/**
 * The part of a verifier that its claims need. It has no public member, so that a verifier offers
 * users none: claims reach it through {@link Solver#of}.
 */
public abstract class SolverOwner {
  final Supplier<Solver> solvers;

  protected SolverOwner(Supplier<Solver> solvers) {
    this.solvers = solvers;
  }
}
