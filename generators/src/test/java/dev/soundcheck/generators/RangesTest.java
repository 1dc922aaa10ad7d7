package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangesTest {
  @Test
  void enumeratesEachSetOnce() {
    assertEquals(16 * 15 + 2, Set.copyOf(Ranges.all(4)).size());
    assertEquals(16 * 15 + 2, Ranges.all(4).size());
    assertEquals(81 + 1, Set.copyOf(Ranges.allKnownBits(4)).size());
    assertThrows(IllegalArgumentException.class, () -> Ranges.all(9));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8, 65})
  void membersBelongToTheirSets(int width) {
    Random random = new Random(width);
    for (int i = 0; i < 500; i++) {
      Range range = Ranges.ranges(width).next(random);
      KnownBits bits = Ranges.knownBits(width).next(random);
      assertTrue(range.contains(Ranges.members(range).next(random)), range.toString());
      assertTrue(bits.contains(Ranges.members(bits).next(random)), bits.toString());
    }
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
