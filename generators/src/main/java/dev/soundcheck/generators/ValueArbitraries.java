package dev.soundcheck.generators;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.generators.internal.SetSteps;
import dev.soundcheck.generators.internal.ShrinkSteps;
import dev.soundcheck.generators.internal.Stepwise;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.region.RegionGraph;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives generators of numbers, sets and constants their shrinking steps, edge cases and lists. */
final class ValueArbitraries {
  /** Longer lists are never asked for, and their counts are costly to compute. */
  private static final int WIDEST_LISTED = 8;

  private ValueArbitraries() {}

  /** Returns 0, 1, -1 and the signed limits, as unsigned numbers. */
  private static Stream<BigInteger> edges(int width) {
    BigInteger least = ONE.shiftLeft(width - 1);
    return Stream.of(ZERO, ONE, ONE.negate(), least, least.not())
        .map(number -> Lane.of(width, number).unsigned());
  }

  private static Stream<BigInteger> below(BigInteger count) {
    return Stream.iterate(ZERO, number -> number.compareTo(count) < 0, ONE::add);
  }

  static Generator<Integer> widths(Generator<Integer> draw) {
    return new Tailored<>(
        draw,
        () ->
            Stepwise.<Integer>of(draw::next, width -> Values.WIDTHS.stream().filter(w -> w < width))
                .withEdges(() -> List.of(1, 64, 65, 128))
                .listing(BigInteger.valueOf(Values.WIDTHS.size()), Values.WIDTHS::stream));
  }

  static Generator<BigInteger> members(Range range, Generator<BigInteger> draw) {
    int width = range.width();
    BigInteger last = Lane.of(width, range.upper().subtract(ONE)).unsigned();
    return new Tailored<>(
        draw,
        () ->
            Stepwise.<BigInteger>of(
                    draw::next, n -> SetSteps.smaller(width, n).filter(range::contains))
                .withEdges(
                    () ->
                        Stream.concat(Stream.of(range.lower(), last), edges(width))
                            .map(edge -> Lane.of(width, edge).unsigned())
                            .filter(range::contains)
                            .toList())
                .listing(
                    range.size(),
                    () ->
                        below(range.size())
                            .map(i -> Lane.of(width, range.lower().add(i)).unsigned())));
  }

  static Generator<BigInteger> members(KnownBits bits, Generator<BigInteger> draw) {
    int width = bits.width();
    BigInteger unknown = Lane.of(width, bits.zeros().or(bits.ones()).not()).unsigned();
    BigInteger count = ONE.shiftLeft(unknown.bitCount());
    // Subtracting a mask from one of its subsets, and masking, gives the next subset.
    UnaryOperator<BigInteger> next = subset -> subset.subtract(unknown).and(unknown);
    return new Tailored<>(
        draw,
        () ->
            Stepwise.<BigInteger>of(
                    draw::next,
                    member ->
                        IntStream.range(0, width)
                            .filter(member.and(unknown)::testBit)
                            .mapToObj(member::clearBit))
                .withEdges(() -> List.of(bits.ones(), bits.ones().or(unknown)))
                .listing(
                    count,
                    () ->
                        Stream.iterate(ZERO, next).limit(count.longValue()).map(bits.ones()::or)));
  }

  static Generator<Range> ranges(int width, Generator<Range> draw) {
    return new Tailored<>(
        draw,
        () -> {
          Stepwise<Range> ranges =
              Stepwise.<Range>of(draw::next, SetSteps::smaller).withEdges(() -> edgeRanges(width));
          return width > WIDEST_LISTED ? ranges : listing(ranges, Ranges.all(width));
        });
  }

  /** Returns the full range, and each edge alone, with its successor, and left out. */
  private static List<Range> edgeRanges(int width) {
    List<Range> ranges = new ArrayList<>(List.of(Range.full(width), Range.nonNegative(width)));
    edges(width)
        .forEach(
            edge -> {
              ranges.add(Range.of(width, edge));
              ranges.add(Range.ofSize(width, edge, BigInteger.TWO));
              ranges.add(Range.of(width, edge).complement());
            });
    return ranges;
  }

