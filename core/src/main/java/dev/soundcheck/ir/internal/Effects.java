package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;

/** What an instruction does besides computing its result. */
public final class Effects {
  private Effects() {}

  /** Returns whether the result depends on the operands alone, and nothing else is changed. */
  public static boolean isPure(Instruction instruction) {
    return instruction.opcode().isPure()
        && instruction.type().isModelled()
        && instruction.operands().stream().allMatch(o -> o.type().isModelled());
  }

  /** Returns whether some operands make a pure instruction undefined behaviour. */
  public static boolean canBeUndefined(Instruction instruction) {
    if (!instruction.opcode().isDivision()) {
      return instruction.detail() instanceof Detail.Call
          || instruction.metadata().result().noundef();
    }
    boolean signed = instruction.opcode() == Opcode.SDIV || instruction.opcode() == Opcode.SREM;
    int width = instruction.type().width();
    return !(instruction.operand(1) instanceof Constant divisor
        && divisor.lanes().stream()
            .allMatch(
                lane ->
                    lane instanceof Lane.Bits bits
                        && bits.unsigned().signum() != 0
                        && !(signed && bits.unsigned().bitCount() == width)));
  }

  /** Returns whether an execution without undefined behaviour may end at this instruction. */
  public static boolean mayStop(Instruction instruction) {
    return switch (instruction.opcode()) {
      case PHI, ASSUME, BR, SWITCH, ALLOCA -> false;
      case CALL ->
          MemoryCall.isVolatile(instruction)
              || !(instruction.call().has(FunctionAttribute.WILLRETURN)
                  && instruction.call().has(FunctionAttribute.NOUNWIND));
      // A volatile access may trap.
      case LOAD, STORE ->
          instruction.detail() instanceof Detail.Access access && access.isVolatile();
      default -> !instruction.opcode().isPure();
    };
  }
}
