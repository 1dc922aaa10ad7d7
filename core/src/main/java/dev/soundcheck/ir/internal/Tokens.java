package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;

/**
 * The opaque pointers that {@code llvm.invariant.start} and {@code llvm.stacksave} return. Each
 * only names the call that made it, so the model gives it no value: it is poison.
 */
public final class Tokens {
  private Tokens() {}

  /** Returns whether a token is used other than by the intrinsic that takes it back. */
  public static boolean escapes(IrFunction function, Instruction maker) {
    for (Instruction user : function.instructions()) {
      int first = takesToken(user) ? 1 : 0;
      if (user.operands().subList(first, user.operands().size()).contains(maker.result())) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether an instruction's first operand is a token. */
  public static boolean takesToken(Instruction instruction) {
    return MemoryIntrinsic.INVARIANT_END.isCalledBy(instruction)
        || MemoryIntrinsic.STACK_RESTORE.isCalledBy(instruction);
  }
}
