package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * One operation of the soft float, with operands for any of the operations.
 *
 * @param x the first operand, whose format is that of {@code y}, {@code z} and the result
 * @param foreign a float to convert, which may have another format
 * @param integer an integer to convert, or an exponent
 */
record Calculation(
    Operation operation, SoftFloat x, SoftFloat y, SoftFloat z, SoftFloat foreign, long integer) {
  enum Operation {
    ADD,
    MULTIPLY,
    DIVIDE,
    FMOD,
    FMA,
    SQRT,
    SCALE,
    FLOOR,
    CEIL,
    TRUNC,
    RINT,
    ROUND,
    CONVERT,
    FROM_INTEGER,
    FROM_DECIMAL,
    /** Gives -1, 0 or 1, or NaN if the operands are unordered. */
    COMPARE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Returns these operations in these formats, on edge values. */
  static Generator<Calculation> of(List<Operation> operations, List<Type.Floating> formats) {
    return random -> {
      Operation operation = operations.get(random.nextInt(operations.size()));
      Type.Floating format = formats.get(random.nextInt(formats.size()));
      SoftFloat x = edge(random, format, List.of());
      SoftFloat y = edge(random, format, List.of(x.bits()));
      // An addend that nearly cancels the product shows whether the product was rounded.
      SoftFloat z =
          random.nextInt(4) == 0 ? x.multiply(y).negate() : edge(random, format, List.of());
      SoftFloat foreign = edge(random, formats.get(random.nextInt(formats.size())), List.of());
      int span = x.format().maxExponent() - x.format().leastExponent();
      long integer =
          operation == Operation.SCALE
              ? random.nextInt(-span - 2, span + 3)
              : random.nextLong() >> random.nextInt(Long.SIZE);
      return new Calculation(operation, x, y, z, foreign, integer);
    };
  }

  private static SoftFloat edge(Random random, Type.Floating format, List<BigInteger> earlier) {
    return Floats.value(format, EdgeValues.PLAIN.next(random, format, earlier));
  }

  /** Returns what the soft float computes. */
  SoftFloat result() {
    SoftFloat.Encoding format = x.format();
    return switch (operation) {
      case ADD -> x.add(y);
      case MULTIPLY -> x.multiply(y);
      case DIVIDE -> x.divide(y);
      case FMOD -> x.remainder(y);
      case FMA -> x.fusedMultiplyAdd(y, z);
      case SQRT -> x.sqrt();
      case SCALE -> x.scale(BigInteger.valueOf(integer));
      case FLOOR -> x.roundToIntegral(RoundingMode.FLOOR);
      case CEIL -> x.roundToIntegral(RoundingMode.CEILING);
      case TRUNC -> x.roundToIntegral(RoundingMode.DOWN);
      case RINT -> x.roundToIntegral(RoundingMode.HALF_EVEN);
      case ROUND -> x.roundToIntegral(RoundingMode.HALF_UP);
      case CONVERT -> foreign.convert(format);
      case FROM_INTEGER -> format.nearest(BigInteger.valueOf(integer));
      case FROM_DECIMAL ->
          foreign.isFinite() && !foreign.isZero()
              ? format.nearest(foreign.exact())
              : foreign.convert(format);
      case COMPARE ->
          x.isNaN() || y.isNaN()
              ? format.nan()
              : format.nearest(BigInteger.valueOf(x.compareWith(y)));
    };
  }

  /** Returns the operation, and the class of the result. */
  List<String> shapes() {
    return List.of(operation.toString(), result().floatClass().keyword());
  }
}
