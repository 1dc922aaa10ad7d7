package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;

/** Draws the numbers at which claims tend to break. */
final class BoundaryValues {
  private final List<BigInteger> mentioned;

  /** Prepares to draw, among others, the numbers in the function and in the statements. */
  BoundaryValues(Scope scope, List<Statement> statements) {
    Set<BigInteger> numbers = new LinkedHashSet<>();
    for (Instruction instruction : scope.function().instructions()) {
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Constant constant
            && constant.type() instanceof Type.Int type
            && constant.lanes().get(0) instanceof Lane.Bits bits) {
          numbers.add(bits.signed(type.width()));
        }
      }
    }
    for (Statement statement : statements) {
      if (statement instanceof Statement.InRange inRange) {
        numbers.add(inRange.range().lower());
        numbers.add(inRange.range().upper());
      }
    }
    mentioned = List.copyOf(numbers);
  }

  /** Returns a number to be wrapped to {@code width} bits. */
  static BigInteger any(SplittableRandom random, int width) {
    BigInteger near = BigInteger.valueOf(random.nextInt(5) - 2L);
    return switch (random.nextInt(6)) {
      case 0, 1 -> near;
      case 2 -> BigInteger.valueOf(random.nextInt(20));
      case 3 -> BigInteger.ONE.shiftLeft(Math.max(0, width - 1)).add(near);
      case 4 -> BigInteger.ONE.shiftLeft(random.nextInt(width + 1)).add(near);
      default -> new BigInteger(width, new Random(random.nextLong()));
    };
  }

  /** Returns a value that is inside the ranges of {@code attributes} if it easily can be. */
  Constant draw(SplittableRandom random, Type type, List<ValueAttributes> attributes) {
    List<Interval> ranges = attributes.stream().flatMap(each -> each.ranges().stream()).toList();
    List<Lane> lanes = new ArrayList<>();
    for (int width : type.laneWidths()) {
      Lane.Bits lane = Lane.of(width, number(random, width));
      if (!ranges.isEmpty()
          && ranges.stream().noneMatch(range -> range.contains(lane.unsigned()))) {
        Interval range = ranges.get(random.nextInt(ranges.size()));
        lanes.add(
            Lane.of(
                width,
                random.nextBoolean() ? range.lower() : range.upper().subtract(BigInteger.ONE)));
      } else {
        lanes.add(lane);
      }
    }
    return new Constant(type, lanes);
  }

  private BigInteger number(SplittableRandom random, int width) {
    if (width == 1) {
      return BigInteger.valueOf(random.nextInt(2));
    }
    return mentioned.isEmpty() || random.nextInt(4) > 0
        ? any(random, width)
        : mentioned
            .get(random.nextInt(mentioned.size()))
            .add(BigInteger.valueOf(random.nextInt(3) - 1L));
  }
}
