package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import java.util.List;

/** The blocks that a function allocates: on its stack, on the heap, or for a byval parameter. */
public final class Locals {
  private Locals() {}

  /** Returns what the block of an alloca or of a call that allocates is sure to be aligned to. */
  public static long alignment(Instruction allocation, DataLayout layout) {
    if (allocation.detail() instanceof Detail.Allocation alloca) {
      return alloca.alignment() == 0 ? layout.alignment(alloca.type()) : alloca.alignment();
    }
    // C aligns a block for any scalar, which takes two words on the common targets.
    return Math.max(
        Long.highestOneBit(Math.max(1, layout.indexBits(0) / 4)),
        Math.max(
            Allocators.requestedAlignment(allocation),
            PointerAttributes.of(List.of(allocation.call().callee().result())).alignment()));
  }

  /** Returns what the copy of a byval parameter is sure to be aligned to. */
  public static long alignment(Parameter parameter, DataLayout layout) {
    PointerAttributes attributes = PointerAttributes.of(parameter);
    return attributes.has("align")
        ? attributes.alignment()
        : layout.alignment(attributes.byval().orElseThrow());
  }

  /**
   * Returns whether a call of an unknown function returns a block that nothing else reaches, as its
   * result is {@code noalias}.
   */
  public static boolean isFreshResult(Instruction instruction) {
    return CallAccess.callsUnknown(instruction)
        && instruction.type().equals(Type.POINTER)
        && PointerAttributes.of(instruction.resultAttributes()).has("noalias")
        && instruction.call().returnedArgument().isEmpty();
  }

  /**
   * Returns how many low bits of its address such a block shares with the one that the reply names.
   */
  public static int sharedBits(DataLayout layout) {
    return Math.min(12, layout.indexBits(0) / 2);
  }

  /** Returns whether an alloca is dead until a {@code llvm.lifetime.start} names it. */
  public static boolean startsDead(IrFunction function, Instruction alloca) {
    return isNamedBy(function, alloca, MemoryCall.LIFETIME_START);
  }

  public static boolean hasLifetimeMarkers(IrFunction function, Instruction alloca) {
    return startsDead(function, alloca) || isNamedBy(function, alloca, MemoryCall.LIFETIME_END);
  }

  private static boolean isNamedBy(IrFunction function, Instruction alloca, MemoryCall marker) {
    for (Instruction user : function.instructions()) {
      if (user.opcode() == Opcode.CALL
          && user.operands().contains(alloca.result())
          && MemoryCall.of(user).orElse(null) == marker) {
        return true;
      }
    }
    return false;
  }
}