  static Generator<KnownBits> knownBits(int width, Generator<KnownBits> draw) {
    return new Tailored<>(
        draw,
        () -> {
          Stepwise<KnownBits> sets =
              Stepwise.<KnownBits>of(draw::next, SetSteps::smaller)
                  .withEdges(
                      () ->
                          edges(width)
                              .flatMap(
                                  edge ->
                                      Stream.of(
                                          KnownBits.of(width, edge, ZERO),
                                          KnownBits.of(width, ZERO, edge),
                                          KnownBits.of(width, edge)))
                              .toList());
          return width > WIDEST_LISTED ? sets : listing(sets, Ranges.allKnownBits(width));
        });
  }

  /** Lists all but the first of {@code sets}, which is the empty one. */
  private static <T> Stepwise<T> listing(Stepwise<T> arbitrary, List<T> sets) {
    return arbitrary.listing(BigInteger.valueOf(sets.size() - 1L), () -> sets.stream().skip(1));
  }

  static Generator<Constant> constants(Type type, List<Lane> undefined, Generator<Constant> draw) {
    return new Tailored<>(
        draw,
        () -> {
          Stepwise<Constant> constants =
              Stepwise.<Constant>of(
                      draw::next,
                      constant ->
                          ShrinkSteps.PROVIDED.stream()
                              .flatMap(steps -> steps.smaller(constant))
                              .filter(smaller -> isAllowed(smaller, undefined)))
                  .withEdges(() -> edgeConstants(type, undefined).toList());
          if (!(type instanceof Type.Int)) {
            return constants;
          }
          BigInteger numbers = ONE.shiftLeft(type.width());
          return constants.listing(
              numbers.add(BigInteger.valueOf(undefined.size())),
              () ->
                  Stream.concat(
                      below(numbers).map(n -> Constant.of(type, n)), filled(type, undefined)));
        });
  }

  private static Stream<Constant> edgeConstants(Type type, List<Lane> undefined) {
    Stream<Constant> numbers =
        Type.scalarOf(type) instanceof Type.Floating
            ? DoubleStream.of(0, -0.0, 1, -1, Double.POSITIVE_INFINITY, Double.NaN)
                .mapToObj(number -> Floats.constant(type, number))
            : Type.isIntOrIntVector(type)
                ? edges(type.width()).map(edge -> Constant.of(type, edge))
                : Stream.of(Constant.of(type, 0));
    return Stream.concat(numbers, filled(type, undefined));
  }

  private static Stream<Constant> filled(Type type, List<Lane> lanes) {
    return lanes.stream()
        .map(lane -> new Constant(type, Collections.nCopies(type.laneWidths().size(), lane)));
  }

  private static boolean isAllowed(Constant constant, List<Lane> undefined) {
    return !constant.hasPoison() || undefined.contains(Lane.POISON);
  }

  static Generator<Inputs> inputs(List<Lane> undefined, Generator<Inputs> draw) {
    return new Tailored<>(
        draw,
        () ->
            Stepwise.of(
                draw::next,
                inputs ->
                    ShrinkSteps.PROVIDED.stream()
                        .flatMap(steps -> steps.smaller(inputs))
                        .filter(
                            s -> s.arguments().stream().allMatch(a -> isAllowed(a, undefined)))));
  }

  static Generator<RegionGraph> regionGraphs(int size, Generator<RegionGraph> draw) {
    return new Tailored<>(
        draw,
        () ->
            Stepwise.<RegionGraph>of(
                    draw::next,
                    graph -> ShrinkSteps.PROVIDED.stream().flatMap(steps -> steps.smaller(graph)))
                .withEdges(() -> RegionGraphs.all(Math.min(size, 2)).toList()));
  }
}
