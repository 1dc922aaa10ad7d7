package dev.soundcheck.interpret;

import dev.soundcheck.ir.internal.Pointers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A block of a running execution. */
final class Allocation {
  /**
   * A value in memory that depends on undef, and so is computed anew for each load.
   *
   * @param serial its position among the stores of such values
   * @param padding the bits of each byte that are no part of the value
   */
  record Unstable(RegisterValue value, int serial, List<Integer> padding) {}

  /**
   * A byte, with what only the function itself can tell of it.
   *
   * @param shown what callees and the caller see
   * @param tag of the pointer that starts here
   * @param origin the value that a load reads in place of {@code shown}, if there is one
   * @param index the byte's position in {@code origin}
   */
  record Cell(MemoryByte shown, int tag, @Nullable Unstable origin, int index) {
    static Cell of(MemoryByte shown) {
      return new Cell(shown, 0, null, 0);
    }
  }

  final int id;
  final String global;
  final long address;
  final long size;

  /** What every placement of the block is aligned to. It matters only for the function's own. */
  long alignment = 1;

  boolean onStack;

  /** How often the contents have changed. */
  long changes;

  /** Whether the inputs do not list the block, so that {@link Oracle#load} says what it holds. */
  boolean unlisted;

  /** Whether callees can reach the block without being passed a pointer to it. */
  boolean escaped;

  /** Whether they may write it too. */
  boolean exposed;

  /** The initialiser of a constant, by offset. */
  @Nullable LongFunction<Cell> initializer;

  /** What the caller's block holds where it lists no byte, by offset. */
  @Nullable LongFunction<MemoryByte> supplied;

  private final Map<Long, Cell> cells = new HashMap<>();
  private final Set<Long> written = new HashSet<>();
  private MemoryBlock.Kind kind;
  private MemoryByte fill;
  private @Nullable MemoryBlock snapshot;

  Allocation(MemoryBlock block) {
    id = block.id();
    global = block.global();
    address = block.address();
    size = block.size();
    kind = block.kind();
    fill = block.fill();
    escaped = !Pointers.isLocal(id);
    exposed = escaped;
    block.bytes().forEach((offset, value) -> cells.put(offset, Cell.of(value)));
  }

  MemoryBlock.Kind kind() {
    return kind;
  }

  /** Starts or ends a lifetime, and forgets the contents. */
  void reset(MemoryBlock.Kind next, MemoryByte contents) {
    kind = next;
    fill = contents;
    supplied = null;
    cells.clear();
    changes++;
    snapshot = null;
  }

  /** Returns whether {@code length} bytes at {@code at} lie inside. With 0, the end counts too. */
  boolean holds(long at, long length) {
    return length >= 0 && length <= size && Long.compareUnsigned(at - address, size - length) <= 0;
  }

  Cell get(long offset) {
    if (initializer != null) {
      return initializer.apply(offset);
    }
    Cell cell = cells.get(offset);
    return cell == null ? Cell.of(supplied == null ? fill : supplied.apply(offset)) : cell;
  }

  void set(long offset, Cell cell) {
    changes += cell.equals(cells.put(offset, cell)) ? 0 : 1;
    written.add(offset);
    snapshot = null;
  }

  boolean wasWritten(long offset) {
    return written.contains(offset);
  }

  /** Returns the bytes at which a pointer starts. */
  List<Cell> pointers() {
    return cells.values().stream().filter(cell -> cell.shown().block() != MemoryByte.DATA).toList();
  }

  /** Returns how much work {@link #snapshot} has to do. */
  int snapshotCost() {
    return snapshot == null ? cells.size() : 0;
  }

  MemoryBlock snapshot() {
    if (snapshot == null) {
      snapshot = showing(offset -> true);
    }
    return snapshot;
  }

  /** Returns the block with poison for each written byte that is not {@code visible}. */
  MemoryBlock showing(LongPredicate visible) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>();
    cells.forEach(
        (offset, cell) ->
            bytes.put(offset, visible.test(offset) ? cell.shown() : MemoryByte.POISON));
    return new MemoryBlock(id, global, address, size, kind, bytes, fill);
  }

  /** Returns the block as one sees it who may not read it. */
  MemoryBlock hidden() {
    return new MemoryBlock(id, global, address, size, kind, new TreeMap<>(), MemoryByte.POISON);
  }
}
