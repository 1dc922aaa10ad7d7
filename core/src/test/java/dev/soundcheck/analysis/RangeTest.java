package dev.soundcheck.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The suite {@code ranges} tries every narrow range; these are the edges of the interface. */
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
    assertThrows(IllegalStateException.class, () -> Range.empty(8).signedMin());
  }

  @Test
  void bitsTrimBothEndsOfAWrappedRange() {
    KnownBits fours = KnownBits.of(8, BigInteger.valueOf(3), BigInteger.ZERO);
    assertEquals("??????00", fours.toString());
    assertEquals(Range.between(8, -4, 8), fours.narrow(Range.between(8, -7, 11)));
  }
}
