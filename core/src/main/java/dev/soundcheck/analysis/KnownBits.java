package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The integers of one width that have certain bits set and certain bits clear. It is immutable, and
 * equal to another with the same width and members.
 *
 * <p>A width that is not positive, or sets of two widths, give {@link IllegalArgumentException}.
 */
public final class KnownBits {
  private final int width;
  private final BigInteger zeros;
  private final BigInteger ones;

  private KnownBits(int width, BigInteger zeros, BigInteger ones) {
    if (width < 1) {
      throw new IllegalArgumentException("the width must be positive, not " + width);
    }
    this.width = width;
    this.zeros = zeros;
    this.ones = ones;
  }

  /** Returns the set that says nothing. */
  public static KnownBits unknown(int width) {
    return new KnownBits(width, ZERO, ZERO);
  }

  /** Returns the set of no value, in which every bit is known to be both zero and one. */
  public static KnownBits empty(int width) {
    BigInteger all = ONE.shiftLeft(width).subtract(ONE);
    return new KnownBits(width, all, all);
  }

  /** Returns the set of just {@code value}, wrapped to the width. */
  public static KnownBits of(int width, BigInteger value) {
    return of(width, value.not(), value);
  }

  /**
   * Returns the values with the bits of {@code zeros} clear and those of {@code ones} set: none if
   * the masks share a bit.
   */
  public static KnownBits of(int width, BigInteger zeros, BigInteger ones) {
    BigInteger clear = Range.wrap(width, zeros);
    BigInteger set = Range.wrap(width, ones);
    return clear.and(set).signum() != 0 ? empty(width) : new KnownBits(width, clear, set);
  }

  /** Returns all the bits that the members of {@code range} share. */
  public static KnownBits of(Range range) {
    if (range.isEmpty()) {
      return empty(range.width());
    }
    // Below the first bit in which the bounds differ, both 0111... and 1000... lie between them.
    Span bounds = range.bounds(false);
    BigInteger shared = ONE.shiftLeft(bounds.min().xor(bounds.max()).bitLength()).negate();
    return of(range.width(), shared.andNot(bounds.min()), shared.and(bounds.min()));
  }

  /** Returns the number of bits in each member. */
  public int width() {
    return width;
  }

  /** Returns a mask of the bits that are clear in every member. */
  public BigInteger zeros() {
    return zeros;
  }

  /** Returns a mask of the bits that are set in every member. */
  public BigInteger ones() {
    return ones;
  }

  /** Returns whether there is no member. */
  public boolean isEmpty() {
    return zeros.testBit(0) && ones.testBit(0);
  }

  /** Returns whether no bit is known. */
  public boolean isUnknown() {
    return zeros.signum() == 0 && ones.signum() == 0;
  }

  /** Returns whether {@code value}, wrapped to the width, is a member. */
  public boolean contains(BigInteger value) {
    return value.and(zeros).signum() == 0 && ones.andNot(value).signum() == 0;
  }

  /** Returns whether every member of {@code other} is a member. */
  public boolean contains(KnownBits other) {
    requireSameWidth(other);
    return zeros.andNot(other.zeros).signum() == 0 && ones.andNot(other.ones).signum() == 0;
  }

  /** Returns how many of the lowest bits are known to be zero. */
  public int trailingZeros() {
    return zeros.not().getLowestSetBit();
  }

  /** Returns the bits that are known, and the same, in both. */
  public KnownBits union(KnownBits other) {
    requireSameWidth(other);
    return of(width, zeros.and(other.zeros), ones.and(other.ones));
  }

  /** Returns exactly the common members. */
  public KnownBits intersect(KnownBits other) {
    requireSameWidth(other);
    return of(width, zeros.or(other.zeros), ones.or(other.ones));
  }

  /** Returns the range from the least member to the greatest, as unsigned numbers. */
  public Range range() {
    return Range.between(width, ones, Range.wrap(width, zeros.not()));
  }

  /** Returns the members of {@code range} from the first to the last that have these bits. */
  public Range narrow(Range range) {
    range.requireWidth(width);
    if (isUnknown()) {
      return range;
    }
    if (isEmpty() || range.isEmpty()) {
      return Range.empty(width);
    }
    if (!range.isFull() && contains(range.lower()) && contains(range.upper().subtract(ONE))) {
      return range;
    }
    BigInteger first = atLeast(range.lower());
    // Complementing reverses the order: the last member is the first among the complements.
    BigInteger last = not().atLeast(range.lower().add(range.size()).negate()).not();
    return Range.between(width, first, last);
  }

  /** Returns the complements of the members. */
  KnownBits not() {
    return new KnownBits(width, /* zeros= */ ones, /* ones= */ zeros);
  }

  /** Returns the least unbounded integer from {@code bound} up whose low bits are a member. */
  private BigInteger atLeast(BigInteger bound) {
    int wrong = bound.and(zeros).or(ones.andNot(bound)).bitLength() - 1;
    if (wrong < 0) {
      return bound;
    }
    // Set the lowest settable clear bit at or above the highest mismatching bit. If there is no
    // such bit, the carry goes past the width.
    BigInteger blocked = bound.or(zeros).or(ONE.shiftLeft(wrong).subtract(ONE));
    int raised = Range.wrap(width, blocked).not().getLowestSetBit();
    return bound.shiftRight(raised).add(ONE).shiftLeft(raised).or(ones);
  }

  private void requireSameWidth(KnownBits other) {
    if (width != other.width) {
      throw new IllegalArgumentException(this + " and " + other + " differ in width");
    }
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof KnownBits other
        && width == other.width
        && zeros.equals(other.zeros)
        && ones.equals(other.ones);
  }

  @Override
  public int hashCode() {
    return Objects.hash(width, zeros, ones);
  }

  /** Returns the bits from the highest down: 0, 1, or ? where unknown; all ! for the empty set. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (int bit = width - 1; bit >= 0; bit--) {
      text.append("?01!".charAt((zeros.testBit(bit) ? 1 : 0) + (ones.testBit(bit) ? 2 : 0)));
    }
    return text.toString();
  }
}
