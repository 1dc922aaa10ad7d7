package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A block of memory, which LLVM calls an allocated object, as it is at one moment.
 *
 * @param id what the pointers into it name it by. The caller's blocks count from 1.
 * @param global the name of the global that it is, or the empty string
 * @param address where it starts, as an unsigned number
 * @param size in bytes
 * @param kind what may be done with it
 * @param bytes by offset
 * @param fill each byte that is not listed
 */
public record MemoryBlock(
    int id,
    String global,
    long address,
    long size,
    Kind kind,
    SortedMap<Long, MemoryByte> bytes,
    MemoryByte fill) {

  /** What may be done with a block. */
  public enum Kind {
    /** It may be read and written. */
    WRITABLE,
    /** It may only be read. */
    READ_ONLY,
    /** It may be read, written and freed. */
    HEAP,
    /** Its lifetime is over, or has not begun. Pointers into it are still in bounds. */
    DEAD
  }

  /**
   * Copies the bytes.
   *
   * @throws IllegalArgumentException if the id or the size is out of range, or a byte lies outside
   */
  public MemoryBlock {
    if (id >>> Pointers.BLOCK_BITS != 0
        || size < 0
        || (!bytes.isEmpty() && (bytes.firstKey() < 0 || bytes.lastKey() >= size))) {
      throw new IllegalArgumentException("block " + id + " cannot hold its bytes in " + size);
    }
    bytes = Collections.unmodifiableSortedMap(new TreeMap<>(bytes));
  }

  /** Returns the pointer to {@code offset} bytes past the start, as an argument for a function. */
  public Constant pointer(long offset) {
    return new Constant(Type.POINTER, List.of(Pointers.of(0, id, address + offset)));
  }

  /** Returns the byte at {@code offset}. */
  public MemoryByte at(long offset) {
    return bytes.getOrDefault(offset, fill);
  }
}
