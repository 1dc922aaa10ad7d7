package dev.soundcheck.runner.internal.opt;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.verify.Verdict;
import java.util.Locale;

/**
 * What one run of {@code opt} gave.
 *
 * @param problem why it did not finish, in a line for the user; empty if it did
 */
public record OptResult(Ending ending, String out, String err, String problem) {
  /** How a run ended. */
  public enum Ending {
    FINISHED,
    /** The program could not be started. */
    MISSING,
    /** It found fault with the module or with the passes. */
    REJECTED,
    CRASHED,
    TIMED_OUT,
    TOO_MUCH_OUTPUT,
    /** The user stopped the run, so nothing is learnt about {@code opt}. */
    INTERRUPTED
  }

  /** Returns whether {@code opt} ran to its end and exited with 0. */
  public boolean succeeded() {
    return ending == Ending.FINISHED;
  }

  /** Returns the item for a failed run: an error if the user can mend it, and otherwise unknown. */
  public Item failure(Origin origin) {
    Verdict verdict =
        switch (ending) {
          case FINISHED -> throw new IllegalStateException("opt did not fail");
          case MISSING, REJECTED -> Verdict.ERROR;
          case CRASHED, TIMED_OUT, TOO_MUCH_OUTPUT, INTERRUPTED -> Verdict.UNKNOWN;
        };
    String how = ending.name().toLowerCase(Locale.ROOT).replace('_', '-');
    return Item.builder(origin, verdict).reason(problem).field("opt", how).build();
  }
}
