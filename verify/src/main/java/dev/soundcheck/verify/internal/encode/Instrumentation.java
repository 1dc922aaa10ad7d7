package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Instruction;
import java.util.Map;

/** Adds assertions, assumptions and ghost variables to a function as it is executed. */
public interface Instrumentation {
  Instrumentation NONE = new Instrumentation() {};

  /** Runs at the start of a block, when its phis are set. */
  default void entered(State state) {}

  /** Returns the value that an instruction sees in an operand that holds {@code value}. */
  default SymbolicValue used(Instruction user, int index, SymbolicValue value) {
    return value;
  }

  /** Runs after an instruction other than a phi, when its result is set. */
  default void executed(Instruction instruction) {}

  /** Runs on an edge that may be taken, and may add to the values passed along it. */
  default void branched(String from, String to, Map<StateKey, SymbolicValue> passed) {}
}
