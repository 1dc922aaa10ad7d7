package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Unmodelled;
import java.util.List;

/** Compares functions in all but the lines on which they were read. */
public final class SameCode {
  private SameCode() {}

  /** Returns whether nothing that bears on the meaning tells two modelled functions apart. */
  public static boolean in(IrFunction a, IrFunction b) {
    return a.declaration().equals(b.declaration().withName(a.name()))
        && a.triple().equals(b.triple())
        && a.dataLayout().equals(b.dataLayout())
        && a.globals().equals(b.globals())
        && doubts(a).equals(doubts(b))
        && withoutLines(a).equals(withoutLines(b));
  }

  private static List<String> doubts(IrFunction function) {
    return function.doubts().stream().map(Unmodelled::construct).toList();
  }

  private static List<Block> withoutLines(IrFunction function) {
    return Calls.map(
            function,
            i ->
                new Instruction(
                    i.opcode(),
                    i.name(),
                    i.type(),
                    i.operands(),
                    i.flags(),
                    i.detail(),
                    i.metadata(),
                    0))
        .blocks();
  }
}
