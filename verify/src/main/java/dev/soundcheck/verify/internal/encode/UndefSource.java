package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.verify.internal.term.Term;
import java.util.List;

/** A lane of an argument or of a literal that may be undef. Each is its own object. */
public final class UndefSource {
  private final LaneTerms base;
  private final Term isUndef;
  private final int lane;
  private final boolean partial;
  private List<Term> members = List.of();

  UndefSource(LaneTerms base, Term isUndef, int lane, boolean partial) {
    this.base = base;
    this.isUndef = isUndef;
    this.lane = lane;
    this.partial = partial;
  }

  /** Returns the lane where it is not undef, and one of its values where it is. */
  public LaneTerms base() {
    return base;
  }

  public Term isUndef() {
    return isUndef;
  }

  /** Returns the lane's position in its value. */
  public int lane() {
    return lane;
  }

  /**
   * Returns whether this is a literal. Those of the two sides of a claim are not the same object.
   */
  public boolean isLiteral() {
    return base.bits().isConstant();
  }

  /** Returns whether the lane may be any set of values, rather than all of them. */
  public boolean isPartial() {
    return partial;
  }

  /** Returns the values of a partly undef lane, or none while it is still open to any. */
  public List<Term> members() {
    return members;
  }

  /** Limits all later uses of a partly undef lane to {@code values}, the first being the base. */
  public void close(List<Term> values) {
    members = List.copyOf(values);
  }
}
