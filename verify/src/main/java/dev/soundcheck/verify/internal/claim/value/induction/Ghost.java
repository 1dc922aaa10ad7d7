package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import dev.soundcheck.verify.internal.encode.StateKey;

/** A ghost variable: a piece of state that only the statements need. */
sealed interface Ghost extends StateKey {

  /** The low bits of the number of back edges taken since the loop was entered. */
  record Count(String header) implements Ghost {}

  /** Whether that number has ever outgrown those bits. */
  record Overflowed(String header) implements Ghost {}

  /** The value of a recurrence that is not affine. */
  record Chain(Expression.Recurrence recurrence) implements Ghost {}

  /** Whether some step of a recurrence has wrapped. */
  record Wrapped(Expression.Recurrence recurrence, Wrap wrap) implements Ghost {}

  /** The sum of the magnitudes of a recurrence's steps. */
  record Distance(Expression.Recurrence recurrence) implements Ghost {}

  /** The last value of a register since its loop was entered, or poison if it has had none. */
  record Previous(String name) implements Ghost {}
}
