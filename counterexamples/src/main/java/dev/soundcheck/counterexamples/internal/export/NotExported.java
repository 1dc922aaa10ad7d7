package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.verify.internal.engine.query.Deadline;

/** Says why something has no form in the format that was asked for. */
public final class NotExported extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotExported(String reason) {
    super(reason, null, false, false);
  }

  /** Throws if {@code deadline} has passed. */
  static void unlessInTime(Deadline deadline) {
    if (deadline.hasPassed()) {
      throw new NotExported("time ran out; give a longer --timeout");
    }
  }
}
