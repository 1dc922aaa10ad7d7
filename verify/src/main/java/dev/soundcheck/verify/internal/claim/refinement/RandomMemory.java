package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;

/**
 * A random memory for one run of a pair: the globals, and a few roomy blocks into which pointers
 * often alias. The bytes near those pointers are small numbers, any data, or more pointers.
 */
final class RandomMemory {
  /** How far into its block a pointer lies, so that it can also step back. */
  private static final int LEAD = 16;

  /** How many bytes of each block are random. */
  private static final int FILLED = 48;

  private static final int MOST_WRITTEN = 16;

  private final Random random;
  private final DataLayout layout;
  private final boolean holdsPointers;
  private final boolean holdsSmallNumbers;
  private final List<MemoryBlock> blocks = new ArrayList<>();
  private final List<Lane.Bits> targets = new ArrayList<>();
  private final long stride;

  RandomMemory(IrFunction source, IrFunction target, Random random) {
    this.random = random;
    this.layout = DataLayout.of(source).orElseThrow();
    this.stride = 1L << Math.min(16, layout.pointerBits(0) / 2);
    this.holdsPointers =
        source.instructions().stream()
                .anyMatch(i -> i.opcode() == Opcode.LOAD && i.type().mayHoldPointer())
            && random.nextInt(3) > 0;
    this.holdsSmallNumbers = random.nextBoolean();
    Map<String, Global> globals = new TreeMap<>(target.globals());
    globals.putAll(source.globals());
    for (Global global : globals.values()) {
      long size = global.function().isPresent() ? 1 : layout.allocSize(global.type());
      boolean fixed = global.constant() || global.function().isPresent();
      add(
          global.name(),
          size,
          fixed ? MemoryBlock.Kind.READ_ONLY : MemoryBlock.Kind.WRITABLE,
          Math.max(
              layout.assumedAlignment(global),
              layout.assumedAlignment(target.globals().getOrDefault(global.name(), global))));
      if (!fixed && random.nextInt(4) == 0) {
        targets.add(pointerInto(blocks.get(blocks.size() - 1), 0));
      }
    }
    long pointers =
        source.parameters().stream().filter(parameter -> parameter.type().mayHoldPointer()).count();
    for (long i = random.nextInt(3) == 0 ? 1 : 2 * pointers + 2; i > 0; i--) {
      add("", stride / 2, MemoryBlock.Kind.HEAP, 1);
      targets.add(
          pointerInto(
              blocks.get(blocks.size() - 1),
              random.nextInt(4) == 0 ? 0 : Math.min(LEAD, stride / 4)));
    }
    blocks.replaceAll(this::filled);
  }

  /** Returns whether the blocks fit below the greatest address. */
  boolean fits() {
    MemoryBlock last = blocks.get(blocks.size() - 1);
    return blocks.size() < Pointers.LOCAL
        && Pointers.unsigned(last.address() + last.size()).bitLength() < layout.pointerBits(0);
  }

  List<MemoryBlock> blocks() {
    return blocks;
  }

  Lane.Bits pointer() {
    Lane.Bits pointer = targets.get(random.nextInt(targets.size()));
    return random.nextInt(24) == 0
        ? Pointers.of(0, Pointers.NO_BLOCK, 0)
        : Pointers.at(
            pointer,
            Pointers.address(pointer) + (random.nextInt(6) == 0 ? 1L << random.nextInt(4) : 0));
  }

  /** Returns bytes that a callee may write through its arguments, and in the caller's blocks. */
  List<Reply.Write> writes(CallEvent call) {
    CallAccess access = new CallAccess(call.instruction());
    List<Reply.Write> writes = new ArrayList<>();
    for (int i = 0; i < Math.min(8, call.arguments().size()); i++) {
      for (Lane.Bits passed : Pointers.in(call.values().get(i)).stream().limit(1).toList()) {
        if (access.writesThrough(i)
            && access.argument(i).byval().isEmpty()
            && random.nextBoolean()) {
          int index = i;
          write(call, passed, offset -> Reply.argument(0, index, offset), writes);
        }
      }
    }
    for (MemoryBlock block :
        access.writesOther() && random.nextBoolean() ? blocks : List.<MemoryBlock>of()) {
      Lane.Bits first = pointerInto(block, block.global().isEmpty() ? LEAD : 0);
      write(call, first, offset -> Pointers.at(first, Pointers.address(first) + offset), writes);
    }
    return writes;
  }

  private void write(
      CallEvent call, Lane.Bits first, LongFunction<Lane.Bits> place, List<Reply.Write> writes) {
    for (MemoryBlock block : call.memory()) {
      boolean writable =
          block.kind() == MemoryBlock.Kind.WRITABLE || block.kind() == MemoryBlock.Kind.HEAP;
      long start = Pointers.address(first) - block.address();
      if (block.id() == Pointers.block(first) && writable && start >= 0) {
        bytes(Math.min(MOST_WRITTEN, block.size() - start))
            .forEach((offset, value) -> writes.add(new Reply.Write(place.apply(offset), value)));
      }
    }
  }

  private void add(String global, long size, MemoryBlock.Kind kind, long alignment) {
    MemoryBlock last = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
    long step = Math.max(stride, alignment);
    long address = ((last == null ? 0 : last.address() + last.size()) / step + 1) * step;
    if (!global.isEmpty() && random.nextBoolean()) {
      // No better aligned than it has to be.
      address += alignment;
    }
    blocks.add(
        new MemoryBlock(
            blocks.size() % Pointers.LOCAL + 1,
            global,
            address,
            size,
            kind,
            new TreeMap<>(),
            MemoryByte.of(0)));
  }

  private MemoryBlock filled(MemoryBlock block) {
    return new MemoryBlock(
        block.id(),
        block.global(),
        block.address(),
        block.size(),
        block.kind(),
        bytes(Math.min(FILLED, block.size())),
        block.fill());
  }

  private SortedMap<Long, MemoryByte> bytes(long count) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>();
    int word = layout.pointerBits(0) / Byte.SIZE;
    for (long offset = 0; offset < count; offset += word) {
      Lane.Bits pointer = holdsPointers && offset + word <= count ? pointer() : null;
      for (int i = 0; i < word && offset + i < count; i++) {
        int significance = layout.isBigEndian() ? word - 1 - i : i;
        int value =
            pointer != null
                ? (int) (Pointers.address(pointer) >>> (Byte.SIZE * significance)) & 0xff
                : holdsSmallNumbers
                    ? (significance % Integer.BYTES == 0 ? random.nextInt(4) : 0)
                    : random.nextInt(256);
        bytes.put(
            offset + i,
            new MemoryByte(
                value,
                0,
                false,
                pointer != null && i == 0 ? Pointers.block(pointer) : MemoryByte.DATA));
      }
    }
    return bytes;
  }

  private static Lane.Bits pointerInto(MemoryBlock block, long offset) {
    return Pointers.of(0, block.id(), block.address() + offset);
  }
}
