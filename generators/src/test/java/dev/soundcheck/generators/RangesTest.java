package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RangesTest {
  @Test
  void enumeratesEachSetOnce() {
    assertEquals(16 * 15 + 2, Set.copyOf(Ranges.all(4)).size());
    assertEquals(16 * 15 + 2, Ranges.all(4).size());
    assertEquals(81 + 1, Set.copyOf(Ranges.allKnownBits(4)).size());
    assertThrows(IllegalArgumentException.class, () -> Ranges.all(9));
  }

  @Provide
  Arbitrary<Range> ranges() {
    return Values.widths().flatMap(Ranges::ranges).arbitrary();
  }

  @Provide
  Arbitrary<KnownBits> bits() {
    return Values.widths().flatMap(Ranges::knownBits).arbitrary();
  }

  @Property(seed = "1")
  boolean membersBelongToTheirRange(@ForAll("ranges") Range range, @ForAll Random random) {
    return range.contains(Ranges.members(range).next(random));
  }

  @Property(seed = "1")
  boolean membersHaveTheirBits(@ForAll("bits") KnownBits bits, @ForAll Random random) {
    return bits.contains(Ranges.members(bits).next(random));
  }

  @Test
  void randomRangesIncludeTheAwkwardOnes() {
    List<Range> ranges = Ranges.ranges(64).samples(1, 200);
    assertTrue(ranges.stream().anyMatch(Range::isFull));
    assertTrue(ranges.stream().anyMatch(range -> range.singleValue().isPresent()));
    assertTrue(
        ranges.stream()
            .anyMatch(r -> r.upper().signum() > 0 && r.upper().compareTo(r.lower()) < 0));
  }
}
