package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.term.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program point at which the verification condition asserts goals. */
final class AssertionPoint {
  private final String block;
  private final Term reach;
  private final Map<Goal, Term> broken;
  private final List<Goal> claims;
  private final List<Goal> invariants;
  private final Frame frame;

  /**
   * Makes a point.
   *
   * @param claimed when each statement is false here
   * @param invariants the candidate invariants. The list may still grow, and a candidate is
   *     evaluated in {@code frame} only when it is asked for.
   */
  AssertionPoint(
      String block, Term reach, Map<Goal, Term> claimed, List<Goal> invariants, Frame frame) {
    this.block = block;
    this.reach = reach;
    this.broken = new HashMap<>(claimed);
    this.claims = List.copyOf(claimed.keySet());
    this.invariants = invariants;
    this.frame = frame;
  }

  String block() {
    return block;
  }

  /** Returns when the execution gets here, with nothing undefined so far. */
  Term reach() {
    return reach;
  }

  List<Goal> goals() {
    return invariants.isEmpty()
        ? claims
        : Stream.concat(claims.stream(), invariants.stream()).toList();
  }

  boolean has(Goal goal) {
    return goal.isStatement() ? broken.containsKey(goal) : invariants.contains(goal);
  }

  Term broken(Goal goal) {
    return broken.computeIfAbsent(goal, guess -> guess.broken(frame));
  }
}
