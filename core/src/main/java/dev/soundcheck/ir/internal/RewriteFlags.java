package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import java.util.EnumSet;
import java.util.Set;

/**
 * The fast-math flags that license rewrites, and define no set of values: {@code reassoc}, {@code
 * arcp}, {@code contract} and {@code afn}. The interpreter and the encoder ignore them.
 */
public final class RewriteFlags {
  private RewriteFlags() {}

  /** Returns the instruction's rewrite flags. On one that never rounds they license nothing. */
  public static Set<Flag> of(Instruction instruction) {
    return rounds(instruction) ? written(instruction) : EnumSet.noneOf(Flag.class);
  }

  /**
   * Returns the rewrite flags that stand on an instruction, whether they license anything or not.
   */
  public static Set<Flag> written(Instruction instruction) {
    Set<Flag> flags = EnumSet.of(Flag.REASSOC, Flag.ARCP, Flag.CONTRACT, Flag.AFN);
    flags.retainAll(instruction.flags());
    return flags;
  }

  /** Returns whether some instruction of {@code function} has a rewrite flag that counts. */
  public static boolean occurIn(IrFunction function) {
    return function.instructions().stream().anyMatch(instruction -> !of(instruction).isEmpty());
  }

  /** Returns whether an instruction may give a float that is not the exact result. */
  public static boolean rounds(Instruction instruction) {
    return rounds(MathCalls.lowered(instruction).opcode()) || isApproximable(instruction);
  }

  /** Returns whether an instruction is a function that {@code afn} may approximate. */
  public static boolean isApproximable(Instruction instruction) {
    return isApproximable(MathCalls.lowered(instruction).opcode())
        || (MathCalls.isUninterpreted(instruction) && Floats.occurIn(instruction.type()));
  }

  private static boolean isApproximable(Opcode opcode) {
    return switch (opcode) {
      case SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2, SINH, COSH, TANH, SINCOS -> true;
      case SQRT, EXP, EXP2, EXP10, LOG, LOG2, LOG10, POW, POWI -> true;
      default -> false;
    };
  }

  /** Returns whether an opcode may give a float that is not the exact result. */
  public static boolean rounds(Opcode opcode) {
    return switch (opcode) {
      case FADD, FSUB, FMUL, FDIV, FREM, FMA, FMULADD, FPTRUNC, LDEXP, REDUCE_FADD, REDUCE_FMUL ->
          true;
      default -> isApproximable(opcode);
    };
  }
}
