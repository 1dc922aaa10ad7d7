package dev.soundcheck.interpret.internal;

import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the pointers that a block holds, and turns a pointer into bytes. */
public final class PointerBytes {
  private final int size;
  private final boolean bigEndian;

  /** Prepares for the target of {@code function}. */
  public PointerBytes(IrFunction function) {
    this.size = DataLayout.of(function).map(layout -> layout.pointerBits(0)).orElse(64) / Byte.SIZE;
    this.bigEndian = function.bigEndian();
  }

  /** Returns how many bytes a pointer takes. */
  public int size() {
    return size;
  }

  /** Returns the pointer that starts at {@code offset}, if all of it is there. */
  public Optional<Lane.Bits> at(MemoryBlock block, long offset) {
    if (offset < 0 || offset > block.size() - size || block.at(offset).block() == MemoryByte.DATA) {
      return Optional.empty();
    }
    long address = 0;
    for (int i = 0; i < size; i++) {
      MemoryByte part = block.at(offset + i);
      if (part.poison() || part.undef() != 0 || (i > 0 && part.block() != MemoryByte.DATA)) {
        return Optional.empty();
      }
      address |= (long) part.value() << shift(i);
    }
    return Optional.of(Pointers.of(0, block.at(offset).block(), address));
  }

  /** Returns the bytes that a store of {@code pointer} writes. Null is plain zeros. */
  public List<MemoryByte> of(Lane.Bits pointer) {
    List<MemoryByte> bytes = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      int block =
          i == 0 && pointer.unsigned().signum() != 0 ? Pointers.block(pointer) : MemoryByte.DATA;
      bytes.add(
          new MemoryByte((int) (Pointers.address(pointer) >>> shift(i)) & 0xff, 0, false, block));
    }
    return bytes;
  }

  private int shift(int index) {
    return Byte.SIZE * (bigEndian ? size - 1 - index : index);
  }
}
