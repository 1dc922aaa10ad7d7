package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;

/**
 * What a callee does.
 *
 * @param value what it returns, if it does; never undef
 */
public record Reply(Ending ending, Constant value) {
  /** How a call ends. */
  public enum Ending {
    RETURNS,
    UNWINDS,
    /** It loops for ever, or ends the program. */
    DIVERGES
  }

  /** Returns the reply of a callee that returns {@code value}. */
  public static Reply of(Constant value) {
    return new Reply(Ending.RETURNS, value);
  }
}
