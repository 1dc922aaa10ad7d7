package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.term.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A moment of a walk at which goals are checked. */
final class AssertionPoint {
  private final String block;
  private final Term reach;
  private final Map<Goal, Term> broken;
  private final List<Goal> claims;
  private final List<Goal> guesses;
  private final Frame frame;

  /**
   * Makes a point.
   *
   * @param claimed when each statement is false here
   * @param guesses a list that may still grow, evaluated in {@code frame} only if they are ever
   *     asked for
   */
  AssertionPoint(
      String block, Term reach, Map<Goal, Term> claimed, List<Goal> guesses, Frame frame) {
    this.block = block;
    this.reach = reach;
    this.broken = new HashMap<>(claimed);
    this.claims = List.copyOf(claimed.keySet());
    this.guesses = guesses;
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
    return guesses.isEmpty() ? claims : Stream.concat(claims.stream(), guesses.stream()).toList();
  }

  boolean has(Goal goal) {
    return goal.isStatement() ? broken.containsKey(goal) : guesses.contains(goal);
  }

  Term broken(Goal goal) {
    return broken.computeIfAbsent(goal, guess -> guess.broken(frame));
  }
}
