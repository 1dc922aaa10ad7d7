package dev.soundcheck.generators;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Widths, and values that favour the edges at which arithmetic changes its behaviour. A width must
 * be from 1 to 65,536; any other gets an {@link IllegalArgumentException}.
 */
public final class Values {
  static final List<Integer> WIDTHS =
      List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 16, 17, 31, 32, 33, 48, 63, 64, 65, 127, 128);

  private static final int WIDEST = 65_536;

  private Values() {}

  static void requireWidth(int width) {
    if (width < 1 || width > WIDEST) {
      throw new IllegalArgumentException("a width is from 1 to " + WIDEST + ", not " + width);
    }
  }

  /** Returns widths from 1 to 128 that favour i1, odd widths, and 63, 64 and 65. */
  public static Generator<Integer> widths() {
    return ValueArbitraries.widths(random -> width(new Dice(random), WIDTHS));
  }

  static int width(Dice dice, List<Integer> among) {
    return dice.weighted(among, Values::weight);
  }

  private static double weight(int width) {
    return switch (width) {
      case 1 -> 5;
      case 8 -> 4;
      case 3, 4, 16, 32, 63, 64, 65 -> 3;
      default -> width % 2 == 1 ? 2 : 1;
    };
  }

  /** Returns unsigned numbers of {@code width} bits: mostly edges, powers of two and masks. */
  public static Generator<BigInteger> bits(int width) {
    requireWidth(width);
    EdgeValues edges = new EdgeValues(List.of(BigInteger.valueOf(width)));
    Type lane = new Type.Int(width);
    return ValueArbitraries.members(
        Range.full(width), random -> edges.next(random, lane).unsigned());
  }

  /**
   * Returns constants of {@code type} with no poison or undef lane.
   *
   * @throws IllegalArgumentException unless the type is an integer, a float, or a vector or struct
   *     of them
   */
  public static Generator<Constant> constants(Type type) {
    return constants(type, List.of());
  }

  /**
   * Returns constants of {@code type} in which about one lane in six is poison or undef.
   *
   * @param undefined {@link Lane#POISON}, {@link Lane#UNDEF}, both or neither
   * @throws IllegalArgumentException if it holds another lane, or unless the type is an integer, a
   *     float, or a vector, struct or array of them
   */
  public static Generator<Constant> constants(Type type, List<Lane> undefined) {
    if (!type.isModelled() || type.mayHoldPointer() || type.equals(Type.VOID)) {
      throw new IllegalArgumentException("no constants are generated of the type " + type);
    }
    List<Lane> holes = checked(undefined);
    return ValueArbitraries.constants(type, holes, lanes(type, holes));
  }

  private static List<Lane> checked(List<Lane> undefined) {
    if (!List.of(Lane.POISON, Lane.UNDEF).containsAll(undefined)) {
      throw new IllegalArgumentException("an undefined lane is Lane.POISON or Lane.UNDEF");
    }
    return List.copyOf(undefined);
  }

  static Generator<Lane.Bits> lane(Type type) {
    return !(type instanceof Type.Int)
        ? random -> EdgeValues.PLAIN.next(random, type)
        : bits(type.width()).map(Lane.Bits::new);
  }

  private static Generator<Constant> lanes(Type type, List<Lane> undefined) {
    return random -> {
      Dice dice = new Dice(random);
      List<Lane> lanes = new ArrayList<>();
      for (Type lane : Type.laneTypes(type)) {
        lanes.add(
            !undefined.isEmpty() && dice.percent(16)
                ? dice.pick(undefined)
                : lane(lane).next(random));
      }
      return new Constant(type, lanes);
    };
  }

  /**
   * Returns inputs on which the {@link dev.soundcheck.interpret.Interpreter} can run {@code
   * function}: arguments, replies to calls, loads and choices, with no poison or undef among them.
   * They may well lead to undefined behaviour.
   */
  public static Generator<Inputs> inputs(IrFunction function) {
    return inputs(function, List.of());
  }

  /**
   * As {@link #inputs(IrFunction)}, with about one lane in six of the arguments poison or undef.
   *
   * @param undefined {@link Lane#POISON}, {@link Lane#UNDEF}, both or neither
   * @throws IllegalArgumentException if it holds another lane
   */
  public static Generator<Inputs> inputs(IrFunction function, List<Lane> undefined) {
    List<Lane> holes = checked(undefined);
    return ValueArbitraries.inputs(
        holes,
        random -> {
          List<Constant> arguments = new ArrayList<>();
          for (Parameter parameter : function.parameters()) {
            Type type = parameter.type();
            arguments.add(
                type.isModelled() && !type.equals(Type.POINTER)
                    ? lanes(type, holes).next(random)
                    : Constant.VOID);
          }
          // One answer for each call or load, in the function's order and a few times over. Where
          // the execution takes another order, an answer of the wrong type reads as zero.
          List<Reply> replies = new ArrayList<>();
          List<Constant> loads = new ArrayList<>();
          List<Instruction> instructions = function.instructions();
          for (int round = 0; round < 3; round++) {
            for (Instruction instruction : instructions) {
              if (instruction.opcode() == Opcode.CALL && !instruction.call().isPure()) {
                replies.add(Reply.of(lanes(instruction.type(), List.of()).next(random)));
              } else if (instruction.opcode() == Opcode.LOAD) {
                loads.add(lanes(instruction.type(), List.of()).next(random));
              }
            }
          }
          List<BigInteger> choices =
              Stream.generate(() -> bits(128).next(random)).limit(6).toList();
          Inputs plain = new Inputs(arguments, replies, List.of(), loads, choices);
          return MemoryInputs.added(function, plain, holes, random);
        });
  }
}
