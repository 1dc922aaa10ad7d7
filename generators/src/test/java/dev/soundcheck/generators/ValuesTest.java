package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValuesTest {
  @Test
  void edgesLieAtTheLimits() {
    assertEquals("[0, 1, 2, 7, 8, 9, 127, 128, 129, 254, 255]", Values.edges(8).toString());
    assertEquals("[0, 1]", Values.edges(1).toString());
  }

  @Test
  void halfOfAllWideValuesAreEdges() {
    List<BigInteger> values = Values.bits(65).samples(1, 1000);
    assertTrue(values.containsAll(Values.edges(65)));
    assertTrue(values.stream().filter(Values.edges(65)::contains).count() > 450);
    assertTrue(values.stream().distinct().count() > 250);
    assertTrue(values.stream().allMatch(v -> v.signum() >= 0 && v.bitLength() <= 65));
  }

  @Test
  void awkwardWidthsAreFavoured() {
    List<Integer> widths = Values.widths().samples(1, 2000);
    for (int favoured : List.of(1, 3, 63, 64, 65)) {
      assertTrue(Collections.frequency(widths, favoured) > 2 * Collections.frequency(widths, 48));
    }
  }
}
