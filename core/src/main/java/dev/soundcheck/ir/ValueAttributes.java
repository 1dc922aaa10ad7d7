package dev.soundcheck.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is promised of a parameter, an argument or a result.
 *
 * @param noundef undef or poison here is undefined behaviour
 * @param ranges a lane outside all of these becomes poison; none means no limit. An attribute has
 *     at most one, and {@code !range} metadata may have more.
 * @param returned the function returns this argument
 * @param others the rest, such as {@code zeroext}, and {@code nonnull}, as written
 * @param nofpclass a float in one of these classes becomes poison. It is a mask as {@code
 *     llvm.is.fpclass} takes.
 * @param pointee the type of a {@code byval} or {@code sret}, whose keyword is among the others
 */
public record ValueAttributes(
    boolean noundef,
    List<Interval> ranges,
    boolean returned,
    List<String> others,
    int nofpclass,
    Optional<Type> pointee) {
  /** No attribute. */
  public static final ValueAttributes NONE =
      new ValueAttributes(false, List.of(), false, List.of());

  /** Just {@code noundef}. */
  public static final ValueAttributes NOUNDEF =
      new ValueAttributes(true, List.of(), false, List.of());

  /** Copies the lists. */
  public ValueAttributes {
    ranges = List.copyOf(ranges);
    others = List.copyOf(others);
  }

  /** Makes attributes that name no type. */
  public ValueAttributes(
      boolean noundef,
      List<Interval> ranges,
      boolean returned,
      List<String> others,
      int nofpclass) {
    this(noundef, ranges, returned, others, nofpclass, Optional.empty());
  }

  /** Makes attributes that exclude no class of floats. */
  public ValueAttributes(
      boolean noundef, List<Interval> ranges, boolean returned, List<String> others) {
    this(noundef, ranges, returned, others, 0);
  }

  /** Returns whether some values become poison, by a range or by their class. */
  public boolean excludesValues() {
    return !ranges.isEmpty() || nofpclass != 0;
  }

  /** Returns whether the unsigned {@code value} stays as it is, rather than becoming poison. */
  public boolean allows(BigInteger value) {
    return ranges.isEmpty() || ranges.stream().anyMatch(range -> range.contains(value));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueAttributes that
        && noundef == that.noundef
        && ranges.equals(that.ranges)
        && returned == that.returned
        && others.equals(that.others)
        && nofpclass == that.nofpclass
        && pointee.equals(that.pointee);
  }

  @Override
  public int hashCode() {
    return Objects.hash(noundef, ranges, returned, others, nofpclass);
  }
}
