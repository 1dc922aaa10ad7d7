package dev.soundcheck.suites.internal;

import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.ir.Block;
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
    return Edits.withoutLines(function).blocks();
  }
}
