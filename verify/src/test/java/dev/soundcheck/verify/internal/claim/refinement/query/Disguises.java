package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Edits that change nothing for plain values, and may change much for undef and poison. */
final class Disguises {
  private Disguises() {}

  /** Returns the function with one operand wrapped in an identity. */
  static IrFunction of(IrFunction function, Random random) {
    List<Block> blocks = new ArrayList<>(function.blocks());
    int at = random.nextInt(blocks.size());
    List<Instruction> body = new ArrayList<>(blocks.get(at).instructions());
    int position = random.nextInt(body.size());
    Instruction user = body.get(position);
    if (user.operands().isEmpty()
        || user.opcode() == Opcode.PHI
        || user.operand(0).type() instanceof Type.Struct) {
      return function;
    }
    Operand value = user.operand(0);
    Type type = value.type();
    Operand other =
        function.parameters().stream()
            .<Operand>map(Parameter::register)
            .filter(p -> p.type().equals(type))
            .findFirst()
            .orElse(value);
    String name = "d" + function.instructions().size();
    Register inner = new Register(name + "a", type);
    List<Instruction> identity =
        Floats.occurIn(type)
            ? floatIdentity(value, inner, name, random)
            : switch (random.nextInt(6)) {
              case 0 -> List.of(Instruction.of(Opcode.AND, name, type, value, value));
              case 1 -> List.of(Instruction.of(Opcode.FREEZE, name, type, value));
              case 2 -> List.of(Instruction.of(Opcode.UMAX, name, type, value, value));
              case 3 ->
                  List.of(
                      Instruction.of(Opcode.ADD, inner.name(), type, value, other),
                      Instruction.of(Opcode.SUB, name, type, inner, other));
              case 4 ->
                  List.of(
                      Instruction.of(Opcode.AND, inner.name(), type, value, other),
                      Instruction.of(Opcode.OR, name, type, inner, value));
              default ->
                  List.of(Instruction.of(Opcode.XOR, name, type, value, Constant.of(type, 0)));
            };
    List<Operand> operands = new ArrayList<>(user.operands());
    operands.set(0, new Register(name, type));
    body.set(position, user.withOperands(operands));
    body.addAll(position, identity);
    blocks.set(at, new Block(blocks.get(at).label(), body));
    return function.withBlocks(blocks);
  }

  /** Some of these change a NaN or a subnormal number. */
  private static List<Instruction> floatIdentity(
      Operand value, Register inner, String name, Random random) {
    Type type = value.type();
    return switch (random.nextInt(6)) {
      case 0 ->
          List.of(
              Instruction.of(Opcode.FNEG, inner.name(), type, value),
              Instruction.of(Opcode.FNEG, name, type, inner));
      case 1 -> List.of(Instruction.of(Opcode.FREEZE, name, type, value));
      case 2 -> List.of(Instruction.of(Opcode.COPYSIGN, name, type, value, value));
      case 3 -> List.of(Instruction.of(Opcode.MAXIMUM, name, type, value, value));
      case 4 -> List.of(Instruction.of(Opcode.FMUL, name, type, value, Floats.constant(type, 1)));
      default ->
          List.of(Instruction.of(Opcode.FADD, name, type, value, Floats.constant(type, -0.0)));
    };
  }
}
