package dev.soundcheck.interpret;

import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The blocks of one execution, and where they lie. */
final class AddressSpace {
  private final IrFunction function;
  private final DataLayout layout;
  private final Map<Integer, Allocation> blocks = new LinkedHashMap<>();
  private final Map<String, Allocation> globals = new HashMap<>();
  private final List<Allocation> given = new ArrayList<>();
  private final Set<Execution.Guess> guesses = EnumSet.noneOf(Execution.Guess.class);
  private int lastCallerBlock;
  private int locals;
  private long free;

  AddressSpace(IrFunction function, Oracle oracle) {
    this.function = function;
    this.layout = DataLayout.of(function).orElseGet(() -> DataLayout.parse(""));
    free = addressBits() < 32 ? 8 : 0x70000;
    for (MemoryBlock block : oracle.memory()) {
      Allocation allocation = new Allocation(block);
      allocation.supplied = offset -> oracle.fill(block, offset);
      if (Pointers.isLocal(block.id()) || blocks.put(block.id(), allocation) != null) {
        throw new IllegalArgumentException("the caller cannot give a second block " + block.id());
      }
      given.add(allocation);
      globals.put(block.global(), allocation);
      lastCallerBlock = Math.max(lastCallerBlock, block.id());
    }
  }

  DataLayout layout() {
    return layout;
  }

  int addressBits() {
    return layout.indexBits(0);
  }

  /**
   * Returns the address of the pointer that the low bits of a number represent. The execution is
   * given up if one of its non-address bits is set.
   */
  long addressIn(long representation) {
    if (wrap(representation) != (representation & -1L >>> (Long.SIZE - layout.pointerBits(0)))) {
      throw new UseResolver.Exhausted();
    }
    return wrap(representation);
  }

  /** Returns {@code address} wrapped to the width of an address. */
  long wrap(long address) {
    return address & -1L >>> (Long.SIZE - addressBits());
  }

  Collection<Allocation> blocks() {
    return blocks.values();
  }

  @Nullable Allocation block(int id) {
    return blocks.get(id);
  }

  @Nullable Allocation blockOf(Lane.Bits pointer) {
    return blocks.get(Pointers.block(pointer));
  }

  Set<Execution.Guess> guesses() {
    return guesses;
  }

  void guessed(Execution.Guess guess) {
    guesses.add(guess);
  }

  /** Notes that the execution has come to depend on a pointer's address. */
  void observe(Lane.Bits pointer) {
    if (Pointers.isLocal(Pointers.block(pointer))) {
      guessed(Execution.Guess.PLACEMENT);
    }
  }

  /** Returns whether a pointer is aligned. A local may be aligned better than it has to be. */
  boolean isAligned(Lane.Bits pointer, long alignment) {
    Allocation block = blockOf(pointer);
    boolean aligned = (Pointers.address(pointer) & (alignment - 1)) == 0;
    if (aligned && block != null && alignment > block.alignment) {
      observe(pointer);
    }
    return aligned;
  }

  /** Returns the pointer that an integer is turned into: one into the block at that address. */
  Lane.Bits fromInteger(long integer) {
    long address = addressIn(integer);
    if (address == 0) {
      return Pointers.of(0, Pointers.NO_BLOCK, 0);
    }
    guessed(Execution.Guess.PROVENANCE);
    Allocation best = null;
    for (Allocation block : blocks.values()) {
      if (block.holds(address, 1) && (best == null || block.kind() != MemoryBlock.Kind.DEAD)) {
        best = block;
      }
    }
    return Pointers.of(Pointers.FROM_INTEGER, best == null ? Pointers.NO_BLOCK : best.id, address);
  }

  /** Returns a global's block. One that the inputs leave out is placed when it is first named. */
  Allocation global(String name) {
    Allocation block = globals.get(name);
    if (block == null) {
      Global global = function.globals().get(name);
      if (global == null) {
        throw new IllegalArgumentException(Names.global(name) + " is no global of " + function);
      }
      boolean known = Initializer.isKnown(global);
      long size = known ? layout.allocSize(global.type()) : unlistedSize();
      block = place(++lastCallerBlock, name, size, 4096, MemoryBlock.Kind.READ_ONLY);
      block.unlisted = !known;
      globals.put(name, block);
    }
    return block;
  }

  /** Returns a block for a pointer argument that the inputs leave out. */
  Allocation unlisted() {
    Allocation block =
        place(++lastCallerBlock, "", unlistedSize(), 4096, MemoryBlock.Kind.WRITABLE);
    block.unlisted = true;
    return block;
  }

  /** Returns a new block of the function's own, which holds undef. */
  Allocation allocate(long size, long alignment, MemoryBlock.Kind kind) {
    if (++locals >= Pointers.LOCAL / 2) {
      throw new UseResolver.Exhausted();
    }
    return place(Pointers.LOCAL | locals, "", size, alignment, kind);
  }

  /**
   * Returns a block of the function's own that starts as a copy of one that the caller supplied.
   */
  Allocation adopt(MemoryBlock original) {
    long period = 1L << Locals.sharedBits(layout);
    long residue = original.address() & (period - 1);
    Allocation room = allocate(original.size() + residue, period, MemoryBlock.Kind.HEAP);
    Allocation block =
        new Allocation(
            new MemoryBlock(
                room.id,
                "",
                room.address + residue,
                original.size(),
                MemoryBlock.Kind.HEAP,
                original.bytes(),
                original.fill()));
    block.alignment = period;
    blocks.put(block.id, block);
    return block;
  }

  private long unlistedSize() {
    return 1L << (addressBits() / 2);
  }

  /**
   * Puts a block at an odd multiple of its alignment, so that an access which needs more is likely
   * to be undefined. No two blocks touch.
   */
  private Allocation place(int id, String name, long size, long wanted, MemoryBlock.Kind kind) {
    long alignment = Pointers.isLocal(id) ? wanted : Math.min(wanted, unlistedSize());
    BigInteger period = BigInteger.valueOf(2 * alignment);
    BigInteger start = Pointers.unsigned(free);
    BigInteger end = start;
    for (boolean moved = true; moved; ) {
      start = start.add(BigInteger.valueOf(alignment).subtract(start).mod(period));
      end = start.add(Pointers.unsigned(size)).add(BigInteger.ONE);
      moved = false;
      for (Allocation other : given) {
        BigInteger from = Pointers.unsigned(other.address);
        BigInteger to = from.add(BigInteger.valueOf(other.size));
        if (!moved && from.compareTo(end) < 0 && start.compareTo(to) <= 0) {
          start = to.add(BigInteger.ONE);
          moved = true;
        }
      }
    }
    if (size < 0 || end.bitLength() > addressBits()) {
      throw new UseResolver.Exhausted();
    }
    free = end.longValue();
    Allocation block =
        new Allocation(
            new MemoryBlock(
                id, name, start.longValue(), size, kind, new TreeMap<>(), MemoryByte.UNDEF));
    block.alignment = alignment;
    blocks.put(id, block);
    return block;
  }
}
