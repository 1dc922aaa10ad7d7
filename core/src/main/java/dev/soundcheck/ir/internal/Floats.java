package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the floats in IR, and what is particular to the instructions that compute them. */
public final class Floats {
  /** The interpreter's note where {@code minnum} or {@code maxnum} gives a NaN for a number. */
  public static final String SIGNAL_NOTE = "a signaling NaN gives a NaN";

  private Floats() {}

  public static SoftFloat.Encoding encoding(Type.Floating format) {
    return new SoftFloat.Encoding(format.exponentBits(), format.precision());
  }

  /** Returns the float that a lane of {@code format} holds. */
  public static SoftFloat value(Type.Floating format, Lane.Bits lane) {
    return encoding(format).of(lane.unsigned());
  }

  /** Returns the constant whose every lane is the float nearest to {@code value}. */
  public static Constant constant(Type type, double value) {
    return Constant.of(type, SoftFloat.of(value).convert(encoding(format(type))).bits());
  }

  /** Returns the format of a float, of a vector's elements, or of the first float in a struct. */
  public static Type.Floating format(Type type) {
    return (Type.Floating)
        Type.laneTypes(type).stream()
            .filter(Type.Floating.class::isInstance)
            .findFirst()
            .orElseThrow();
  }

  /** Returns whether some lane of {@code type} is a float. */
  public static boolean occurIn(Type type) {
    if (type instanceof Type.Array array) {
      return occurIn(array.element());
    }
    return type instanceof Type.Struct struct
        ? struct.fields().stream().anyMatch(Floats::occurIn)
        : Type.scalarOf(type) instanceof Type.Floating;
  }

  /** Returns whether a parameter, an operand or a result of {@code function} holds a float. */
  public static boolean occurIn(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      if (occurIn(instruction.type())
          || instruction.operands().stream().anyMatch(o -> occurIn(o.type()))) {
        return true;
      }
    }
    return function.parameters().stream().anyMatch(parameter -> occurIn(parameter.type()));
  }

  /**
   * Returns whether the same operands may give different results: by the bits of a NaN, the sign of
   * a zero under {@code nsz}, or anything else that the LangRef leaves open.
   */
  public static boolean isNondeterministic(Instruction written) {
    Instruction instruction = MathCalls.lowered(written);
    return instruction.has(Flag.NSZ)
        ? instruction.opcode() != Opcode.FCMP
        : (instruction.opcode().shape().isFloatingPoint() || MathCalls.isMathCall(instruction))
            && switch (instruction.opcode()) {
              case FNEG, FABS, COPYSIGN, ARITHMETIC_FENCE, FCMP, IS_FPCLASS -> false;
              case UITOFP, SITOFP, FPTOUI, FPTOSI, FPTOUI_SAT, FPTOSI_SAT -> false;
              default -> true;
            };
  }

  /**
   * Returns whether this is a select of floats with one condition. It leaves its other arm unread,
   * so that an undef there does not make a later operation choose anew at each use.
   */
  public static boolean readsOneArm(Instruction instruction) {
    return instruction.opcode() == Opcode.SELECT
        && occurIn(instruction.type())
        && !Type.isVector(instruction.operand(0).type());
  }

  /** Returns the opcodes that give the two fields of {@code sincos}, or else of {@code modf}. */
  public static List<Opcode> fields(Opcode split) {
    return split == Opcode.SINCOS
        ? List.of(Opcode.SIN, Opcode.COS)
        : List.of(Opcode.MODF, Opcode.FTRUNC);
  }

  /**
   * Returns the instruction that applies the fast-math flags of a phi or a call to its result, if
   * it has any that bear on the value. The first operand stands for that result. The others are a
   * call's arguments, which must keep the flags' promises too. Poison, which may be any value,
   * breaks them.
   */
  public static Optional<Instruction> flagsOf(Instruction instruction) {
    if (!instruction.has(Flag.NNAN) && !instruction.has(Flag.NINF) && !instruction.has(Flag.NSZ)) {
      return Optional.empty();
    }
    List<Operand> operands = new ArrayList<>(List.of(instruction.result()));
    if (instruction.opcode() == Opcode.CALL) {
      operands.addAll(instruction.operands());
    }
    return Optional.of(
        Instruction.of(Opcode.ARITHMETIC_FENCE, instruction.name(), instruction.type())
            .withOperands(operands)
            .withFlags(instruction.flags()));
  }
}
