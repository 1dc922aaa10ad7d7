package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Interval;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive integers of one width, which may wrap round: at i8, [250,3) holds 250 to 255 and 0 to
 * 2. A range is neither signed nor unsigned, and any number given to it is first wrapped to its
 * width. It is immutable, and equal to another with the same width and members.
 *
 * <p>A width that is not positive, or ranges of two widths, give {@link IllegalArgumentException}.
 * To ask for the least or greatest member of the empty range gives {@link IllegalStateException}.
 */
public final class Range {
  private final int width;
  private final BigInteger lower;
  private final BigInteger size;

  // Nearly every operation starts from these. Threads that race compute equal, immutable lists.
  private @Nullable List<Span> unsignedPieces;
  private @Nullable List<Span> signedPieces;

  private Range(int width, BigInteger lower, BigInteger size) {
    if (width < 1) {
      throw new IllegalArgumentException("the width must be positive, not " + width);
    }
    this.width = width;
    this.lower = lower;
    this.size = size;
  }

  /** Returns the range of a value that is always poison, or never computed. */
  public static Range empty(int width) {
    return new Range(width, ZERO, ZERO);
  }

  /** Returns the range that says nothing. */
  public static Range full(int width) {
    return new Range(width, ZERO, ONE.shiftLeft(width));
  }

  /** Returns the range of just {@code value}. */
  public static Range of(int width, BigInteger value) {
    return ofSize(width, value, ONE);
  }

  /** Returns the range of just {@code value}. */
  public static Range of(int width, long value) {
    return of(width, BigInteger.valueOf(value));
  }

  /** Returns {@code size} values from {@code lower} upwards, or all if there are not so many. */
  public static Range ofSize(int width, BigInteger lower, BigInteger size) {
    if (size.signum() <= 0) {
      return empty(width);
    }
    return size.bitLength() > width ? full(width) : new Range(width, wrap(width, lower), size);
  }

  /** Returns the integers from {@code min} to {@code max} inclusive; none if they are reversed. */
  public static Range between(int width, BigInteger min, BigInteger max) {
    return ofSize(width, min, max.subtract(min).add(ONE));
  }

