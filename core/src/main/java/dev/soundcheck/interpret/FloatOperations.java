package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.Reads;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Applies a floating-point instruction, lane by lane, to operands that are free of undef. */
final class FloatOperations {
  private final Instruction instruction;
  private final List<Constant> operands;
  private final BigInteger wanted;
  private final IntFunction<FloatArithmetic> arithmetic;

  /**
   * @param wanted the lanes to compute; the others make no choice, and are left poison
   * @param arithmetic gives the arithmetic for each of the instruction's {@link Reads#parts}
   */
  FloatOperations(
      Instruction instruction,
      List<Constant> operands,
      BigInteger wanted,
      IntFunction<FloatArithmetic> arithmetic) {
    this.instruction = MathCalls.lowered(instruction);
    this.operands = operands;
    this.wanted = wanted;
    this.arithmetic = arithmetic;
  }

  List<Lane> result() {
    Opcode opcode = instruction.opcode();
    List<Lane> first = operands.get(0).lanes();
    return switch (opcode.shape()) {
      case FLOAT_REDUCE, FLOAT_FOLD -> {
        List<Lane> all = operands.stream().flatMap(operand -> operand.lanes().stream()).toList();
        Lane total = all.contains(Lane.POISON) ? Lane.POISON : all.get(0);
        FloatArithmetic whole = arithmetic.apply(0);
        for (Lane next : all.subList(all.size() == 1 ? 0 : 1, all.size())) {
          total = apply(whole, opcode.underlying(), List.of(total, next));
        }
        yield List.of(total);
      }
      case FLOAT_SPLIT -> {
        FloatArithmetic whole = arithmetic.apply(0);
        List<Lane> result = new ArrayList<>();
        if (opcode != Opcode.FREXP) {
          for (Opcode field : Floats.fields(opcode)) {
            first.forEach(lane -> result.add(apply(whole, field, List.of(lane))));
          }
          yield result;
        }
        int width = ((Type.Struct) instruction.type()).fields().get(1).width();
        first.forEach(lane -> result.add(apply(whole, opcode, List.of(lane))));
        first.forEach(
            lane ->
                result.add(lane instanceof Lane.Bits bits ? whole.exponent(bits, width) : lane));
        yield result;
      }
      default ->
          opcode == Opcode.ARITHMETIC_FENCE
              ? (argumentsBreakFlags() ? Constant.poison(instruction.type()).lanes() : pass(first))
              : eachLane(first.size(), lane -> apply(arithmetic.apply(lane), opcode, across(lane)));
    };
  }

  /** Applies the flags to lanes that the instruction only passes on, as a select does. */
  List<Lane> pass(List<Lane> lanes) {
    Type.Floating format = Floats.format(instruction.type());
    FloatArithmetic whole = arithmetic.apply(0);
    return eachLane(
        lanes.size(),
        lane ->
            lanes.get(lane) instanceof Lane.Bits bits
                ? (Type.isVector(instruction.type()) ? arithmetic.apply(lane) : whole)
                    .pass(Floats.value(format, bits))
                : Lane.POISON);
  }

  /** See {@link Floats#flagsOf}. */
  private boolean argumentsBreakFlags() {
    for (Constant argument : operands.subList(1, operands.size())) {
      List<Type> types = Type.laneTypes(argument.type());
      for (int i = 0; i < types.size(); i++) {
        if (types.get(i) instanceof Type.Floating format
            && (argument.lanes().get(i) instanceof Lane.Bits bits
                ? arithmetic.apply(0).breaksFlags(Floats.value(format, bits))
                : instruction.has(Flag.NNAN) || instruction.has(Flag.NINF))) {
          return true;
        }
      }
    }
    return false;
  }

  private List<Lane> eachLane(int count, IntFunction<Lane> operation) {
    List<Lane> result = new ArrayList<>();
    for (int lane = 0; lane < count; lane++) {
      result.add(
          !Type.isVector(instruction.type()) || wanted.testBit(lane)
              ? operation.apply(lane)
              : Lane.POISON);
    }
    return result;
  }

  /** Returns one lane of each operand. A scalar serves every lane. */
  private List<Lane> across(int lane) {
    return operands.stream().map(x -> x.lanes().get(Type.isVector(x.type()) ? lane : 0)).toList();
  }

  private static Lane apply(FloatArithmetic part, Opcode opcode, List<Lane> lanes) {
    return lanes.contains(Lane.POISON)
        ? Lane.POISON
        : part.apply(opcode, lanes.stream().map(Lane.Bits.class::cast).toList());
  }
}
