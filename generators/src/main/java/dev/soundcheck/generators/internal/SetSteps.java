package dev.soundcheck.generators.internal;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Lane;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The steps by which numbers, ranges and known bits shrink, each within its width. */
public final class SetSteps {
  private SetSteps() {}

  /** Returns unsigned numbers that are nearer zero when read as signed ones, the nearest first. */
  public static Stream<BigInteger> smaller(int width, BigInteger number) {
    BigInteger value = Lane.of(width, number).signed(width);
    return Stream.concat(
            towardsZero(value.abs()).map(less -> value.signum() < 0 ? less.negate() : less),
            Stream.of(value.negate())
                .filter(other -> other.signum() > 0 && other.bitLength() < width))
        .map(other -> Lane.of(width, other).unsigned());
  }

  /** Returns ranges, none empty, that have fewer members or start nearer zero. */
  public static Stream<Range> smaller(Range range) {
    int width = range.width();
    BigInteger size = range.size();
    Stream<Range> shorter =
        towardsZero(size)
            .filter(kept -> kept.signum() > 0)
            .flatMap(
                kept ->
                    Stream.of(range.lower(), range.lower().add(size).subtract(kept))
                        .map(lower -> Range.ofSize(width, lower, kept)));
    Stream<Range> moved =
        range.isFull()
            ? Stream.empty()
            : smaller(width, range.lower()).map(lower -> Range.ofSize(width, lower, size));
    return Stream.concat(shorter, moved);
  }

  /** Returns sets, none empty, in which more bits are known, or fewer are ones. */
  public static Stream<KnownBits> smaller(KnownBits bits) {
    int width = bits.width();
    List<KnownBits> smaller = new ArrayList<>();
    for (int bit = width - 1; bit >= 0; bit--) {
      if (!bits.zeros().testBit(bit)) {
        smaller.add(KnownBits.of(width, bits.zeros().setBit(bit), bits.ones().clearBit(bit)));
        if (!bits.ones().testBit(bit)) {
          smaller.add(KnownBits.of(width, bits.zeros(), bits.ones().setBit(bit)));
        }
      }
    }
    return smaller.stream();
  }

  /** Returns 0, and then numbers that halve the rest of the way to a natural {@code number}. */
  private static Stream<BigInteger> towardsZero(BigInteger number) {
    return Stream.iterate(number, gap -> gap.signum() > 0, gap -> gap.shiftRight(1))
        .map(number::subtract);
  }
}