  /** Returns the integers from {@code min} to {@code max} inclusive; none if they are reversed. */
  public static Range between(int width, long min, long max) {
    return between(width, BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  /** Returns the members of LLVM's half-open {@code interval}. */
  public static Range of(int width, Interval interval) {
    return ofSize(
        width, interval.lower(), wrap(width, interval.upper().subtract(interval.lower())));
  }

  /** Returns the values that are not negative as signed numbers. */
  public static Range nonNegative(int width) {
    return ofSize(width, ZERO, ONE.shiftLeft(width - 1));
  }

  /**
   * Returns a smallest range that holds all of {@code ranges}, whatever their order. That is the
   * circle of values without the widest gap between them.
   */
  public static Range union(int width, Collection<Range> ranges) {
    List<Span> spans = new ArrayList<>();
    for (Range range : ranges) {
      range.requireWidth(width);
      spans.addAll(range.pieces(false));
    }
    if (spans.isEmpty()) {
      return empty(width);
    }
    spans.sort(Comparator.comparing(Span::min));
    BigInteger modulus = ONE.shiftLeft(width);
    BigInteger reach = ZERO;
    for (Span span : spans) {
      reach = reach.max(span.max());
    }
    // The gap across zero comes first, so a tie goes to the range that does not wrap.
    reach = reach.subtract(modulus);
    BigInteger gap = ZERO;
    BigInteger lower = ZERO;
    for (Span span : spans) {
      BigInteger before = span.min().subtract(reach).subtract(ONE);
      if (before.compareTo(gap) > 0) {
        gap = before;
        lower = span.min();
      }
      reach = reach.max(span.max());
    }
    return ofSize(width, lower, modulus.subtract(gap));
  }

  /** Returns exactly the x for which {@code x comparison y} holds for some y in {@code other}. */
  public static Range allowedBy(Comparison comparison, Range other) {
    int width = other.width;
    if (other.isEmpty()) {
      return other;
    }
    Span all = Span.all(width, comparison.isSigned());
    Span bounds = other.bounds(comparison.isSigned());
    return switch (comparison) {
      case EQ -> other;
      case NE -> other.size.equals(ONE) ? other.complement() : full(width);
      case ULT, SLT -> between(width, all.min(), bounds.max().subtract(ONE));
      case ULE, SLE -> between(width, all.min(), bounds.max());
      case UGT, SGT -> between(width, bounds.min().add(ONE), all.max());
      case UGE, SGE -> between(width, bounds.min(), all.max());
    };
  }

  /** Returns exactly the x for which {@code x comparison y} holds for every y in {@code other}. */
  public static Range satisfying(Comparison comparison, Range other) {
    return allowedBy(comparison.inverse(), other).complement();
  }

  /** Returns the number of bits in each member. */
  public int width() {
    return width;
  }

  /** Returns the first member as an unsigned number; zero for the empty and the full range. */
  public BigInteger lower() {
    return lower;
  }

  /** Returns the unsigned value after the last member; zero for the empty and the full range. */
  public BigInteger upper() {
    return wrap(width, lower.add(size));
  }

  /** Returns the number of members. */
  public BigInteger size() {
    return size;
  }

  /** Returns whether there is no member. */
  public boolean isEmpty() {
    return size.signum() == 0;
  }

  /** Returns whether every value is a member. */
  public boolean isFull() {
    return size.bitLength() > width;
  }

  /** Returns whether no member is negative as a signed number. */
  public boolean isNonNegative() {
    return nonNegative(width).contains(this);
  }

  /** Returns the only member as an unsigned number, if there is exactly one. */
  public Optional<BigInteger> singleValue() {
    return size.equals(ONE) ? Optional.of(lower) : Optional.empty();
  }

  /** Returns whether {@code value} is a member. */
  public boolean contains(BigInteger value) {
    return wrap(width, value.subtract(lower)).compareTo(size) < 0;
  }

  /** Returns whether every member of {@code other} is a member. */
  public boolean contains(Range other) {
    other.requireWidth(width);
    return isFull()
        || other.isEmpty()
        || wrap(width, other.lower.subtract(lower)).add(other.size).compareTo(size) <= 0;
  }

  /** Returns the least member as an unsigned number. The range must not be empty. */
  public BigInteger unsignedMin() {
    return bounds(false).min();
  }

  /** Returns the greatest member as an unsigned number. The range must not be empty. */
  public BigInteger unsignedMax() {
    return bounds(false).max();
  }

  /** Returns the least member as a signed number. The range must not be empty. */
  public BigInteger signedMin() {
    return bounds(true).min();
  }

  /** Returns the greatest member as a signed number. The range must not be empty. */
  public BigInteger signedMax() {
    return bounds(true).max();
  }

  /** Returns exactly the values that are not members. */
  public Range complement() {
    return ofSize(width, lower.add(size), ONE.shiftLeft(width).subtract(size));
  }

  /** Returns a smallest range that holds the members of both. */
  public Range union(Range other) {
    if (contains(other)) {
      return this;
    }
    return other.contains(this) ? other : union(width, List.of(this, other));
  }

  /**
   * Returns a smallest range that holds the common members. Two ranges that overlap at both ends
   * share two pieces; the result is then the smaller of the two ranges.
   */
  public Range intersect(Range other) {
    if (contains(other)) {
      return other;
    }
    if (other.contains(this)) {
      return this;
    }
    List<Range> common = new ArrayList<>();
    for (Span a : pieces(false)) {
      for (Span b : other.pieces(false)) {
        common.add(a.intersect(b).wrap(width));
      }
    }
    return union(width, common);
  }

  /**
   * Returns exactly the wrapping sums. The operands lie i and j steps past their lower bounds, so
   * the sum lies i + j steps past the sum of those, and every such count occurs.
   */
  public Range add(Range other) {
    other.requireWidth(width);
    return isEmpty() || other.isEmpty()
        ? empty(width)
        : ofSize(width, lower.add(other.lower), size.add(other.size).subtract(ONE));
  }

  /** Returns exactly the wrapping negations. */
  public Range negate() {
    return ofSize(width, ONE.subtract(lower).subtract(size), size);
  }

  /** Returns exactly the wrapping differences. */
  public Range subtract(Range other) {
    return add(other.negate());
  }

  /** Returns the members as unbounded integers in ascending order: no, one or two runs. */
  List<Span> pieces(boolean signed) {
    List<Span> pieces = signed ? signedPieces : unsignedPieces;
    if (pieces == null) {
      pieces = cut(signed);
      if (signed) {
        signedPieces = pieces;
      } else {
        unsignedPieces = pieces;
      }
    }
    return pieces;
  }

  private List<Span> cut(boolean signed) {
    if (isEmpty()) {
      return List.of();
    }
    if (isFull()) {
      return List.of(Span.all(width, signed));
    }
    BigInteger first = signed ? signed(width, lower) : lower;
    BigInteger last = first.add(size).subtract(ONE);
    if (last.bitLength() <= (signed ? width - 1 : width)) {
      return List.of(new Span(first, last));
    }
    Span all = Span.all(width, signed);
    return List.of(
        new Span(all.min(), last.subtract(ONE.shiftLeft(width))), new Span(first, all.max()));
  }

  /** Returns the least and the greatest member. */
  Span bounds(boolean signed) {
    List<Span> pieces = pieces(signed);
    if (pieces.isEmpty()) {
      throw new IllegalStateException("the empty range has no least or greatest member");
    }
    return pieces.size() == 1 ? pieces.get(0) : Span.all(width, signed);
  }

  /** Returns the low {@code width} bits of {@code value} as an unsigned number. */
  static BigInteger wrap(int width, BigInteger value) {
    if (width < Long.SIZE) {
      return BigInteger.valueOf(value.longValue() & ~(-1L << width));
    }
    return value.signum() >= 0 && value.bitLength() <= width
        ? value
        : value.subtract(value.shiftRight(width).shiftLeft(width));
  }

  /** Returns the low {@code width} bits of {@code value} as a signed number. */
  static BigInteger signed(int width, BigInteger value) {
    BigInteger low = wrap(width, value);
    return low.testBit(width - 1) ? low.subtract(ONE.shiftLeft(width)) : low;
  }

  void requireWidth(int expected) {
    if (width != expected) {
      throw new IllegalArgumentException(this + " is a range of i" + width + ", not i" + expected);
    }
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Range other
        && width == other.width
        && lower.equals(other.lower)
        && size.equals(other.size);
  }

  @Override
  public int hashCode() {
    return (width * 31 + lower.hashCode()) * 1_000_003 + size.hashCode();
  }

  /** Returns the range as LLVM prints it: half-open with signed bounds, or by name. */
  @Override
  public String toString() {
    if (isEmpty() || isFull()) {
      return isEmpty() ? "empty-set" : "full-set";
    }
    return "[" + signed(width, lower) + "," + signed(width, upper()) + ")";
  }
}
