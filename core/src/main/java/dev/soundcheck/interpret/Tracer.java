package dev.soundcheck.interpret;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;

/** Watches an execution. */
public interface Tracer {
  /** Watches nothing. */
  Tracer NONE = (instruction, value, note) -> {};

  /**
   * Tells of a result. One that depends on undef is computed anew, and told of, at each use.
   *
   * @param value free of undef; {@link Constant#VOID} if the instruction has no result
   * @param note why the instruction made poison, or empty
   */
  void computed(Instruction instruction, Constant value, String note);

  /** Tells of a branch, before the phis of {@code to} are computed. */
  default void branched(Block from, Block to) {}
}
