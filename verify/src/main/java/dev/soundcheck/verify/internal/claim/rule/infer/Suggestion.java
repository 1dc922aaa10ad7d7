package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Rule;
import java.util.Locale;
import java.util.Optional;

/**
 * A changed rule that has been proved.
 *
 * @param summary what was changed, in a line
 * @param widths where it was proved, such as {@code i1 to i64}
 * @param stop why and where the proof stopped short of the widths asked for, or nothing if it did
 *     not. A rule with such a partial proof has a precondition that excludes the wider types, so it
 *     is right as it stands.
 */
public record Suggestion(
    Kind kind, String summary, Rule rule, String widths, String stop, Optional<Weakness> weakness) {
  /** What a suggestion changes. */
  public enum Kind {
    /** Takes flags from the target of a wrong rule. */
    DROP_TARGET_FLAGS,
    /** Asks the source of a wrong rule for more flags. */
    REQUIRE_SOURCE_FLAGS,
    /** Freezes inputs in the target of a wrong rule. */
    FREEZE,
    /** Changes a number in the target of a wrong rule that has no symbol and no free type. */
    CHANGE_CONSTANT,
    /** Adds to the precondition of a wrong rule. */
    PRECONDITION,
    /** Gives the target of a right rule more flags. */
    KEEP_TARGET_FLAGS,
    /** Gives the target more flags where the source has more. */
    CARRY_FLAGS,
    /** Takes flags from the source of a right rule. */
    DROP_SOURCE_FLAGS,
    /** Lets a right rule apply more often. */
    WEAKER_PRECONDITION;

    /** Returns the name in JSON, such as {@code drop-target-flags}. */
    public String keyword() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Returns whether it was proved at all the widths asked for. */
  public boolean complete() {
    return stop.isEmpty();
  }

  Suggestion with(Weakness other) {
    return new Suggestion(kind, summary, rule, widths, stop, Optional.of(other));
  }
}
