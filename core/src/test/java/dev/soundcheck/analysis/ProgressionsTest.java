package dev.soundcheck.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressionsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void findsTheFirstTermOutsideEveryRange(int width) {
    int count = 1 << width;
    for (int start = 0; start < count; start++) {
      for (int step = 0; step < count; step++) {
        for (int shape = 0; shape < count * (count + 1); shape++) {
          int lower = shape % count;
          Range allowed = Range.between(width, lower, lower + shape / count - 1L);
          assertEquals(
              byTrial(start, step, allowed),
              Progressions.firstOutside(Range.of(width, start), Range.of(width, step), allowed),
              "{" + start + ",+," + step + "} in " + allowed);
        }
      }
    }
  }

  @Test
  void solvesALongWalkAtOnce() {
    Range notOne = Range.of(128, 1).complement();
    BigInteger inverse = BigInteger.valueOf(12345).modInverse(BigInteger.ONE.shiftLeft(128));
    assertEquals(
        Optional.of(inverse),
        Progressions.firstOutside(Range.of(128, 0), Range.of(128, 12345), notOne));
  }

  private static Optional<BigInteger> byTrial(long start, long step, Range allowed) {
    return IntStream.range(0, 1 << allowed.width())
        .filter(k -> !allowed.contains(BigInteger.valueOf(start + k * step)))
        .mapToObj(BigInteger::valueOf)
        .findFirst();
  }
}
