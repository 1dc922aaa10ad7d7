package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Orders values from the plainest: 0, 1, -1, 2, -2 and so on, then poison, then undef. {@link
 * SimplerFloats} has the order of floats.
 */
public final class Simpler {
  private static final int MOST_HALVINGS = 64;
  private static final int MOST_LANES = 16;

  private Simpler() {}

  /** Returns a number that falls as {@code constant} gets simpler. */
  public static BigInteger complexity(Constant constant) {
    BigInteger sum = BigInteger.ZERO;
    List<Type> types = Type.laneTypes(constant.type());
    for (int i = 0; i < types.size(); i++) {
      sum = sum.add(complexity(constant.lanes().get(i), types.get(i)));
    }
    return sum;
  }

  /** Returns simpler constants of the same type, the simplest first. */
  public static List<Constant> than(Constant constant) {
    Set<Constant> simpler = new LinkedHashSet<>(List.of(Constant.of(constant.type(), 0)));
    List<Type> types = Type.laneTypes(constant.type());
    for (int i = 0; i < Math.min(types.size(), MOST_LANES); i++) {
      for (Lane lane : than(constant.lanes().get(i), types.get(i))) {
        List<Lane> lanes = new ArrayList<>(constant.lanes());
        lanes.set(i, lane);
        simpler.add(new Constant(constant.type(), lanes));
      }
    }
    simpler.remove(constant);
    return List.copyOf(simpler);
  }

  /**
   * Returns simpler values for an input of a witness. Undef does not become poison, which the claim
   * may have been checked without, and which could show another mistake.
   */
  static List<Constant> thanInput(Constant input) {
    int poison = Collections.frequency(input.lanes(), Lane.POISON);
    return than(input).stream()
        .filter(other -> Collections.frequency(other.lanes(), Lane.POISON) <= poison)
        .toList();
  }

  private static List<BigInteger> floats(Lane lane, Type.Floating format) {
    List<SoftFloat> values = new ArrayList<>(SimplerFloats.plain(Floats.encoding(format)));
    if (lane instanceof Lane.Bits bits) {
      values.addAll(SimplerFloats.near(Floats.value(format, bits)));
    }
    return values.stream().map(SoftFloat::bits).toList();
  }

  private static List<BigInteger> integers(Lane lane, int width) {
    List<BigInteger> values = new ArrayList<>();
    for (long small : new long[] {0, 1, -1, 2, -2}) {
      values.add(BigInteger.valueOf(small));
    }
    if (lane instanceof Lane.Bits bits) {
      BigInteger value = bits.signed(width);
      BigInteger power = BigInteger.ONE.shiftLeft(Math.max(0, value.abs().bitLength() - 1));
      values.addAll(List.of(power, power.negate(), value.abs()));
      for (int k = 1; k < Math.min(value.abs().bitLength(), MOST_HALVINGS); k++) {
        values.add(value.subtract(value.divide(BigInteger.ONE.shiftLeft(k))));
      }
    } else {
      BigInteger least = BigInteger.ONE.shiftLeft(width - 1);
      values.addAll(List.of(least.subtract(BigInteger.ONE), least));
    }
    return values;
  }

  private static List<Lane> than(Lane lane, Type type) {
    int width = type.laneWidths().get(0);
    // The only pointer that needs no block is null.
    List<BigInteger> values =
        type.equals(Type.POINTER)
            ? List.of(BigInteger.ZERO)
            : type instanceof Type.Floating format ? floats(lane, format) : integers(lane, width);
    Set<Lane> lanes = new LinkedHashSet<>();
    values.forEach(value -> lanes.add(Lane.of(width, value)));
    if (lane instanceof Lane.Undef undef) {
      lanes.addAll(undef.among());
      lanes.addAll(List.of(Lane.POISON, Lane.UNDEF));
    }
    BigInteger bound = complexity(lane, type);
    lanes.removeIf(other -> complexity(other, type).compareTo(bound) >= 0);
    return List.copyOf(lanes);
  }

  private static BigInteger complexity(Lane lane, Type type) {
    int width = type.laneWidths().get(0);
    if (lane instanceof Lane.Bits bits && type instanceof Type.Floating format) {
      return BigInteger.valueOf(SimplerFloats.complexity(Floats.value(format, bits)));
    }
    if (lane instanceof Lane.Bits bits) {
      BigInteger value = bits.signed(width);
      return value
          .abs()
          .shiftLeft(1)
          .subtract(value.signum() > 0 ? BigInteger.ONE : BigInteger.ZERO);
    }
    int rank = lane instanceof Lane.Undef undef ? 3 + undef.among().size() : 2;
    return BigInteger.valueOf(rank).shiftLeft(width);
  }
}
