package dev.soundcheck.interpret;

import dev.soundcheck.ir.internal.Pointers;

/**
 * One byte of memory. A pointer is stored as the bytes of its address, the first of which also
 * holds its block.
 *
 * @param value from 0 to 255, with zeros for the bits that are undef
 * @param undef the bits that may show another value each time that they are read
 * @param poison whether the byte is poison, so that the rest means nothing
 * @param block the block of the pointer that starts here, or {@link #DATA}
 */
public record MemoryByte(int value, int undef, boolean poison, int block) {
  /** The {@code block} of a byte at which no pointer starts. */
  public static final int DATA = -1;

  /** Poison. */
  public static final MemoryByte POISON = new MemoryByte(0, 0, true, DATA);

  /** What fresh memory holds. */
  public static final MemoryByte UNDEF = new MemoryByte(0, 0xff, false, DATA);

  /**
   * Checks the numbers.
   *
   * @throws IllegalArgumentException if one does not fit
   */
  public MemoryByte {
    if ((value | undef) >>> 8 != 0 || (block != DATA && block >>> Pointers.BLOCK_BITS != 0)) {
      throw new IllegalArgumentException("no byte has the value " + value + " and block " + block);
    }
  }

  /** Returns a byte of data. */
  public static MemoryByte of(int value) {
    return new MemoryByte(value, 0, false, DATA);
  }
}
