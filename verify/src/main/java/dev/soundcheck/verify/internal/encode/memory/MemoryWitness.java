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
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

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

  /** Returns what adds, for each model, that the memory at the model's places is that of inputs. */
  BiConsumer<Model, Collection<Term>> pins(Inputs inputs) {
    Map<Integer, MemoryBlock> blocks = new HashMap<>();
    inputs.memory().forEach(block -> blocks.put(block.id(), block));
    MemoryBlock absent =
        new MemoryBlock(0, "", 0, 0, MemoryBlock.Kind.READ_ONLY, new TreeMap<>(), MemoryByte.of(0));
    Function<BigInteger, MemoryBlock> block = id -> blocks.getOrDefault(id.intValue(), absent);
    Function<List<BigInteger>, Optional<MemoryByte>> written =
        place -> {
          int call = place.get(0).intValue() - 1;
          Lane.Bits pointer = Pointers.of(0, place.get(1).intValue(), place.get(2).longValue());
          return (call >= 0 && call < inputs.replies().size()
                  ? inputs.replies().get(call).writes()
                  : List.<Reply.Write>of())
              .stream()
                  .filter(write -> write.pointer().equals(pointer))
                  .map(Reply.Write::value)
                  .reduce((a, b) -> b);
        };
    Function<List<BigInteger>, MemoryByte> held =
        place -> {
          MemoryBlock holder = block.apply(place.get(1));
          return written
              .apply(place)
              .orElse(holder.at(place.get(2).longValue() - holder.address()));
        };
    return (model, lemmas) -> {
      caller.start.pin(model, key -> Pointers.unsigned(block.apply(key.get(0)).address()), lemmas);
      caller.end.pin(
          model,
          key ->
              Pointers.unsigned(block.apply(key.get(0)).address() + block.apply(key.get(0)).size()),
          lemmas);
      caller.live.pin(
          model, key -> bit(block.apply(key.get(0)).kind() != MemoryBlock.Kind.DEAD), lemmas);
      caller.writable.pin(
          model, key -> bit(block.apply(key.get(0)).kind() != MemoryBlock.Kind.READ_ONLY), lemmas);
      caller.heap.pin(
          model, key -> bit(block.apply(key.get(0)).kind() == MemoryBlock.Kind.HEAP), lemmas);
      caller.data.pin(model, place -> BigInteger.valueOf(held.apply(place).value()), lemmas);
      caller.poison.pin(model, place -> bit(held.apply(place).poison()), lemmas);
      caller.provenance.pin(
          model, place -> BigInteger.valueOf(Math.max(0, held.apply(place).block())), lemmas);
      caller.written.pin(model, place -> bit(written.apply(place).isPresent()), lemmas);
    };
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

  private static BigInteger bit(boolean value) {
    return value ? BigInteger.ONE : BigInteger.ZERO;
  }
}
