package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValuesTest {

  @Test
  void halfOfAllWideValuesAreEdges() {
    List<BigInteger> edges =
        Stream.of(BigInteger.ZERO, BigInteger.ONE.shiftLeft(64), BigInteger.valueOf(65))
            .flatMap(at -> Stream.of(at.subtract(BigInteger.ONE), at, at.add(BigInteger.ONE)))
            .map(value -> value.mod(BigInteger.ONE.shiftLeft(65)))
            .toList();
    List<BigInteger> values = Values.bits(65).samples(1, 1000);
    assertTrue(values.containsAll(edges));
    assertTrue(values.stream().filter(edges::contains).count() > 450);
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
