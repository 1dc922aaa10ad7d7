package dev.soundcheck.junit;

import java.util.Optional;

/** How far a sound transfer function's answers for one opcode are from the best. */
public final class Precision {
  private final long best;
  private final long tried;
  private final Optional<String> smallestLoss;

  Precision(long best, long tried, Optional<String> smallestLoss) {
    this.best = best;
    this.tried = tried;
    this.smallestLoss = smallestLoss;
  }

  /** Returns the share of answers, from 0 to 1, that are as small as a sound answer can be. */
  public double share() {
    return (double) best / (double) tried;
  }

  /**
   * Returns the smallest case found whose answer is not the best, in a line: the instruction, its
   * operands, the answer and the best one. Nothing if there is none.
   */
  public Optional<String> smallestLoss() {
    return smallestLoss;
  }

  boolean isMeasured() {
    return tried > 0;
  }

  /** Adds what was measured at a wider width. */
  Precision then(Precision wider) {
    return new Precision(
        best + wider.best, tried + wider.tried, smallestLoss.or(wider::smallestLoss));
  }

  @Override
  public String toString() {
    return best
        + " of "
        + tried
        + " answers are the best"
        + smallestLoss.map(loss -> "; but " + loss).orElse("");
  }
}
