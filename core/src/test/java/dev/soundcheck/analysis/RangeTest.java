package dev.soundcheck.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Interval;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Ranges and known bits as sets. The suite {@code ranges} also tries every range of four bits. */
class RangeTest {
  @Test
  void printsSignedHalfOpenBounds() {
    assertEquals("[10,21)", Range.between(32, 10, 20).toString());
    assertEquals("[0,-128)", Range.nonNegative(8).toString());
    assertEquals("full-set", Range.between(8, -300, 300).toString());
    assertEquals("empty-set", Range.between(8, 1, 0).toString());
  }

  @Test
  void addsRoundTheTop() {
    assertEquals(Range.between(8, 4, 10), Range.between(8, 250, 255).add(Range.between(8, 10, 11)));
  }

  @Test
  void aUnionLeavesOutTheWidestGapInAnyOrder() {
    List<Range> parts =
        new ArrayList<>(List.of(Range.of(8, 0), Range.of(8, 100), Range.of(8, 170)));
    for (int turn = 0; turn < parts.size(); turn++) {
      Collections.rotate(parts, 1);
      assertEquals(Range.between(8, 100, 256), Range.union(8, parts));
    }
  }

  @Test
  void refusesMixedWidthsAndTheBoundsOfNothing() {
    assertThrows(IllegalArgumentException.class, () -> Range.full(8).union(Range.full(9)));
    assertThrows(IllegalArgumentException.class, () -> Range.full(0));
    assertThrows(IllegalArgumentException.class, () -> Range.full(8).add(Range.full(9)));
    assertThrows(IllegalArgumentException.class, () -> Range.union(8, List.of(Range.full(9))));
    assertThrows(IllegalArgumentException.class, () -> KnownBits.unknown(0));
    KnownBits eight = KnownBits.unknown(8);
    KnownBits nine = KnownBits.unknown(9);
    assertThrows(IllegalArgumentException.class, () -> eight.union(nine));
    assertThrows(IllegalArgumentException.class, () -> eight.intersect(nine));
    assertThrows(IllegalArgumentException.class, () -> eight.contains(nine));
    assertThrows(IllegalArgumentException.class, () -> eight.narrow(Range.full(9)));
    assertThrows(IllegalStateException.class, () -> Range.empty(8).signedMin());
  }

  private static Set<Integer> members(Predicate<BigInteger> isMember) {
    return IntStream.range(0, 8)
        .filter(v -> isMember.test(BigInteger.valueOf(v)))
        .boxed()
        .collect(Collectors.toSet());
  }

  @Test
  void aUnionOrIntersectionIsASmallestRangeThatHoldsItsMembers() {
    Map<Range, Set<Integer>> all = new HashMap<>();
    NarrowSets.ranges(3).forEach(range -> all.put(range, members(range::contains)));
    assertEquals(58, Set.copyOf(all.values()).size());
    Map<Set<Integer>, Integer> least = new HashMap<>();
    BiConsumer<Range, Set<Integer>> check =
        (answer, wanted) -> {
          assertTrue(all.get(answer).containsAll(wanted), () -> answer + " for " + wanted);
          assertEquals(
              least.computeIfAbsent(
                  wanted,
                  unused ->
                      all.values().stream()
                          .filter(set -> set.containsAll(wanted))
                          .mapToInt(Set::size)
                          .min()
                          .orElseThrow()),
              answer.size().intValue());
        };
    for (Range a : all.keySet()) {
      for (Range b : all.keySet()) {
        check.accept(a.union(b), members(v -> a.contains(v) || b.contains(v)));
        check.accept(a.intersect(b), members(v -> a.contains(v) && b.contains(v)));
        assertEquals(all.get(a).containsAll(all.get(b)), a.contains(b));
        assertEquals(all.get(a).equals(all.get(b)), a.equals(b));
      }
    }
  }

  @Test
  void bitsTrimARangeToItsFirstAndLastMembersThatHaveThem() {
    for (KnownBits bits : NarrowSets.knownBits(3).toList()) {
      for (Range range : NarrowSets.ranges(3).toList()) {
        List<Long> kept =
            LongStream.range(0, range.size().longValue())
                .map(i -> range.lower().longValue() + i)
                .filter(v -> bits.contains(BigInteger.valueOf(v)))
                .boxed()
                .toList();
        assertEquals(
            kept.isEmpty()
                ? Range.empty(3)
                : Range.between(3, kept.get(0), kept.get(kept.size() - 1)),
            bits.narrow(range));
      }
      for (KnownBits other : NarrowSets.knownBits(3).toList()) {
        assertEquals(
            members(bits::contains).containsAll(members(other::contains)), bits.contains(other));
        assertEquals(members(bits::contains).equals(members(other::contains)), bits.equals(other));
      }
    }
  }

  @Test
  void givesItsEndsEitherWay() {
    Range range = Range.of(8, new Interval(BigInteger.valueOf(250), BigInteger.valueOf(3)));
    assertEquals(
        "[0, 255, -6, 2]",
        List.of(range.unsignedMin(), range.unsignedMax(), range.signedMin(), range.signedMax())
            .toString());
    assertFalse(range.isNonNegative());
    assertTrue(Range.between(8, 0, 127).isNonNegative());
    assertEquals("[-128,-6)", Range.satisfying(Comparison.SLT, range).toString());
  }

  @Test
  void bitsTrimBothEndsOfAWrappedRange() {
    KnownBits fours = KnownBits.of(8, BigInteger.valueOf(3), BigInteger.ZERO);
    assertEquals("??????00", fours.toString());
    assertEquals(Range.between(8, -4, 8), fours.narrow(Range.between(8, -7, 11)));
  }
}
