package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.internal.PointerBytes;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Edits of a witness's blocks, which take along the pointers into them. */
final class MemoryEdits {
  static final Lane.Bits NULL = Pointers.of(0, Pointers.NO_BLOCK, 0);

  private final PointerBytes stored;

  MemoryEdits(PointerBytes stored) {
    this.stored = stored;
  }

  /** Returns the pointers into the caller's blocks or into none, those of the arguments first. */
  Set<Lane.Bits> pointers(Inputs inputs) {
    Set<Lane.Bits> pointers = new LinkedHashSet<>();
    map(
        inputs,
        pointer -> {
          pointers.add(pointer);
          return pointer;
        });
    return pointers;
  }

  /** Replaces each of the {@link #pointers}. */
  Inputs map(Inputs inputs, UnaryOperator<Lane.Bits> change) {
    UnaryOperator<Lane.Bits> pointer =
        old ->
            Pointers.isLocal(Pointers.block(old))
                ? old
                : change.apply(Pointers.of(0, Pointers.block(old), Pointers.address(old)));
    UnaryOperator<List<Constant>> values =
        all -> all.stream().map(value -> Pointers.map(value, pointer::apply)).toList();
    UnaryOperator<List<Reply.Write>> writes =
        all ->
            all.stream().map(w -> new Reply.Write(pointer.apply(w.pointer()), w.value())).toList();
    UnaryOperator<Reply> reply =
        r ->
            new Reply(
                r.ending(), Pointers.map(r.value(), pointer::apply), writes.apply(r.writes()));
    return new Inputs(
        values.apply(inputs.arguments()),
        inputs.replies().stream().map(reply).toList(),
        inputs.pureReplies().stream()
            .map(
                p ->
                    new Inputs.PureReply(
                        p.callee(),
                        p.epoch(),
                        values.apply(p.arguments()),
                        reply.apply(p.reply()),
                        writes.apply(p.given())))
            .toList(),
        inputs.loads(),
        inputs.choices(),
        inputs.memory().stream().map(block -> map(block, pointer)).toList());
  }

  private MemoryBlock map(MemoryBlock block, UnaryOperator<Lane.Bits> change) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>(block.bytes());
    for (long offset : block.bytes().keySet()) {
      List<MemoryByte> changed =
          stored.at(block, offset).map(change).map(stored::of).orElse(List.of());
      for (int i = 0; i < changed.size(); i++) {
        bytes.put(offset + i, changed.get(i));
      }
    }
    return holding(block, bytes);
  }

  boolean isInPointer(MemoryBlock block, long offset) {
    return IntStream.range(0, stored.size())
        .anyMatch(back -> stored.at(block, offset - back).isPresent());
  }

  /** Removes a block, and makes each pointer into it null. */
  Inputs remove(Inputs inputs, MemoryBlock block) {
    return map(
        inputs.withMemory(inputs.memory().stream().filter(b -> b.id() != block.id()).toList()),
        old -> Pointers.block(old) == block.id() ? NULL : old);
  }

  /** Puts a block at another address, with each pointer of no block that has an address in it. */
  Inputs move(Inputs inputs, MemoryBlock b, long address) {
    MemoryBlock moved =
        new MemoryBlock(b.id(), b.global(), address, b.size(), b.kind(), b.bytes(), b.fill());
    return map(
        replace(inputs, moved),
        old -> {
          long offset = Pointers.address(old) - b.address();
          boolean follows =
              Pointers.block(old) == b.id()
                  || (Pointers.block(old) == Pointers.NO_BLOCK
                      && offset >= 0
                      && offset <= b.size());
          return follows ? Pointers.at(old, wrap(address + offset)) : old;
        });
  }

  /**
   * Numbers the blocks from 1: those without a name in the order of the pointers, then the globals.
   */
  Inputs renumber(Inputs inputs) {
    List<Integer> order = pointers(inputs).stream().map(Pointers::block).toList();
    List<MemoryBlock> blocks = new ArrayList<>(inputs.memory());
    blocks.sort(
        Comparator.comparing(MemoryBlock::global)
            .thenComparing(block -> order.indexOf(block.id())));
    Map<Integer, Integer> ids = new HashMap<>(Map.of(Pointers.NO_BLOCK, Pointers.NO_BLOCK));
    blocks.forEach(block -> ids.putIfAbsent(block.id(), ids.size()));
    IntUnaryOperator id = old -> ids.getOrDefault(old, Pointers.NO_BLOCK);
    blocks.replaceAll(
        b ->
            new MemoryBlock(
                id.applyAsInt(b.id()),
                b.global(),
                b.address(),
                b.size(),
                b.kind(),
                b.bytes(),
                b.fill()));
    return map(
        inputs.withMemory(blocks),
        old -> Pointers.of(0, id.applyAsInt(Pointers.block(old)), Pointers.address(old)));
  }

  /** Returns an address in the width of a pointer. */
  long wrap(long address) {
    return address & -1L >>> (Long.SIZE - Byte.SIZE * stored.size());
  }

  /** Puts {@code block} in the place of the one with its id. */
  static Inputs replace(Inputs inputs, MemoryBlock block) {
    return inputs.withMemory(
        inputs.memory().stream().map(old -> old.id() == block.id() ? block : old).toList());
  }

  static MemoryBlock holding(MemoryBlock b, SortedMap<Long, MemoryByte> bytes) {
    SortedMap<Long, MemoryByte> listed = new TreeMap<>(bytes);
    listed.values().removeIf(b.fill()::equals);
    return new MemoryBlock(b.id(), b.global(), b.address(), b.size(), b.kind(), listed, b.fill());
  }

  /** Returns the part of a block between two offsets, with each byte at its old address. */
  static MemoryBlock slice(MemoryBlock b, long from, long to) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>();
    b.bytes().subMap(from, to).forEach((offset, value) -> bytes.put(offset - from, value));
    return new MemoryBlock(
        b.id(), b.global(), b.address() + from, to - from, b.kind(), bytes, b.fill());
  }
}
