package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.term.Term;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something to be shown of every execution: a statement, or a guess at a loop's invariant. */
final class Goal {
  /** What a candidate invariant has in place of a statement's index. */
  static final int CANDIDATE = -1;

  private final Supplier<String> text;
  private final int statement;
  private final @Nullable Function<Frame, Term> broken;

  private Goal(Supplier<String> text, int statement, @Nullable Function<Frame, Term> broken) {
    this.text = text;
    this.statement = statement;
    this.broken = broken;
  }

  static Goal of(int index, Statement statement) {
    return new Goal(statement::toString, index, null);
  }

  /**
   * Returns a guess about the state at a header.
   *
   * @param broken when it is false. It must not depend on the bits of a value that is poison.
   */
  static Goal guess(Supplier<String> text, Function<Frame, Term> broken) {
    return new Goal(text, CANDIDATE, broken);
  }

  boolean isStatement() {
    return statement != CANDIDATE;
  }

  int statement() {
    return statement;
  }

  /** Returns when a guess is false. */
  Term broken(Frame frame) {
    return Objects.requireNonNull(broken).apply(frame);
  }

  @Override
  public String toString() {
    return text.get();
  }
}
