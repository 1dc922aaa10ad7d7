package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;

/** How an execution ended. */
public sealed interface Outcome {
  /** The function returned {@code value}, which is {@link Constant#VOID} if it has no result. */
  record Returned(Observation value) implements Outcome {}

  /**
   * The execution met undefined behaviour at {@code instruction}, for a {@code reason} in words.
   */
  record Undefined(Instruction instruction, String reason) implements Outcome {}

  /** The execution ended in {@code instruction}: a call that did not return, or a trap. */
  record Stopped(Instruction instruction) implements Outcome {}

  /**
   * The execution was given up after {@code steps} instructions, so nothing is known of its end. It
   * was at its limit of steps, or read a value that depends on undef along too many paths.
   */
  record Unfinished(long steps) implements Outcome {}
}
