package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.softfloat.internal.FloatClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Functions in formats so small that every input can be tried. Five bits are enough for zeros,
 * subnormals, two binades of normals, infinities, and quiet and signaling NaNs with payloads.
 */
final class TinyFloats {
  private static final Type.Floating TINY = new Type.Floating(2, 3);
  private static final Type.Floating WIDER = new Type.Floating(3, 4);
  private static final Type INTEGER = new Type.Int(3);
  private static final Type PAIR = Type.vector(2, TINY);

  private static final List<Type> RESULTS =
      List.of(TINY, WIDER, Type.I1, INTEGER, new Type.Struct(List.of(WIDER, INTEGER)));

  private static final List<List<Type>> OPERANDS =
      List.of(
          List.of(TINY),
          List.of(WIDER),
          List.of(new Type.Int(6)),
          List.of(TINY, TINY),
          List.of(TINY, new Type.Int(4)),
          List.of(Type.I1, TINY, TINY));

  private TinyFloats() {}

  /**
   * Returns the profile of small functions in the tiny formats, with no call and no undef. It lacks
   * {@code lrint}, its kin and {@code frexp}, which the encoder takes to meet what every format of
   * LLVM's has and the five-bit one lacks: that each float rounds to a finite integer, and that 0.5
   * is normal.
   */
  static Profile profile() {
    return Profile.floats(TINY, WIDER)
        .withWidths(1, 3, 5)
        .withFlags(Flag.NNAN, Flag.NINF, Flag.NSZ, Flag.NNEG)
        .withMaxLanes(0)
        .withMaxParameters(2)
        .withUndef(false)
        .without(Opcode.LRINT, Opcode.LLRINT, Opcode.LROUND, Opcode.LLROUND, Opcode.FREXP)
        .withoutCalls();
  }

  /**
   * Returns each float opcode but the math library's, and {@code select}, as a function of its
   * operands: without flags, and with those that are promises. The two fused operations, which take
   * longest, come last.
   */
  static Stream<IrFunction> operations() {
    return Profile.floats().opcodes().stream()
        .filter(opcode -> opcode.shape().isFloatingPoint() || opcode == Opcode.SELECT)
        .sorted(Comparator.comparing(opcode -> opcode.shape() == Shape.FLOAT_TERNARY))
        .flatMap(TinyFloats::typings)
        .flatMap(TinyFloats::variants)
        .map(TinyFloats::function)
        .filter(function -> Validator.check(function).isEmpty());
  }

  /** Returns the opcode with types that may suit it. The validator picks those that do. */
  private static Stream<Instruction> typings(Opcode opcode) {
    List<List<Type>> operands =
        switch (opcode.shape()) {
          case FLOAT_TERNARY -> List.of(List.of(TINY, TINY, TINY));
          case FLOAT_REDUCE -> List.of(List.of(PAIR), List.of(Type.vector(1, TINY)));
          case FLOAT_FOLD -> List.of(List.of(TINY, Type.vector(1, TINY)));
          case FLOAT_TO_INT, FLOAT_SPLIT -> List.of(List.of(WIDER));
          case FLOAT_CLASS -> List.of(List.of(TINY));
          default -> OPERANDS;
        };
    return RESULTS.stream()
        .flatMap(
            result ->
                operands.stream()
                    .map(types -> Instruction.of(opcode, "r", result).withOperands(named(types))));
  }

  private static List<Operand> named(List<Type> types) {
    return IntStream.range(0, types.size())
        .<Operand>mapToObj(i -> new Register("p" + i, types.get(i)))
        .toList();
  }

  private static Stream<Instruction> variants(Instruction bare) {
    if (bare.opcode() == Opcode.FCMP) {
      return Stream.of(FloatComparison.values()).map(bare::withDetail);
    }
    if (bare.opcode() == Opcode.IS_FPCLASS) {
      return Stream.of(FloatClass.values())
          .map(each -> Constant.of(new Type.Int(Integer.SIZE), each.mask()))
          .map(mask -> bare.withOperands(List.of(bare.operand(0), mask)));
    }
    // Three operands have 32 times the inputs, and their flags work as those of two operands do.
    return bare.opcode().shape() == Shape.FLOAT_TERNARY
        ? Stream.of(bare)
        : Stream.of(
                Set.<Flag>of(), Set.of(Flag.NNAN, Flag.NSZ), Set.of(Flag.NINF), Set.of(Flag.NNEG))
            .map(bare::withFlags);
  }

  private static IrFunction function(Instruction instruction) {
    List<Parameter> parameters = new ArrayList<>();
    for (Operand operand : instruction.operands()) {
      if (operand instanceof Register register) {
        parameters.add(Parameter.of(register.name(), register.type()));
      }
    }
    Instruction exit = Instruction.of(Opcode.RET, "", Type.VOID, instruction.result());
    return new IrFunction(
        Declaration.of("f", instruction.type(), parameters),
        List.of(new Block("entry", List.of(instruction, exit))));
  }
}
