package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * How a pointer is packed into a {@link Lane}. From the low bits up, it holds an address, and then
 * its provenance: the block that it may access, and the parameter that it is based on. All zeros is
 * {@code null}.
 */
public final class Pointers {
  /**
   * The bits of the address, and above them any non-address bits of a pointer that is wider than
   * its index. A target with narrower pointers leaves the rest zero.
   */
  public static final int ADDRESS_BITS = 64;

  public static final int BLOCK_BITS = 16;

  /** The bits of the tag, which is 0, or 1 more than the position of a parameter. */
  public static final int TAG_BITS = 8;

  public static final int WIDTH = ADDRESS_BITS + BLOCK_BITS + TAG_BITS;

  /** The block of a pointer that may access nothing, such as {@code null}. */
  public static final int NO_BLOCK = 0;

  /** The blocks that the function itself allocates have this bit set. */
  public static final int LOCAL = 1 << (BLOCK_BITS - 1);

  /** The tag of a pointer whose block the interpreter had to guess from its address. */
  public static final int FROM_INTEGER = (1 << TAG_BITS) - 1;

  private Pointers() {}

  /** Returns a pointer. The address is an unsigned number. */
  public static Lane.Bits of(int tag, int block, long address) {
    return new Lane.Bits(
        BigInteger.valueOf((long) tag << BLOCK_BITS | block)
            .shiftLeft(ADDRESS_BITS)
            .or(unsigned(address)));
  }

  public static long address(Lane.Bits pointer) {
    return pointer.unsigned().longValue();
  }

  public static int block(Lane.Bits pointer) {
    return pointer.unsigned().shiftRight(ADDRESS_BITS).intValue() & ((1 << BLOCK_BITS) - 1);
  }

  public static int tag(Lane.Bits pointer) {
    return pointer.unsigned().shiftRight(ADDRESS_BITS + BLOCK_BITS).intValue();
  }

  /** Returns a pointer with the same provenance and another address. */
  public static Lane.Bits at(Lane.Bits pointer, long address) {
    return of(tag(pointer), block(pointer), address);
  }

  public static boolean isLocal(int block) {
    return (block & LOCAL) != 0;
  }

  /** Returns the 64 bits of {@code value} as a number that is not negative. */
  public static BigInteger unsigned(long value) {
    return Lane.of(Long.SIZE, BigInteger.valueOf(value)).unsigned();
  }

  /** Returns whether {@code type} is {@code ptr}, or a vector of them. */
  public static boolean isPointers(Type type) {
    return Type.scalarOf(type) instanceof Type.Pointer;
  }

  /** Returns the pointers among a value's lanes that are neither poison nor undef. */
  public static List<Lane.Bits> in(Constant value) {
    List<Lane.Bits> pointers = new ArrayList<>();
    map(
        value,
        pointer -> {
          pointers.add(pointer);
          return pointer;
        });
    return pointers;
  }

  /** Returns a value with each of its {@linkplain #in pointers} replaced. */
  public static Constant map(Constant value, Function<Lane.Bits, Lane> replacement) {
    if (!value.type().mayHoldPointer()) {
      return value;
    }
    List<Lane> lanes = new ArrayList<>(value.lanes());
    List<Type> types = Type.laneTypes(value.type());
    for (int i = 0; i < lanes.size(); i++) {
      if (types.get(i).equals(Type.POINTER) && lanes.get(i) instanceof Lane.Bits pointer) {
        lanes.set(i, replacement.apply(pointer));
      }
    }
    return new Constant(value.type(), lanes);
  }

  /**
   * Returns whether the function has memory: whether it or some instruction takes or gives a
   * pointer, or it has a constant that depends on an address.
   */
  public static boolean occurIn(IrFunction function) {
    for (Parameter parameter : function.parameters()) {
      if (parameter.type().mayHoldPointer()) {
        return true;
      }
    }
    for (Block block : function.blocks()) {
      for (Instruction instruction : block.instructions()) {
        if (instruction.type().mayHoldPointer()) {
          return true;
        }
        for (Operand operand : instruction.operands()) {
          if (operand.type().mayHoldPointer()
              || !(operand instanceof Register || operand instanceof Constant)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Returns whether, for a function, a block may lie at address 0. */
  public static boolean isNullValid(IrFunction function) {
    return function.declaration().attributes().carried().containsKey("null_pointer_is_valid");
  }
}
