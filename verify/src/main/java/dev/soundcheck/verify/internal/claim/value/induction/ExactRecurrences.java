package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;

/**
 * Candidate invariants which say that an affine phi has not wrapped: it is {@code start + k * step}
 * over the integers. With the exit test of the iteration before, that fixes a trip count.
 */
final class ExactRecurrences {
  /** Which way the phi is taken to move. */
  private enum Direction {
    UP,
    DOWN,
    BY_SIGN
  }

  private final Terms terms;
  private final ClaimEncoder encoder;

  ExactRecurrences(Terms terms, ClaimEncoder encoder) {
    this.terms = terms;
    this.encoder = encoder;
  }

  /**
   * Returns the candidates for a phi that is said to be this recurrence. They do not rely on it.
   */
  List<Goal> of(String phi, Expression.Recurrence recurrence) {
    List<Goal> goals = new ArrayList<>();
    if (!(recurrence.step() instanceof Expression.Literal)) {
      goals.add(goal(phi, recurrence, Direction.UP, Comparison.ULE));
      goals.add(goal(phi, recurrence, Direction.DOWN, Comparison.ULE));
    }
    goals.add(goal(phi, recurrence, Direction.BY_SIGN, Comparison.ULE));
    goals.add(goal(phi, recurrence, Direction.BY_SIGN, Comparison.SLE));
    return goals;
  }

  /**
   * If the distance moved fits the type, the phi has wrapped exactly when it lies behind its start.
   */
  private Goal goal(
      String phi, Expression.Recurrence recurrence, Direction direction, Comparison order) {
    return Goal.aboutProduct(
        () -> Names.local(phi) + " is exact, " + direction + " in the order " + order.keyword(),
        frame -> {
          LaneTerms value = encoder.number(frame.get(phi));
          List<LaneTerms> operands = encoder.values(recurrence.operands(), frame);
          Term start = operands.get(0).bits();
          Term step = operands.get(1).bits();
          Term down =
              direction == Direction.BY_SIGN
                  ? terms.isNegative(step)
                  : terms.bool(direction == Direction.DOWN);
          Term count = frame.get(new Ghost.Count(recurrence.loop())).bits();
          Term low = terms.zext(count, step.width());
          Term tooFar =
              terms.any(
                  List.of(
                      frame.get(new Ghost.Overflowed(recurrence.loop())).bits(),
                      terms.ne(terms.zext(low, count.width()), count),
                      terms.binary(Op.UMUL_OVERFLOW, low, terms.ite(down, terms.neg(step), step)),
                      terms.not(
                          terms.ite(
                              down,
                              encoder.compare(value.bits(), order, start),
                              encoder.compare(start, order, value.bits())))));
          Term moves = terms.not(terms.or(encoder.anyPoison(operands), terms.is(step, 0)));
          return encoder.unless(value, terms.and(moves, tooFar));
        });
  }
}
