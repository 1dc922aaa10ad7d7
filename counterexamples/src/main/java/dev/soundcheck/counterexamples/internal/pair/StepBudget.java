package dev.soundcheck.counterexamples.internal.pair;

/**
 * Counts the instructions that shrinking one pair may interpret, which bounds it without a clock.
 */
final class StepBudget {
  private long left = 10_000_000;

  /** Charges for a check that may run {@code instructions} on each side. */
  void spend(long instructions) {
    left -= 2 * instructions;
  }

  /** Makes sure of enough for one last pass over the witness. */
  void allowTidying() {
    left = Math.max(left, 500_000);
  }

  boolean isSpent() {
    return left <= 0;
  }
}
