package dev.soundcheck.interpret;

import dev.soundcheck.ir.Operand;
import java.util.ArrayList;
import java.util.List;

/** The bytes that {@code llvm.invariant.start} promises not to change. */
final class InvariantBytes {
  /** A {@code size} of -1 reaches to the end of the block. */
  private record Region(Operand token, Allocation block, long offset, long size) {}

  private final List<Region> open = new ArrayList<>();

  void start(Operand token, Allocation block, long offset, long size) {
    open.add(new Region(token, block, offset, size));
  }

  /** Ends the promise of the latest call that gave {@code token}. */
  void end(Operand token) {
    for (int i = open.size() - 1; i >= 0; i--) {
      if (open.get(i).token().equals(token)) {
        open.remove(i);
        return;
      }
    }
  }

  /** A promise ends with the lifetime of its block. */
  void forget(Allocation block) {
    open.removeIf(region -> region.block().id == block.id);
  }

  /** Checks that a byte may become {@code cell}. */
  void check(Allocation block, long offset, Allocation.Cell cell) {
    for (Region region : open) {
      if (region.block().id == block.id
          && offset >= region.offset()
          && Long.compareUnsigned(offset - region.offset(), region.size()) < 0
          && !block.get(offset).shown().equals(cell.shown())) {
        throw new UndefinedBehaviour("it changes a byte that is invariant");
      }
    }
  }
}
