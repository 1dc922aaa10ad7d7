package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Draws random lanes that favour the edge cases of their type. For integers these are the
 * neighbours of zero, of the sign bit, of powers of two and of given hints, and shift amounts. For
 * floats they are the neighbours of zero, infinity, the least normal, powers of two, halves and
 * hints, and NaNs with any payload.
 */
public final class EdgeValues {
  /** The source that has no hint but zero. */
  public static final EdgeValues PLAIN = new EdgeValues(List.of());

  private final List<BigInteger> hints;
  private final long[] lowBitsOfHints;

  /** Takes the signed numbers that the subject of the test mentions. Zero is always a hint. */
  public EdgeValues(Collection<BigInteger> hints) {
    this.hints = Stream.concat(Stream.of(BigInteger.ZERO), hints.stream()).toList();
    this.lowBitsOfHints = this.hints.stream().mapToLong(BigInteger::longValue).toArray();
  }

  /** Returns the distinct bits of the constant operands of the functions, as signed numbers. */
  public static Stream<BigInteger> constantsOf(IrFunction... functions) {
    return Stream.of(functions)
        .flatMap(function -> function.instructions().stream())
        .flatMap(instruction -> instruction.operands().stream())
        .<BigInteger>mapMulti(
            (operand, numbers) -> {
              if (operand instanceof Constant constant) {
                for (int i = 0; i < constant.lanes().size(); i++) {
                  if (constant.lanes().get(i) instanceof Lane.Bits bits) {
                    numbers.accept(bits.signed(constant.type().laneWidths().get(i)));
                  }
                }
              }
            })
        .distinct();
  }

  /** Draws a value for a lane of type {@code lane}. A pointer is null, which needs no memory. */
  public Lane.Bits next(RandomGenerator random, Type lane) {
    return next(random, lane, List.of());
  }

  /** Draws a lane that is sometimes near one of the {@code earlier} lanes, or its complement. */
  public Lane.Bits next(RandomGenerator random, Type lane, List<BigInteger> earlier) {
    if (lane instanceof Type.Floating format) {
      return new Lane.Bits(nextFloat(random, Floats.encoding(format), earlier).bits());
    }
    if (lane instanceof Type.Pointer) {
      return Pointers.of(0, Pointers.NO_BLOCK, 0);
    }
    int width = lane.width();
    BigInteger signBit = BigInteger.ONE.shiftLeft(width - 1);
    BigInteger related = earlier.isEmpty() ? signBit : pick(random, earlier);
    if (width <= Long.SIZE) {
      return Lane.of(width, BigInteger.valueOf(nextLong(random, width, related.longValue())));
    }
    BigInteger centre =
        switch (random.nextInt(8)) {
          case 0 -> BigInteger.ZERO;
          case 1 -> signBit;
          case 2 -> BigInteger.valueOf(random.nextInt(2) * 2L - 1).shiftLeft(random.nextInt(width));
          case 3 -> BigInteger.valueOf(random.nextInt(width));
          case 4 -> pick(random, hints);
          case 5 -> related;
          default -> new BigInteger(width, new Random(random.nextLong()));
        };
    return near(random, width, centre, 1);
  }

  /**
   * Draws a lane for a function with loops. Most draws are likely loop bounds: near a hint, near a
   * trip count of at most {@code maxTripCount}, or the maximum, at which a loop runs longest.
   */
  public Lane.Bits nextLoopInput(RandomGenerator random, Type lane, long maxTripCount) {
    if (!(lane instanceof Type.Int)) {
      return next(random, lane);
    }
    int width = lane.width();
    int radius = random.nextInt(4);
    return switch (random.nextInt(8)) {
      case 0, 1 -> near(random, width, pick(random, hints), radius);
      case 2, 3 ->
          near(random, width, BigInteger.valueOf(random.nextLong(maxTripCount + 1)), radius);
      case 4 ->
          Lane.of(
              width, BigInteger.ONE.shiftLeft(width - random.nextInt(2)).subtract(BigInteger.ONE));
      case 5 -> near(random, width, next(random, lane).unsigned(), radius);
      default -> next(random, lane);
    };
  }

  /** Draws an integer of at most 64 bits without allocating. Bits above the width are arbitrary. */
  public long nextLong(RandomGenerator random, int width, long related) {
    long dice = random.nextLong();
    long offset = (dice >>> 8 & 3) == 0 ? -1 : (dice >>> 8 & 3) == 1 ? 1 : 0;
    int shift = (int) (dice >>> 40) % width;
    long hint = lowBitsOfHints[(int) (dice >>> 16 & 0xffffff) % lowBitsOfHints.length];
    return switch ((int) dice & 15) {
      case 0, 1 -> offset;
      case 2 -> (1L << (width - 1)) + offset;
      case 3 -> (1L << shift) + offset;
      case 4 -> -(1L << shift) + offset;
      case 5, 6 -> shift;
      case 7, 8 -> hint + offset;
      case 9 -> -hint + offset;
      case 10 -> related + offset;
      case 11 -> ~related + offset;
      case 12 -> random.nextLong() >> (Long.SIZE - 1 - shift);
      case 13 -> random.nextLong() << shift;
      default -> random.nextLong();
    };
  }

  private SoftFloat nextFloat(
      RandomGenerator random, SoftFloat.Encoding format, List<BigInteger> earlier) {
    BigInteger infinity = format.infinity(false).bits();
    BigInteger fraction = new BigInteger(format.fractionBits(), new Random(random.nextLong()));
    BigInteger one = BigInteger.valueOf(format.maxExponent()).shiftLeft(format.fractionBits());
    BigInteger binade = BigInteger.ONE.shiftLeft(format.fractionBits());
    BigInteger centre =
        switch (random.nextInt(16)) {
          case 0, 1, 2 -> BigInteger.ZERO;
          case 3, 4 -> infinity;
          case 5 -> format.nan().bits();
          case 6 -> infinity.add(fraction);
          case 7 -> one;
          case 8 -> random.nextBoolean() ? binade : fraction;
          case 9 ->
              format
                  .round(false, BigInteger.valueOf(random.nextInt(1, 16)), BigInteger.ONE, -1)
                  .bits();
          case 10 ->
              one.add(binade.multiply(BigInteger.valueOf(random.nextInt(-4, 66)))).min(infinity);
          case 11 -> pick(random, hints);
          case 12 -> pick(random, earlier.isEmpty() ? hints : earlier);
          case 13, 14 ->
              one.add(binade.multiply(BigInteger.valueOf(random.nextInt(-3, 4)))).add(fraction);
          default -> new BigInteger(format.width(), new Random(random.nextLong()));
        };
    BigInteger magnitude =
        near(random, format.width() - 1, centre, random.nextInt(4) == 0 ? 1 : 0).unsigned();
    return format.of(magnitude).withSign(random.nextBoolean());
  }

  private static Lane.Bits near(RandomGenerator random, int width, BigInteger centre, int radius) {
    return Lane.of(width, centre.add(BigInteger.valueOf(random.nextInt(-radius, radius + 1))));
  }

  private static BigInteger pick(RandomGenerator random, List<BigInteger> numbers) {
    return numbers.get(random.nextInt(numbers.size()));
  }
}
