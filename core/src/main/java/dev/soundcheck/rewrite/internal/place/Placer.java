package dev.soundcheck.rewrite.internal.place;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import java.util.List;

/** Finds where new instructions belong in one function. */
public interface Placer {
  /**
   * Returns the placer that puts each instruction where its operands dominate it and it dominates
   * its users: in the shallowest loop, and there at the latest point. One that can be undefined
   * behaviour goes only where a user is sure to follow.
   *
   * <p>This indexes the valid {@code function} once. An answer then costs a logarithm for each
   * operand and use.
   */
  static Placer in(IrFunction function) {
    return new IndexedPlacer(function);
  }

  /**
   * Places {@code instructions}, which may read each other and come in any order.
   *
   * @throws IllegalArgumentException if one is not pure, if its name is taken, or if an operand or
   *     a use refers to nothing
   */
  Placement place(List<Instruction> instructions, List<Use> uses);
}
