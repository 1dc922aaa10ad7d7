package dev.soundcheck.generators;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The pool of types and constants for one function. A small pool makes operands match in type, and
 * constants repeat.
 */
final class ValuePool {
  final FloatPool floats;
  private final Dice dice;
  private final Profile profile;
  private final List<Integer> widths = new ArrayList<>();
  private final int lanes;
  private final int vectorChance;
  private final List<Lane> undefined;
  private final List<BigInteger> numbers = new ArrayList<>();

  ValuePool(Dice dice, Profile profile) {
    this.dice = dice;
    this.profile = profile;
    for (int i = dice.between(1, 2); i > 0; i--) {
      widths.add(Values.width(dice, profile.widths()));
    }
    int most = profile.maxLanes();
    lanes = most == 0 ? 0 : dice.percent(60) ? Math.min(2, most) : dice.between(1, most);
    vectorChance = most > 0 && dice.percent(30) ? 80 : 0;
    undefined = dice.percent(vectorChance > 0 ? 70 : 30) ? profile.undefinedLanes() : List.of();
    floats = new FloatPool(dice, profile);
  }

  int width() {
    return dice.pick(widths);
  }

  /** Returns a width from {@code min} to {@code max}, if the profile has one, or else 0. */
  int width(int min, int max) {
    for (List<Integer> source : List.of(widths, profile.widths())) {
      List<Integer> fitting = source.stream().filter(w -> w >= min && w <= max).toList();
      if (!fitting.isEmpty()) {
        return dice.pick(fitting);
      }
    }
    return 0;
  }

  /** Returns a count of lanes, or 0 if there are no vectors. */
  int lanes() {
    return lanes;
  }

  /** Returns whether this function is one of those that have many vectors. */
  boolean favoursVectors() {
    return vectorChance > 0;
  }

  Type scalar() {
    return new Type.Int(width());
  }

  /** Returns a scalar or a vector, mostly of floats if the profile has them. */
  Type type() {
    Type integers = integers();
    return profile.hasFloats() && dice.percent(85)
        ? Type.like(integers, floats.format())
        : integers;
  }

  /** Returns the type of an exponent for each lane of {@code floats}: i32 as in C, if possible. */
  Type exponent(Type floats) {
    return Type.like(
        floats, profile.widths().contains(Integer.SIZE) ? Integer.SIZE : widths.get(0));
  }

  /** Returns the second operand of {@code is.fpclass}. */
  Constant classMask() {
    return Constant.of(new Type.Int(Integer.SIZE), floats.classes());
  }

  /** Returns an integer or a vector of them. */
  Type integers() {
    return dice.percent(vectorChance) ? new Type.Vector(lanes, width()) : scalar();
  }

  Constant constant(Type type) {
    return constantOfLanes(
        type,
        lane ->
            lane instanceof Type.Floating format ? floats.number(format) : number(lane.width()));
  }

  /**
   * Returns a constant with lanes from {@code number}: mostly a splat, sometimes with a poison or
   * undef lane.
   */
  Constant constant(Type type, IntFunction<BigInteger> number) {
    return constantOfLanes(type, lane -> number.apply(FloatPool.bits(lane)));
  }

  private Constant constantOfLanes(Type type, Function<Type, BigInteger> number) {
    boolean vector = Type.isVector(type);
    boolean splat = vector && dice.percent(70);
    List<Lane> result = new ArrayList<>();
    for (Type lane : Type.laneTypes(type)) {
      result.add(
          splat && !result.isEmpty()
              ? result.get(0)
              : Lane.of(FloatPool.bits(lane), number.apply(lane)));
    }
    if (!undefined.isEmpty() && dice.percent(vector ? 40 : 15)) {
      result.set(dice.between(0, result.size() - 1), dice.pick(undefined));
    }
    return new Constant(type, result);
  }

  /**
   * Returns an edge value. Folds need related constants, so some numbers are derived from earlier
   * ones.
   */
  BigInteger number(int width) {
    BigInteger number = Values.bits(width).next(dice.random());
    if (!numbers.isEmpty() && dice.percent(30)) {
      BigInteger earlier = dice.pick(numbers);
      number =
          switch (dice.between(0, 5)) {
            case 0 -> earlier.add(BigInteger.ONE);
            case 1 -> earlier.subtract(BigInteger.ONE);
            case 2 -> earlier.negate();
            case 3 -> earlier.not();
            default -> earlier;
          };
    }
    Lane.Bits bits = Lane.of(width, number);
    numbers.add(bits.signed(width));
    return bits.unsigned();
  }

  /** Returns a shift amount, which is seldom too large. */
  Constant amount(Type type) {
    return constant(
        type,
        width ->
            dice.percent(5)
                ? number(width)
                : BigInteger.valueOf(dice.percent(25) ? width - 1 : dice.between(0, width - 1)));
  }

  /** Returns a constant by which one can divide. */
  Constant divisor(Type type) {
    List<Lane> result = new ArrayList<>(constant(type).lanes());
    result.replaceAll(
        lane ->
            lane instanceof Lane.Bits bits && bits.unsigned().signum() != 0
                ? lane
                : new Lane.Bits(BigInteger.ONE));
    return new Constant(type, result);
  }

  ValueAttributes parameterAttributes(Type type) {
    if (!profile.attributes() || dice.percent(80)) {
      return ValueAttributes.NONE;
    }
    if (type instanceof Type.Struct || dice.percent(Floats.occurIn(type) ? 25 : 60)) {
      return ValueAttributes.NOUNDEF;
    }
    if (Floats.occurIn(type)) {
      return floats.nofpclass();
    }
    return new ValueAttributes(dice.percent(30), List.of(interval(type)), false, List.of());
  }

  /** Returns an interval that is neither empty nor full. */
  Interval interval(Type type) {
    BigInteger lower = number(type.width());
    BigInteger upper = number(type.width());
    return new Interval(lower, upper.equals(lower) ? lower.flipBit(0) : upper);
  }
}
