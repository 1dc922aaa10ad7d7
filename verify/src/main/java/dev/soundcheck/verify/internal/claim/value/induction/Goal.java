package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.term.Term;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something to prove of every execution: a statement, or a candidate invariant of a loop. */
final class Goal {
  /** What a candidate invariant has in place of a statement's index. */
  static final int CANDIDATE = -1;

  private final Supplier<String> text;
  private final int statement;
  private final @Nullable Function<Frame, Term> broken;
  private final boolean aboutProduct;

  private Goal(
      Supplier<String> text,
      int statement,
      @Nullable Function<Frame, Term> broken,
      boolean aboutProduct) {
    this.aboutProduct = aboutProduct;
    this.text = text;
    this.statement = statement;
    this.broken = broken;
  }

  static Goal of(int index, Statement statement) {
    return new Goal(statement::toString, index, null, false);
  }

  /**
   * Returns a candidate invariant for a loop's header.
   *
   * @param broken when the candidate is false. It must not depend on the bits of a poison value.
   */
  static Goal guess(Supplier<String> text, Function<Frame, Term> broken) {
    return new Goal(text, CANDIDATE, broken, false);
  }

  /** As {@link #guess}, for a candidate that is cheap only under {@link ProductLaws}. */
  static Goal aboutProduct(Supplier<String> text, Function<Frame, Term> broken) {
    return new Goal(text, CANDIDATE, broken, true);
  }

  /** Returns whether a query at this effort should mention the goal. */
  boolean suits(Effort effort) {
    return !aboutProduct || effort.products() == Effort.Products.ORDERED;
  }

  boolean isStatement() {
    return statement != CANDIDATE;
  }

  int statement() {
    return statement;
  }

  /** Returns when a candidate invariant is false. */
  Term broken(Frame frame) {
    return Objects.requireNonNull(broken).apply(frame);
  }

  @Override
  public String toString() {
    return text.get();
  }
}
