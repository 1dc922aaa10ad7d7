package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** The blocks that a function allocates: on its stack, on the heap, or for a byval parameter. */
public final class Locals {
  private Locals() {}

  /** Returns what the block of an alloca or of a call that allocates is sure to be aligned to. */
  public static long alignment(Instruction allocation, DataLayout layout) {
    if (allocation.detail() instanceof Detail.Allocation alloca) {
      return alloca.alignment() == 0
          ? layout.preferredAlignment(alloca.type())
          : alloca.alignment();
    }
    // C aligns a block for any scalar, which takes two words on the common targets.
    return Math.max(
        Allocators.isKnownName(allocation.call().callee().name())
            ? Long.highestOneBit(Math.max(1, layout.indexBits(0) / 4))
            : 1,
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

  /** Returns the bytes of an alloca whose count is a constant. */
  public static Optional<BigInteger> constantSize(Instruction instruction, DataLayout layout) {
    return instruction.detail() instanceof Detail.Allocation alloca
            && instruction.operand(0) instanceof Constant count
            && count.lanes().get(0) instanceof Lane.Bits bits
        ? Optional.of(bits.unsigned().multiply(BigInteger.valueOf(layout.allocSize(alloca.type()))))
        : Optional.empty();
  }

  /** Returns whether the result of an allocation is more than compared and freed. */
  public static boolean isUsed(IrFunction function, Instruction allocation) {
    return function.instructions().stream()
        .filter(user -> user.operands().contains(allocation.result()))
        .anyMatch(
            user ->
                user.opcode() != Opcode.ICMP
                    && MemoryCall.of(user).orElse(null) != MemoryCall.FREE);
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
