package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Turns what a model says of memory into the interpreter's inputs, and inputs into lemmas. */
public final class MemoryWitness {
  private final CallerMemory caller;
  private final Terms terms;

  public MemoryWitness(CallerMemory caller) {
    this.caller = caller;
    this.terms = caller.terms;
  }

  /** Returns the caller's blocks. */
  public List<MemoryBlock> blocks(Model model) {
    Map<List<BigInteger>, BigInteger> ends = caller.end.in(model);
    Map<List<BigInteger>, BigInteger> live = caller.live.in(model);
    Map<List<BigInteger>, BigInteger> writable = caller.writable.in(model);
    Map<List<BigInteger>, BigInteger> heap = caller.heap.in(model);
    Map<List<BigInteger>, MemoryByte> bytes = bytes(model);
    SortedMap<Integer, MemoryBlock> blocks = new TreeMap<>();
    caller
        .start
        .in(model)
        .forEach(
            (key, start) -> {
              int id = key.get(0).intValue();
              long size = ends.getOrDefault(key, start).subtract(start).longValue();
              if (Pointers.isLocal(id) || size < 0 || (id == Pointers.NO_BLOCK && size == 0)) {
                return;
              }
              SortedMap<Long, MemoryByte> held = new TreeMap<>();
              bytes.forEach(
                  (place, value) -> {
                    long offset = place.get(2).subtract(start).longValue();
                    if (place.get(0).signum() == 0
                        && place.get(1).intValue() == id
                        && offset >= 0
                        && offset < size) {
                      held.put(offset, value);
                    }
                  });
              held.values().removeIf(MemoryByte.of(0)::equals);
              MemoryBlock.Kind kind =
                  isFalse(live, key)
                      ? MemoryBlock.Kind.DEAD
                      : isFalse(writable, key)
                          ? MemoryBlock.Kind.READ_ONLY
                          : BigInteger.ONE.equals(heap.get(key))
                              ? MemoryBlock.Kind.HEAP
                              : MemoryBlock.Kind.WRITABLE;
              Global global = caller.globals.get(id);
              String name = global == null ? "" : global.name();
              blocks.put(
                  id,
                  new MemoryBlock(id, name, start.longValue(), size, kind, held, MemoryByte.of(0)));
            });
    return List.copyOf(blocks.values());
  }

  /**
   * Returns what a call writes, of the bytes that either side reads afterwards.
   *
   * @param naming gives the pointer by which a reply names a place, if it can be named
   */
  public List<Reply.Write> writes(
      Model model, Memory.Havoc havoc, Function<Lane.Bits, Optional<Lane.Bits>> naming) {
    BigInteger identity = model.value(havoc.identity());
    Map<List<BigInteger>, MemoryByte> bytes = bytes(model);
    Map<Lane.Bits, Reply.Write> writes = new LinkedHashMap<>();
    for (List<Term> key : List.copyOf(caller.written.applications().keySet())) {
      PointerTerms place =
          new PointerTerms(terms.constant(Pointers.TAG_BITS, 0), key.get(1), key.get(2));
      if (!model.value(key.get(0)).equals(identity)
          || !model.holds(havoc.call().writes(havoc, place))
          || !model.holds(
              havoc.call().frame().isInBounds(place, terms.constant(caller.width(), 1)))) {
        continue;
      }
      MemoryByte value =
          bytes.getOrDefault(key.stream().map(model::value).toList(), MemoryByte.of(0));
      naming
          .apply(new Lane.Bits(model.value(place.pack(terms))))
          .ifPresent(pointer -> writes.put(pointer, new Reply.Write(pointer, value)));
    }
    return List.copyOf(writes.values());
  }

  /**
   * Returns the facts that make memory that of {@code inputs}. Their replies must not name the
   * function's own blocks, and their blocks must be filled with zeros.
   */
  List<Term> factsOf(Inputs inputs) {
    Map<List<Long>, MemoryBlock> blocks = new LinkedHashMap<>();
    Map<List<Long>, MemoryByte> bytes = new LinkedHashMap<>();
    for (MemoryBlock block : inputs.memory()) {
      blocks.put(List.of((long) block.id()), block);
      block
          .bytes()
          .forEach(
              (offset, value) ->
                  bytes.put(List.of(0L, (long) block.id(), block.address() + offset), value));
    }
    for (int call = 0; call < inputs.replies().size(); call++) {
      for (Reply.Write write : inputs.replies().get(call).writes()) {
        bytes.put(
            List.of(
                call + 1L,
                (long) Pointers.block(write.pointer()),
                Pointers.address(write.pointer())),
            write.value());
      }
    }
    return Stream.of(
            caller.start.is(column(blocks, MemoryBlock::address), 0),
            caller.end.is(column(blocks, block -> block.address() + block.size()), 0),
            caller.live.is(
                column(blocks, block -> block.kind() == MemoryBlock.Kind.DEAD ? 0 : 1), 1),
            caller.writable.is(
                column(blocks, block -> block.kind() == MemoryBlock.Kind.READ_ONLY ? 0 : 1), 0),
            caller.heap.is(
                column(blocks, block -> block.kind() == MemoryBlock.Kind.HEAP ? 1 : 0), 0),
            caller.data.is(column(bytes, MemoryByte::value), 0),
            caller.poison.is(column(bytes, held -> held.poison() ? 1 : 0), 0),
            caller.provenance.is(
                column(bytes, held -> Math.max(Pointers.NO_BLOCK, held.block())), 0),
            caller.written.is(column(bytes, held -> 1), 0),
            caller.freed.is(Map.of(), 0))
        .flatMap(List::stream)
        .toList();
  }

  private static <T> Map<List<Long>, Long> column(Map<List<Long>, T> rows, ToLongFunction<T> part) {
    Map<List<Long>, Long> column = new LinkedHashMap<>();
    rows.forEach((key, row) -> column.put(key, part.applyAsLong(row)));
    return column;
  }

  /** Returns each byte that is read, by who supplied it, its block and its address. */
  private Map<List<BigInteger>, MemoryByte> bytes(Model model) {
    Set<Term> ofPointers = new HashSet<>(Dag.variables(caller.loadedBlocks));
    Map<List<BigInteger>, Integer> blocks = new HashMap<>();
    caller
        .provenance
        .applications()
        .forEach(
            (place, block) -> {
              if (ofPointers.contains(block)) {
                blocks.put(
                    place.stream().map(model::value).toList(),
                    model.value(block).intValue() & ~Pointers.LOCAL);
              }
            });
    Map<List<BigInteger>, BigInteger> poison = caller.poison.in(model);
    Map<List<BigInteger>, MemoryByte> bytes = new LinkedHashMap<>();
    caller
        .data
        .in(model)
        .forEach(
            (place, value) ->
                bytes.put(
                    place,
                    BigInteger.ONE.equals(poison.get(place))
                        ? MemoryByte.POISON
                        : new MemoryByte(
                            value.intValue(),
                            0,
                            false,
                            blocks.getOrDefault(place, MemoryByte.DATA))));
    return bytes;
  }

  private static boolean isFalse(Map<List<BigInteger>, BigInteger> table, List<BigInteger> key) {
    return BigInteger.ZERO.equals(table.get(key));
  }
}
