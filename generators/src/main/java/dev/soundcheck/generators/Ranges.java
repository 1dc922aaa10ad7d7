package dev.soundcheck.generators;

import static java.math.BigInteger.ONE;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Lane;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Ranges and known bits: all of a narrow width, or random ones that favour the edges. A width out
 * of bounds, or an empty set to draw from, gets an {@link IllegalArgumentException}.
 */
public final class Ranges {
  private static final int WIDEST_ENUMERATED = 8;

  private Ranges() {}

  /** Returns every range of a width from 1 to 8, smallest first, from the empty to the full one. */
  public static List<Range> all(int width) {
    int count = valueCount(width);
    List<Range> ranges = new ArrayList<>(List.of(Range.empty(width)));
    for (int size = 1; size < count; size++) {
      for (long lower = 0; lower < count; lower++) {
        ranges.add(Range.between(width, lower, lower + size - 1));
      }
    }
    ranges.add(Range.full(width));
    return ranges;
  }

  /** Returns every set of known bits of a width from 1 to 8, smallest first, from the empty one. */
  public static List<KnownBits> allKnownBits(int width) {
    int count = valueCount(width);
    List<KnownBits> sets = new ArrayList<>();
    for (int zeros = 0; zeros < count; zeros++) {
      for (int ones = 0; ones < count; ones++) {
        if ((zeros & ones) == 0) {
          sets.add(KnownBits.of(width, BigInteger.valueOf(zeros), BigInteger.valueOf(ones)));
        }
      }
    }
    sets.sort(Comparator.comparingInt(bits -> -bits.zeros().or(bits.ones()).bitCount()));
    sets.add(0, KnownBits.empty(width));
    return sets;
  }

  /** Returns ranges that are never empty: single values, short and long ones, wrapped and full. */
  public static Generator<Range> ranges(int width) {
    Values.requireWidth(width);
    return ValueArbitraries.ranges(
        width,
        random -> {
          Dice dice = new Dice(random);
          BigInteger edge = Values.bits(width).next(random);
          BigInteger few = BigInteger.valueOf(dice.between(2, 9));
          return switch (dice.between(0, 11)) {
            case 0 -> Range.full(width);
            case 1, 2 -> Range.of(width, edge);
            case 3, 4 -> Range.ofSize(width, edge, few);
            case 5 -> Range.ofSize(width, edge.subtract(few).add(ONE), few);
            default -> {
              BigInteger last = Values.bits(width).next(random);
              yield Range.ofSize(
                  width, edge, Lane.of(width, last.subtract(edge)).unsigned().add(ONE));
            }
          };
        });
  }

  /** Returns sets of known bits that are never empty. */
  public static Generator<KnownBits> knownBits(int width) {
    Values.requireWidth(width);
    return ValueArbitraries.knownBits(
        width,
        random -> {
          BigInteger value = Values.bits(width).next(random);
          BigInteger unknown = Values.bits(width).next(random);
          return KnownBits.of(width, value.not().andNot(unknown), value.andNot(unknown));
        });
  }

  /** Returns unsigned members of a range that is not empty, most of them at an edge. */
  public static Generator<BigInteger> members(Range range) {
    if (range.isEmpty()) {
      throw new IllegalArgumentException("the empty set has no member");
    }
    int width = range.width();
    List<BigInteger> edges =
        Stream.of(
                range.lower(),
                range.upper().subtract(ONE),
                range.unsignedMin(),
                range.unsignedMax(),
                range.signedMin(),
                range.signedMax())
            .toList();
    return ValueArbitraries.members(
        range,
        random -> {
          BigInteger value = Values.bits(width).next(random);
          if (random.nextBoolean()) {
            value = new Dice(random).pick(edges);
          } else if (!range.contains(value)) {
            value = range.lower().add(value.mod(range.size()));
          }
          return Lane.of(width, value).unsigned();
        });
  }

  /** Returns unsigned members of a set of known bits that is not empty. */
  public static Generator<BigInteger> members(KnownBits bits) {
    if (bits.isEmpty()) {
      throw new IllegalArgumentException("the empty set has no member");
    }
    return ValueArbitraries.members(
        bits, Values.bits(bits.width()).map(value -> value.andNot(bits.zeros()).or(bits.ones())));
  }

  private static int valueCount(int width) {
    if (width < 1 || width > WIDEST_ENUMERATED) {
      throw new IllegalArgumentException("only widths from 1 to 8 are enumerated, not " + width);
    }
    return 1 << width;
  }
}
