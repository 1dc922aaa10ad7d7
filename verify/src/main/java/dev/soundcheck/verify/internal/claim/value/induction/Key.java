package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;

/** Names a register, or a ghost: a piece of state that only the statements need. */
sealed interface Key {
  /** A register. */
  record Named(String name) implements Key {}

  /** The low bits of the number of back edges taken since the loop was entered. */
  record Count(String header) implements Key {}

  /** Whether that number has ever outgrown those bits. */
  record Overflowed(String header) implements Key {}

  /** The value of a recurrence that is not affine. */
  record Chain(Expression.Recurrence recurrence) implements Key {}

  /** Whether some step of a recurrence has wrapped. */
  record Wrapped(Expression.Recurrence recurrence, Wrap wrap) implements Key {}

  /** The sum of the magnitudes of a recurrence's steps. */
  record Distance(Expression.Recurrence recurrence) implements Key {}

  /** What a register held last in this entry to its loop; poison if nothing yet. */
  record Previous(String name) implements Key {}
}
