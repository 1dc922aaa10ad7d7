package dev.soundcheck.generators;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Widths, and values that favour the edges at which arithmetic changes its behaviour. */
public final class Values {
  static final List<Integer> WIDTHS =
      List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 16, 17, 31, 32, 33, 48, 63, 64, 65, 127, 128);

  private Values() {}

  /** Returns widths from 1 to 128 that favour i1, odd widths, and 63, 64 and 65. */
  public static Generator<Integer> widths() {
    return random -> width(new Dice(random), WIDTHS);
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

  /**
   * Returns, unsigned and ascending, the values at and beside zero, the signed limits, the unsigned
   * limit and the width itself, where shifts change their behaviour.
   */
  public static List<BigInteger> edges(int width) {
    TreeSet<BigInteger> edges = new TreeSet<>();
    for (BigInteger centre : List.of(ZERO, ONE.shiftLeft(width - 1), BigInteger.valueOf(width))) {
      for (int distance = -1; distance <= 1; distance++) {
        edges.add(Lane.of(width, centre.add(BigInteger.valueOf(distance))).unsigned());
      }
    }
    edges.add(Lane.of(width, BigInteger.TWO).unsigned());
    edges.add(Lane.of(width, BigInteger.TWO.negate()).unsigned());
    return List.copyOf(edges);
  }

  /** Returns unsigned numbers of {@code width} bits: mostly edges, powers of two and masks. */
  public static Generator<BigInteger> bits(int width) {
    return random -> Lane.of(width, unwrapped(new Dice(random), width)).unsigned();
  }

  private static BigInteger unwrapped(Dice dice, int width) {
    BigInteger power = ONE.shiftLeft(dice.between(0, width - 1));
    return switch (dice.between(0, 11)) {
      case 0, 1, 2 -> BigInteger.valueOf(dice.between(-1, 1));
      case 3 -> BigInteger.valueOf(dice.between(-4, 8));
      case 4, 5 -> ONE.shiftLeft(width - 1).add(BigInteger.valueOf(dice.between(-1, 1)));
      case 6 -> power;
      case 7 -> power.subtract(ONE);
      case 8 -> dice.percent(50) ? power.negate() : power.not();
      case 9 -> BigInteger.valueOf(width + (long) dice.between(-1, 1));
      default -> new BigInteger(width, dice.random());
    };
  }

  /** Returns constants of a modelled {@code type} with no poison or undef lane. */
  public static Generator<Constant> constants(Type type) {
    return constants(type, List.of());
  }

  /** Returns constants in which about one lane in six is among {@code undefined}, if any is. */
  public static Generator<Constant> constants(Type type, List<Lane> undefined) {
    return random -> {
      Dice dice = new Dice(random);
      List<Lane> lanes = new ArrayList<>();
      for (int width : type.laneWidths()) {
        lanes.add(
            !undefined.isEmpty() && dice.percent(16)
                ? dice.pick(undefined)
                : new Lane.Bits(bits(width).next(random)));
      }
      return new Constant(type, lanes);
    };
  }

  /** Returns arguments, replies to calls, loads and choices, with no poison or undef among them. */
  public static Generator<Inputs> inputs(IrFunction function) {
    return inputs(function, List.of());
  }

  /** Returns inputs in which about one lane in six of the arguments is among {@code undefined}. */
  public static Generator<Inputs> inputs(IrFunction function, List<Lane> undefined) {
    return random -> {
      List<Constant> arguments = new ArrayList<>();
      for (Parameter parameter : function.parameters()) {
        Type type = parameter.type();
        arguments.add(type.isModelled() ? constants(type, undefined).next(random) : Constant.VOID);
      }
      // One answer for each call or load, in the function's order and a few times over. Where the
      // execution takes another order, an answer of the wrong type reads as zero.
      List<Reply> replies = new ArrayList<>();
      List<Constant> loads = new ArrayList<>();
      List<Instruction> instructions = function.instructions();
      for (int round = 0; round < 3; round++) {
        for (Instruction instruction : instructions) {
          if (instruction.opcode() == Opcode.CALL && !instruction.call().isPure()) {
            replies.add(Reply.of(constants(instruction.type()).next(random)));
          } else if (instruction.opcode() == Opcode.LOAD) {
            loads.add(constants(instruction.type()).next(random));
          }
        }
      }
      List<BigInteger> choices = Stream.generate(() -> bits(128).next(random)).limit(6).toList();
      return new Inputs(arguments, replies, List.of(), loads, choices);
    };
  }
}
