package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Abandoned;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.function.Supplier;

/** Holds the making of terms to a deadline, as a {@link Solver} holds the search for a model. */
public final class TimeLimit {
  /** How a reason starts exactly when more time could give a verdict. */
  public static final String RAN_OUT = "time ran out";

  private TimeLimit() {}

  /**
   * Returns the result of {@code work}, or that of {@code late} if the work is still making terms
   * at the deadline. Calls on one factory do not nest: the inner call lifts the limit.
   */
  public static <T> T within(Deadline deadline, Terms terms, Supplier<T> work, Supplier<T> late) {
    terms.until(deadline::hasPassed);
    try {
      return work.get();
    } catch (Abandoned e) {
      return late.get();
    } finally {
      terms.until(() -> false);
    }
  }

  /** Returns whether a solver gave up for lack of time. */
  public static boolean ranOut(Answer answer) {
    return answer instanceof Answer.Unknown unknown && unknown.reason().startsWith(RAN_OUT);
  }
}
