package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Restates volatile loads so that they may give undef. The model answers one like a call, whose
 * result is never undef, but the memory that it reads may be fresh.
 */
public final class VolatileLoads {
  /** LLVM allows no null character in a name, so names that end in one are fresh. */
  private static final String FRESH = "\0";

  private VolatileLoads() {}

  /** Returns whether a function uses what a volatile load gives. */
  public static boolean areUsedIn(IrFunction function) {
    List<Instruction> instructions = function.instructions();
    Set<Operand> loaded =
        instructions.stream()
            .filter(VolatileLoads::is)
            .map(Instruction::result)
            .collect(Collectors.toSet());
    return !loaded.isEmpty()
        && instructions.stream()
            .flatMap(each -> each.operands().stream())
            .anyMatch(loaded::contains);
  }

  /**
   * Returns one side of a pair, for a proof and never a witness. After each volatile load, a
   * further event says which bits of its result are undef.
   */
  public static IrFunction givingUndef(IrFunction function) {
    List<Block> blocks = new ArrayList<>();
    for (Block block : function.blocks()) {
      List<Instruction> instructions = new ArrayList<>();
      for (Instruction instruction : block.instructions()) {
        if (!is(instruction)) {
          instructions.add(instruction);
          continue;
        }
        Instruction load = instruction.withName(instruction.name() + FRESH);
        instructions.add(load);
        new UndefResults(
                function, (name, type) -> mask(load, name, type), instructions, instructions)
            .define(load.result(), instruction.name());
      }
      blocks.add(new Block(block.label(), instructions));
    }
    return function.withBlocks(blocks);
  }

  private static boolean is(Instruction instruction) {
    return instruction.opcode() == Opcode.LOAD
        && instruction.hasResult()
        && VolatileAccess.is(instruction);
  }

  /** Returns a call that, like the load's own event, touches none of the program's memory. */
  private static Instruction mask(Instruction load, String name, Type type) {
    Declaration callee =
        new Declaration(
            "is undef " + type + FRESH,
            type,
            ValueAttributes.NOUNDEF,
            List.of(),
            false,
            VolatileAccess.event(load).call().callee().attributes());
    return Instruction.of(Opcode.CALL, name, type).withDetail(Detail.Call.to(callee));
  }
}
