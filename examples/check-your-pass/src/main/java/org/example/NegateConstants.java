package org.example;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns {@code sub X, C} into {@code add X, -C}. */
final class NegateConstants {
  private final Set<Flag> kept;

  /** Makes a pass that carries the flags in {@code kept} over to the add. */
  NegateConstants(Set<Flag> kept) {
    this.kept = kept;
  }

  IrFunction run(IrFunction function) {
    return function.withBlocks(
        function.blocks().stream()
            .map(
                block ->
                    new Block(
                        block.label(), block.instructions().stream().map(this::rewrite).toList()))
            .toList());
  }

  private Instruction rewrite(Instruction sub) {
    if (sub.opcode() != Opcode.SUB
        || !(sub.type() instanceof Type.Int)
        || !(sub.operand(1) instanceof Constant constant)
        || !(constant.lanes().get(0) instanceof Lane.Bits bits)) {
      return sub;
    }
    Constant negated = Constant.of(sub.type(), bits.unsigned().negate());
    return Instruction.of(Opcode.ADD, sub.name(), sub.type(), sub.operand(0), negated)
        .withFlags(sub.flags().stream().filter(kept::contains).collect(Collectors.toSet()));
  }
}
