package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import java.util.List;
import java.util.Optional;

/**
 * The calls whose effect on memory is modelled exactly. Each is an ordinary {@link Opcode#CALL} in
 * the IR, with the operands that LLVM 22 gives it.
 */
public enum MemoryCall {
  /**
   * A destination, a source, a length, and whether it is volatile or else its {@link #atomicSize}.
   */
  MEMCPY,
  /** As {@link #MEMCPY}, but the two may overlap. */
  MEMMOVE,
  /** A destination, a byte, a length, and whether it is volatile. */
  MEMSET,
  /** An alloca. It is the last operand, as LLVM once had a size before it. */
  LIFETIME_START,
  /** As for {@link #LIFETIME_START}. */
  LIFETIME_END,
  /** A pointer or a vector of them, a mask, and the value of the lanes that are not loaded. */
  MASKED_LOAD,
  /** A value, a pointer or a vector of them, and a mask. */
  MASKED_STORE,
  /** A pointer, whether a lower bound is asked for, and whether null has an unknown size. */
  OBJECT_SIZE,
  /** Two pointers, each followed by a length. It is undefined if the two ranges share a byte. */
  DISJOINT,
  /** Returns its one operand. */
  IDENTITY,
  /** Does nothing. Its result, if it has one, is one of the {@link Tokens}. */
  NO_EFFECT,
  /**
   * A size or -1, and a pointer to bytes that are not to change. Its result is one of the {@link
   * Tokens}.
   */
  INVARIANT_START,
  /** The token of an {@link #INVARIANT_START}, whose promise ends. */
  INVARIANT_END,
  /**
   * A function like {@code malloc}, {@code calloc} or {@code realloc}, which {@link #allocator}
   * describes.
   */
  ALLOCATE,
  /** A function like {@code free}, of its first operand. */
  FREE;

  /**
   * What a function that allocates does.
   *
   * @param family the name that it shares with the function that frees its blocks
   * @param factors the positions of the operands whose product is the size
   * @param zeroed whether the block is filled with zeros, rather than undef
   * @param mayFail whether it may return null
   * @param resizes whether the block takes the place of that of the first operand, unless that is
   *     null
   */
  public record Allocator(
      String family, List<Integer> factors, boolean zeroed, boolean mayFail, boolean resizes) {}

  /** Returns what {@code instruction} is, if it is one of these calls. */
  public static Optional<MemoryCall> of(Instruction instruction) {
    if (instruction.opcode() != Opcode.CALL) {
      return Optional.empty();
    }
    String name = instruction.call().callee().name();
    if (name.startsWith("llvm.")) {
      return MemoryIntrinsic.named(name).flatMap(MemoryIntrinsic::meaning);
    }
    return Allocators.allocator(instruction).isPresent()
        ? Optional.of(ALLOCATE)
        : Allocators.freedFamily(instruction).map(family -> FREE);
  }

  /**
   * Returns whether this is a {@link #MEMCPY}, {@link #MEMMOVE} or {@link #MEMSET} that is
   * volatile.
   */
  public static boolean isVolatile(Instruction instruction) {
    return of(instruction)
            .filter(call -> call == MEMCPY || call == MEMMOVE || call == MEMSET)
            .isPresent()
        && instruction.operand(3).equals(Constant.of(Type.I1, 1));
  }

  /** Returns whether a masked access keeps the lanes that are set next to one another in memory. */
  public static boolean isPacked(Instruction call) {
    return MemoryIntrinsic.named(call.call().callee().name())
        .filter(it -> it == MemoryIntrinsic.EXPAND_LOAD || it == MemoryIntrinsic.COMPRESS_STORE)
        .isPresent();
  }

  /**
   * Returns the size of the elements that a {@link #MEMCPY}, {@link #MEMMOVE} or {@link #MEMSET}
   * accesses atomically, or else 0.
   */
  public static long atomicSize(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
            && MemoryIntrinsic.named(instruction.call().callee().name())
                .filter(MemoryIntrinsic::isAtomic)
                .isPresent()
        ? ((Lane.Bits) ((Constant) instruction.operand(3)).lanes().get(0)).unsigned().longValue()
        : 0;
  }

  /**
   * Returns whether an instruction may end the lifetime of its first operand's block on the heap.
   */
  public static boolean frees(Instruction instruction) {
    return of(instruction)
        .filter(call -> call == FREE || (call == ALLOCATE && allocator(instruction).resizes()))
        .isPresent();
  }

  /** Describes a call that is {@link #ALLOCATE}. */
  public static Allocator allocator(Instruction call) {
    return Allocators.allocator(call).orElseThrow();
  }

  /** Returns the family of a call that is {@link #ALLOCATE} or {@link #FREE}. */
  public static String family(Instruction call) {
    return Allocators.freedFamily(call).orElseGet(() -> allocator(call).family());
  }
}
