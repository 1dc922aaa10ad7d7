package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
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
    Set<Flag> flags = EnumSet.of(Flag.REASSOC, Flag.ARCP, Flag.CONTRACT, Flag.AFN);
    flags.retainAll(rounds(instruction.opcode()) ? instruction.flags() : Set.of());
    return flags;
  }

  /** Returns whether an opcode may give a float that is not the exact result. */
  public static boolean rounds(Opcode opcode) {
    return switch (opcode) {
      case FADD,
          FSUB,
          FMUL,
          FDIV,
          FREM,
          SQRT,
          FMA,
          FMULADD,
          FPTRUNC,
          LDEXP,
          REDUCE_FADD,
          REDUCE_FMUL ->
          true;
      default -> false;
    };
  }
}
