package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.Pointers;
import java.util.List;

/**
 * What a callee does.
 *
 * @param ending how the call ends
 * @param value what it returns, if it does; {@link Constant#VOID} for nothing
 * @param writes what it stores before it ends, in order
 */
public record Reply(Ending ending, Constant value, List<Write> writes) {
  private static final int ARGUMENT_BITS = 5;

  /**
   * A byte and its place.
   *
   * @param pointer one into a block of the caller's, or an {@link #argument}
   * @param value what is there
   */
  public record Write(Lane.Bits pointer, MemoryByte value) {}

  /** How a call ends. */
  public enum Ending {
    /** It returns to its caller. */
    RETURNS,
    /** It throws an exception, which leaves the caller too. */
    UNWINDS,
    /** It loops for ever, or ends the program. */
    DIVERGES
  }

  /**
   * Checks the value, which may be poison.
   *
   * @throws IllegalArgumentException if it is undef
   */
  public Reply {
    if (value.hasUndef()) {
      throw new IllegalArgumentException("a call never returns undef");
    }
    writes = List.copyOf(writes);
  }

  /** Makes the reply of a callee that writes nothing. */
  public Reply(Ending ending, Constant value) {
    this(ending, value, List.of());
  }

  /**
   * Returns the pointer by which a reply names a place near an argument. That is how it reaches the
   * function's own blocks, which have no address until the function runs.
   *
   * @param call 0 for the call that is answered, or the number, from 1, of an earlier call with
   *     side effects
   * @param index the argument's position
   * @param offset in bytes from the argument
   * @throws IllegalArgumentException unless the call is below 1,024 and the index below 32
   */
  public static Lane.Bits argument(int call, int index, long offset) {
    if (index >>> ARGUMENT_BITS != 0 || call < 0 || call >= Pointers.LOCAL >> ARGUMENT_BITS) {
      throw new IllegalArgumentException(
          "a reply cannot name argument " + index + " of call " + call);
    }
    return Pointers.of(0, Pointers.LOCAL | call << ARGUMENT_BITS | index, offset);
  }

  /** Returns the call that an {@link #argument} names. */
  public static int callOf(Lane.Bits argument) {
    return (Pointers.block(argument) & ~Pointers.LOCAL) >> ARGUMENT_BITS;
  }

  /** Returns the position that an {@link #argument} names. */
  public static int argumentOf(Lane.Bits argument) {
    return Pointers.block(argument) & ((1 << ARGUMENT_BITS) - 1);
  }

  /** Returns the reply of a callee that returns {@code value}. */
  public static Reply of(Constant value) {
    return new Reply(Ending.RETURNS, value);
  }
}
