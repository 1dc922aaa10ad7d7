package dev.soundcheck.suites.internal;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import java.util.List;

/** Compares functions without regard to the lines at which they were read. */
public final class SameCode {
  private SameCode() {}

  /** Returns whether the two have the same declaration, blocks, names and instructions. */
  public static boolean in(IrFunction a, IrFunction b) {
    return a.declaration().equals(b.declaration()) && body(a).equals(body(b));
  }

  private static List<Block> body(IrFunction function) {
    return function.blocks().stream()
        .map(
            block ->
                new Block(
                    block.label(),
                    block.instructions().stream().map(SameCode::withoutLine).toList()))
        .toList();
  }

  private static Instruction withoutLine(Instruction read) {
    return new Instruction(
        read.opcode(),
        read.name(),
        read.type(),
        read.operands(),
        read.flags(),
        read.detail(),
        read.metadata(),
        0);
  }
}
