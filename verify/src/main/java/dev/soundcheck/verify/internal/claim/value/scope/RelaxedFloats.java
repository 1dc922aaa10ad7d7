package dev.soundcheck.verify.internal.claim.value.scope;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.RewriteFlags;

/**
 * Finds the float results that an optimiser may change, by a flag such as {@code reassoc} or an
 * attribute such as {@code "unsafe-fp-math"}. So may a math library change those of {@code sin} and
 * its kin. None of these defines a set of values, so a proof of a claim lets such a result be
 * anything.
 */
public final class RelaxedFloats {
  private RelaxedFloats() {}

  /** Returns whether the result may be other than the encoder and the interpreter say. */
  public static boolean isRelaxed(IrFunction function, Instruction instruction) {
    return !RewriteFlags.of(instruction).isEmpty() || isInDoubt(function, instruction);
  }

  /**
   * Returns whether even the interpreter's result may be impossible, so that no witness can rest on
   * it. Under a flag alone it is possible, since the optimiser need not rewrite.
   */
  public static boolean isInDoubt(IrFunction function, Instruction instruction) {
    return MathCalls.isUninterpreted(instruction) || isUnderAttribute(function, instruction);
  }

  private static boolean isUnderAttribute(IrFunction function, Instruction instruction) {
    return instruction.hasResult()
        && function.declaration().attributes().carried().entrySet().stream()
            .anyMatch(each -> each.getKey().contains("-fp") && each.getValue().equals("true"))
        && (instruction.opcode().shape().isFloatingPoint()
            || instruction.operands().stream().anyMatch(each -> Floats.occurIn(each.type())));
  }
}
