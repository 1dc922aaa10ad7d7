package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.generators.Ranges;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Trial;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks that a range's views, unions, intersections and regions are both sound and the smallest
 * possible. A set of values is held as a mask with a bit for each.
 */
final class SetOperations {
  private final Range range;
  private final Trial trial;
  private final int width;
  private final int count;

  private SetOperations(Range range, Trial trial) {
    this.range = range;
    this.trial = trial;
    this.width = range.width();
    this.count = 1 << width;
  }

  static Property<Range> property() {
    return Property.exhaustive(
            "sets-to-i4",
            () -> IntStream.rangeClosed(1, 4).boxed().flatMap(width -> Ranges.all(width).stream()))
        .check((range, trial) -> new SetOperations(range, trial).check());
  }

  private void check() {
    int members = mask(range);
    expect("the complement", range.complement(), mask(x -> !has(members, x)));
    for (Range other : Ranges.all(width)) {
      expect("the union with " + other, range.union(other), members | mask(other));
      expect("the intersection with " + other, range.intersect(other), members & mask(other));
      require(range.contains(other) == ((mask(other) & ~members) == 0), "containing " + other);
    }
    for (Comparison comparison : Comparison.values()) {
      String region = "the region of " + comparison.keyword();
      expect(
          region + " for some",
          Range.allowedBy(comparison, range),
          mask(x -> values(members).anyMatch(y -> holds(comparison, x, y))));
      expect(
          region + " for all",
          Range.satisfying(comparison, range),
          mask(x -> values(members).allMatch(y -> holds(comparison, x, y))));
    }
    KnownBits shared = KnownBits.of(range);
    for (KnownBits bits : Ranges.allKnownBits(width)) {
      int having = mask(x -> bits.contains(BigInteger.valueOf(x)));
      require(bits.contains(shared) == ((members & ~having) == 0), "sharing the bits " + bits);
      Range narrowed = bits.narrow(range);
      int ends =
          mask(
              x ->
                  x == narrowed.lower().intValue()
                      || (x + 1) % count == narrowed.upper().intValue());
      require(
          range.contains(narrowed)
              && (members & having & ~mask(narrowed)) == 0
              && (narrowed.isEmpty() || (ends & ~having) == 0),
          "narrowing to the bits " + bits);
    }
    if (members != 0) {
      List<Integer> views =
          Stream.of(range.unsignedMin(), range.unsignedMax(), range.signedMin(), range.signedMax())
              .map(BigInteger::intValue)
              .toList();
      require(
          views.equals(
              List.of(
                  values(members).min().orElseThrow(),
                  values(members).max().orElseThrow(),
                  values(members).map(this::signed).min().orElseThrow(),
                  values(members).map(this::signed).max().orElseThrow())),
          "the least and greatest members");
    }
  }

  private void expect(String what, Range answer, int wanted) {
    int widestGap = 0;
    for (int x = 0, gap = 0; x < 2 * count; x++) {
      gap = has(wanted, x % count) ? 0 : gap + 1;
      widestGap = Math.max(widestGap, Math.min(gap, count));
    }
    require((wanted & ~mask(answer)) == 0 && answer.size().intValue() == count - widestGap, what);
  }

  private void require(boolean holds, String what) {
    if (!holds) {
      trial.fail("for " + range + " at i" + width + ", " + what + " is wrong");
    }
  }

  private boolean holds(Comparison comparison, int x, int y) {
    int order = comparison.isSigned() ? signed(x) - signed(y) : x - y;
    return switch (comparison) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case UGT, SGT -> order > 0;
      case UGE, SGE -> order >= 0;
      case ULT, SLT -> order < 0;
      case ULE, SLE -> order <= 0;
    };
  }

  private int signed(int x) {
    return x < count / 2 ? x : x - count;
  }

  private int mask(Range set) {
    int run = (1 << set.size().intValue()) - 1;
    int turned = run << set.lower().intValue();
    return (turned | (turned >>> count)) & ((1 << count) - 1);
  }

  private int mask(IntPredicate isMember) {
    return IntStream.range(0, count).filter(isMember).map(x -> 1 << x).sum();
  }

  private IntStream values(int mask) {
    return IntStream.range(0, count).filter(x -> has(mask, x));
  }

  private static boolean has(int mask, int x) {
    return (mask >> x & 1) != 0;
  }
}
