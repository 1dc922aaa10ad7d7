package dev.soundcheck.verify.internal.claim.refinement.simulation;

/** Ends a simulation that has met something that it cannot prove. It says nothing of the pair. */
final class Unprovable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unprovable(String reason) {
    super(reason, null, false, false);
  }
}
