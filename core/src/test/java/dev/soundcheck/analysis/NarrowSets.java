package dev.soundcheck.analysis;

import java.math.BigInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every range, and every set of known bits, of a few bits. */
final class NarrowSets {
  private NarrowSets() {}

  static Stream<Range> ranges(int width) {
    int count = 1 << width;
    return IntStream.range(0, count * (count + 1))
        .mapToObj(i -> Range.between(width, i % count, i % count + i / count - 1L))
        .distinct();
  }

  static Stream<KnownBits> knownBits(int width) {
    return IntStream.range(0, 1 << (2 * width))
        .mapToObj(i -> KnownBits.of(width, BigInteger.valueOf(i), BigInteger.valueOf(i >> width)))
        .distinct();
  }

  /** Reads what {@link KnownBits#toString} writes. */
  static KnownBits knownBits(String text) {
    return KnownBits.of(
        text.length(),
        new BigInteger(text.replace('?', '1'), 2).not(),
        new BigInteger(text.replace('?', '0'), 2));
  }
}
