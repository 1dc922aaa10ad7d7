package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayList;
import java.util.List;

/**
 * Undoes the hoisting of float operations, so that the source can copy the target's choice of NaN
 * in the iteration that needs it.
 *
 * <p>An instruction moves only to a block that its own block dominates, and that dominates its
 * uses. Each use then sees the same operands as before, and shares a choice with no more uses than
 * before. So the target keeps every behaviour that it had, and a proof for the new target holds for
 * the old.
 */
final class FloatSinking {
  /** Each move validates the whole function. */
  private static final int MOST_MOVES = 32;

  private FloatSinking() {}

  /** Moves float operations of the target down to where the source has those of the same name. */
  static IrFunction toMatch(IrFunction source, IrFunction target) {
    Scope ours = new Scope(source);
    Scope theirs = new Scope(target);
    List<Instruction> hoisted = new ArrayList<>();
    for (Instruction instruction : target.instructions()) {
      String from = theirs.blockOf(instruction.name());
      String to = ours.blockOf(instruction.name());
      // Attributes could make the operation undefined, which must not be put off.
      if (instruction.opcode().shape().isFloatingPoint()
          && !(instruction.detail() instanceof Detail.Call)
          && instruction.resultAttributes().isEmpty()
          && theirs.isLabel(to)
          && !from.equals(to)
          && theirs.flow().dominates(from, to)
          && hoisted.size() < MOST_MOVES) {
        hoisted.add(0, instruction);
      }
    }
    IrFunction sunk = target;
    for (Instruction instruction : hoisted) {
      IrFunction moved = moved(sunk, instruction, ours.blockOf(instruction.name()));
      sunk = Validator.isValid(moved) ? moved : sunk;
    }
    return sunk;
  }

  private static IrFunction moved(IrFunction function, Instruction instruction, String to) {
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      instructions.remove(instruction);
      if (block.label().equals(to)) {
        instructions.add(block.phis().size(), instruction);
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }
}
