package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;

/**
 * What a callee does.
 *
 * @param ending how the call ends
 * @param value what it returns, if it does; {@link Constant#VOID} for nothing
 */
public record Reply(Ending ending, Constant value) {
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
  }

  /** Returns the reply of a callee that returns {@code value}. */
  public static Reply of(Constant value) {
    return new Reply(Ending.RETURNS, value);
  }
}
