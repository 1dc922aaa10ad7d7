package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import java.math.BigInteger;
import java.util.List;

/** Answers what an execution leaves open. */
public interface Oracle {
  /**
   * Picks a number from 0 up to but without {@code count}. This is asked for each undef lane each
   * time that it is read, for each poison lane that is frozen, and where a floating-point result is
   * left open.
   */
  BigInteger choose(BigInteger count);

  /**
   * Says what a callee does. A result must have the call's type, and a pure callee must give the
   * same reply to the same call.
   */
  Reply call(CallEvent call);

  /**
   * Says what a load yields from a block that {@link #memory} does not list, as a value of its
   * type, before its metadata applies. A store to such a block changes nothing.
   */
  Constant load(Instruction load);

  /**
   * Says whether a call like {@code malloc} returns null.
   *
   * @param size the operands whose product is the number of bytes
   */
  default boolean fails(Instruction allocation, List<Constant> size) {
    return false;
  }

  /** Returns the blocks that the caller supplies, globals among them. */
  default List<MemoryBlock> memory() {
    return List.of();
  }

  /**
   * Says what one of the blocks of {@link #memory} holds at an offset that it does not list, until
   * that byte is written. A search can thus decide memory as it is read. The same question must get
   * the same answer.
   */
  default MemoryByte fill(MemoryBlock block, long offset) {
    return block.fill();
  }
}
