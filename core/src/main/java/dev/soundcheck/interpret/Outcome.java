package dev.soundcheck.interpret;

import dev.soundcheck.ir.Instruction;

/** How an execution ended. */
public sealed interface Outcome {
  /** The function returned. */
  record Returned(Observation value) implements Outcome {}

  /** The execution met undefined behaviour. */
  record Undefined(Instruction instruction, String reason) implements Outcome {}

  /** The execution ended in a call that did not return, or in a trap. */
  record Stopped(Instruction instruction) implements Outcome {}

  /** The execution was still running at its limit of steps, so nothing is known of its end. */
  record Unfinished(long steps) implements Outcome {}
}
