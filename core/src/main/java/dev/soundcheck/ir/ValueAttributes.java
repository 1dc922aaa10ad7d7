package dev.soundcheck.ir;

import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is promised of a parameter, an argument or a result.
 *
 * @param noundef undef or poison here is undefined behaviour
 * @param ranges a lane outside all of these becomes poison; none means no limit. An attribute has
 *     at most one, and {@code !range} metadata may have more.
 * @param returned the function returns this argument
 * @param others the rest, such as {@code zeroext}, as written. Two sides must agree on them.
 */
public record ValueAttributes(
    boolean noundef, List<Interval> ranges, boolean returned, List<String> others) {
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
        && others.equals(that.others);
  }

  @Override
  public int hashCode() {
    return Objects.hash(noundef, ranges, returned, others);
  }
}
