package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.interpret.internal.PointerBytes;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The reduction passes for a witness's memory. The interpreter trusts the blocks that it is given,
 * so each edit keeps them ones that a caller could supply: they stay apart, and a global keeps its
 * size, kind and alignment.
 */
final class MemoryPasses {
  private static final long PAGE = MemoryPicture.PAGE;
  private static final int MOST_PLACES = 32;

  private final Map<String, Global> globals = new HashMap<>();
  private final MemoryEdits edits;

  /** Prepares for witnesses of {@code functions}, which share a data layout. */
  MemoryPasses(List<IrFunction> functions) {
    this.edits = new MemoryEdits(new PointerBytes(functions.get(0)));
    for (IrFunction function : functions) {
      function
          .globals()
          .forEach(
              (name, g) -> globals.merge(name, g, (a, b) -> a.alignment() < b.alignment() ? b : a));
    }
  }

  List<Pass<Inputs>> all() {
    return List.of(
        this::separations,
        eachBlock(this::removals),
        eachBlock(this::addresses),
        eachBlock(this::contents),
        this::pointers,
        eachBlock(this::sizes),
        eachBlock(MemoryPasses::kinds));
  }

  /** Gives a byte to each block that a pointer names and that a solver had no need to place. */
  Inputs withEveryBlock(Inputs inputs) {
    List<MemoryBlock> blocks = new ArrayList<>(inputs.memory());
    for (Lane.Bits pointer : edits.pointers(inputs)) {
      long address = Pointers.address(pointer);
      MemoryBlock block =
          new MemoryBlock(
              Pointers.block(pointer),
              "",
              address,
              1,
              MemoryBlock.Kind.WRITABLE,
              new TreeMap<>(),
              MemoryByte.of(0));
      if (isFree(block)
          && address != 0
          && edits.wrap(address + 1) != 0
          && isAlone(block, blocks)
          && blocks.stream().noneMatch(other -> other.id() == block.id())) {
        blocks.add(block);
      }
    }
    return inputs.withMemory(blocks);
  }

  Inputs renumber(Inputs inputs) {
    return edits.renumber(inputs);
  }

  private static Pass<Inputs> eachBlock(
      BiFunction<Inputs, MemoryBlock, List<Supplier<Inputs>>> pass) {
    return inputs ->
        Pass.over(
            inputs.memory().stream().flatMap(block -> pass.apply(inputs, block).stream()).toList(),
            edit -> Optional.of(edit.get()));
  }

  /** Whether the caller is free to choose the block's size and kind. Block 0 is the one at null. */
  private static boolean isFree(MemoryBlock block) {
    return block.global().isEmpty() && block.id() != Pointers.NO_BLOCK;
  }

  /** Gives an argument a copy of the block that it shares, so that it aliases only if it must. */
  private List<Supplier<Optional<Inputs>>> separations(Inputs inputs) {
    return Pass.over(
        aliases(inputs),
        index -> {
          Lane.Bits pointer = Pointers.in(inputs.arguments().get(index)).get(0);
          MemoryBlock shared = blockOf(pointer, inputs).orElseThrow();
          Set<Integer> taken = new HashSet<>();
          inputs.memory().forEach(block -> taken.add(block.id()));
          edits.pointers(inputs).forEach(other -> taken.add(Pointers.block(other)));
          int id =
              IntStream.iterate(1, next -> next + 1)
                  .filter(next -> !taken.contains(next))
                  .findFirst()
                  .orElseThrow();
          return freePage(shared, PAGE, inputs.memory())
              .map(
                  page -> {
                    MemoryBlock copy =
                        new MemoryBlock(
                            id,
                            "",
                            page + (shared.address() & (PAGE - 1)),
                            shared.size(),
                            shared.kind(),
                            shared.bytes(),
                            shared.fill());
                    List<Constant> arguments = new ArrayList<>(inputs.arguments());
                    Constant moved = copy.pointer(Pointers.address(pointer) - shared.address());
                    arguments.set(
                        index,
                        Pointers.map(moved, p -> Pointers.at(p, edits.wrap(Pointers.address(p)))));
                    return inputs
                        .withArguments(arguments)
                        .withMemory(
                            Stream.concat(inputs.memory().stream(), Stream.of(copy)).toList());
                  });
        });
  }

  /**
   * Returns the positions of the arguments that point into a global, or where an earlier one does.
   */
  private static List<Integer> aliases(Inputs inputs) {
    Set<Integer> seen = new HashSet<>();
    List<Integer> aliases = new ArrayList<>();
    for (int i = 0; i < inputs.arguments().size(); i++) {
      Constant argument = inputs.arguments().get(i);
      Optional<MemoryBlock> block =
          Pointers.in(argument).stream().findFirst().flatMap(pointer -> blockOf(pointer, inputs));
      if (argument.type().equals(Type.POINTER)
          && block.isPresent()
          && !(isFree(block.get()) && seen.add(block.get().id()))) {
        aliases.add(i);
      }
    }
    return aliases;
  }

  /**
   * The pointers into a removed block become null. Blocks are not merged, as that would suggest
   * aliasing.
   */
  private List<Supplier<Inputs>> removals(Inputs inputs, MemoryBlock block) {
    return isFree(block) ? List.of(() -> edits.remove(inputs, block)) : List.of();
  }

  /**
   * Moves a block to the first free page, and keeps as few of its address's low bits as it must.
   */
  private List<Supplier<Inputs>> addresses(Inputs inputs, MemoryBlock block) {
    Global global = globals.get(block.global());
    List<MemoryBlock> others = new ArrayList<>(inputs.memory());
    others.remove(block);
    return freePage(block, Math.max(PAGE, global == null ? 0 : global.alignment()), others).stream()
        .filter(page -> block.id() != Pointers.NO_BLOCK)
        .flatMap(
            page ->
                LongStream.of(1, 2, 4, 8, 16, 64, PAGE)
                    .mapToObj(period -> page + (block.address() & (period - 1))))
        .distinct()
        .<Supplier<Inputs>>map(address -> () -> edits.move(inputs, block, address))
        .toList();
  }

  /**
   * Returns the first multiple of {@code step} in the lowest quarter of memory at which {@code
   * block}, with the low bits of its address, would touch none of the {@code others}.
   */
  private Optional<Long> freePage(MemoryBlock block, long step, List<MemoryBlock> others) {
    long limit = edits.wrap(-1) >>> 2;
    long reach = Math.min(limit, block.size()) + (block.address() & (PAGE - 1));
    long page = step;
    for (MemoryBlock other :
        others.stream().sorted(Comparator.comparing(MemoryBlock::address)).toList()) {
      if (page <= limit
          && other.address() >= 0
          && other.address() <= Math.min(limit, page + reach)) {
        long end = other.address() + Math.min(limit, other.size());
        page = end > limit ? limit + 1 : Math.max(page, (end + step) & -step);
      }
    }
    return page <= limit - reach ? Optional.of(page) : Optional.empty();
  }

  /** Edits the bytes that are no part of a pointer. */
  private List<Supplier<Inputs>> contents(Inputs inputs, MemoryBlock block) {
    List<Supplier<Inputs>> all = new ArrayList<>();
    Consumer<Consumer<SortedMap<Long, MemoryByte>>> add =
        edit ->
            all.add(
                () -> {
                  SortedMap<Long, MemoryByte> bytes = new TreeMap<>(block.bytes());
                  edit.accept(bytes);
                  return MemoryEdits.replace(inputs, MemoryEdits.holding(block, bytes));
                });
    List<Long> offsets =
        block.bytes().keySet().stream()
            .filter(offset -> !edits.isInPointer(block, offset))
            .toList();
    for (int count = offsets.size();
        count > 0 && count * MOST_PLACES >= offsets.size();
        count /= 2) {
      for (int from = 0; from < offsets.size(); from += count) {
        List<Long> chunk = offsets.subList(from, Math.min(offsets.size(), from + count));
        add.accept(bytes -> bytes.keySet().removeAll(Set.copyOf(chunk)));
      }
    }
    for (long offset : offsets.subList(0, Math.min(offsets.size(), MOST_PLACES))) {
      simpler(block.at(offset)).forEach(value -> add.accept(bytes -> bytes.put(offset, value)));
    }
    return all;
  }

  /** Returns plainer bytes, other than zero. The first byte of a pointer moves with its pointer. */
  static List<MemoryByte> simpler(MemoryByte held) {
    return IntStream.of(1, Integer.highestOneBit(held.value()))
        .filter(value -> value > 0 && held.block() == MemoryByte.DATA)
        .distinct()
        .mapToObj(MemoryByte::of)
        .filter(other -> complexity(other) < complexity(held))
        .toList();
  }

  static long complexity(MemoryByte held) {
    return held.poison() || held.undef() != 0
        ? 0x200
        : held.value() + (held.block() == MemoryByte.DATA ? 0 : 1);
  }

  /** Brings each pointer nearer to the start of its block, or without one nearer to null. */
  private List<Supplier<Optional<Inputs>>> pointers(Inputs inputs) {
    List<Supplier<Optional<Inputs>>> all = new ArrayList<>();
    for (Lane.Bits pointer : edits.pointers(inputs).stream().limit(MOST_PLACES).toList()) {
      Optional<MemoryBlock> block = blockOf(pointer, inputs);
      long base = block.map(MemoryBlock::address).orElse(0L);
      int id = block.map(MemoryBlock::id).orElse(Pointers.NO_BLOCK);
      Set<Lane.Bits> others = new LinkedHashSet<>(List.of(MemoryEdits.NULL));
      long offset = Pointers.address(pointer) - base;
      LongStream.concat(
              LongStream.of(0, 1, 2, 4, 8, 16, -1, offset & 15),
              LongStream.of(offset / 2 & -8, offset))
          .forEach(near -> others.add(Pointers.of(0, id, edits.wrap(base + near))));
      all.addAll(
          Pass.over(
              List.copyOf(others),
              other ->
                  Optional.of(other)
                      .filter(o -> distance(o, inputs).compareTo(distance(pointer, inputs)) < 0)
                      .map(o -> edits.map(inputs, old -> old.equals(pointer) ? o : old))));
    }
    return all;
  }

  private static Optional<MemoryBlock> blockOf(Lane.Bits pointer, Inputs inputs) {
    return inputs.memory().stream()
        .filter(block -> block.id() == Pointers.block(pointer))
        .findFirst();
  }

  /** Returns a number that falls as a pointer gets plainer, and is 0 only for null. */
  private static BigInteger distance(Lane.Bits pointer, Inputs inputs) {
    long offset =
        Pointers.address(pointer) - blockOf(pointer, inputs).map(MemoryBlock::address).orElse(0L);
    return Simpler.complexity(Constant.of(new Type.Int(Long.SIZE), offset))
        .add(Pointers.block(pointer) == Pointers.NO_BLOCK ? BigInteger.ZERO : BigInteger.ONE);
  }

  /** Cuts off what lies before the first pointer, and then bisects from each end. */
  private List<Supplier<Inputs>> sizes(Inputs inputs, MemoryBlock block) {
    long size = isFree(block) ? block.size() : 0;
    long first =
        edits.pointers(inputs).stream()
            .filter(pointer -> Pointers.block(pointer) == block.id())
            .mapToLong(pointer -> Pointers.address(pointer) - block.address())
            .filter(offset -> offset >= 0)
            .min()
            .orElse(size);
    Set<List<Long>> parts = new LinkedHashSet<>(List.of(List.of(first, size)));
    LongStream.of(1, 2, 4, 8, 16, 64, 256).forEach(end -> parts.add(List.of(0L, end)));
    for (long cut = Long.highestOneBit(size); cut > 0; cut /= 2) {
      parts.add(List.of(0L, size - cut));
      parts.add(List.of(cut, size));
    }
    // An empty block is legal, but few readers would think of one.
    return parts.stream()
        .filter(part -> part.get(0) <= first && part.get(0) < part.get(1) && part.get(1) <= size)
        .<Supplier<Inputs>>map(
            part ->
                () ->
                    MemoryEdits.replace(inputs, MemoryEdits.slice(block, part.get(0), part.get(1))))
        .toList();
  }

  /** A dead block may lie on a live one, so it comes alive only where it is alone. */
  private static List<Supplier<Inputs>> kinds(Inputs inputs, MemoryBlock b) {
    MemoryBlock plain =
        new MemoryBlock(
            b.id(), "", b.address(), b.size(), MemoryBlock.Kind.WRITABLE, b.bytes(), b.fill());
    return isFree(b) && isAlone(b, inputs.memory())
        ? List.of(() -> MemoryEdits.replace(inputs, plain))
        : List.of();
  }

  private static boolean isAlone(MemoryBlock block, List<MemoryBlock> blocks) {
    return blocks.stream()
        .noneMatch(
            other ->
                other.id() != block.id()
                    && (Long.compareUnsigned(other.address() - block.address(), block.size()) < 0
                        || Long.compareUnsigned(block.address() - other.address(), other.size())
                            < 0));
  }

  /**
   * Measures the aliases, the blocks, their sizes, kinds and addresses, the pointers, and last the
   * bytes.
   */
  Size size(Inputs inputs) {
    List<MemoryBlock> blocks = inputs.memory();
    List<MemoryByte> bytes =
        blocks.stream().flatMap(block -> block.bytes().values().stream()).toList();
    return Size.of(aliases(inputs).size(), blocks.size())
        .then(sum(blocks.stream().map(block -> BigInteger.valueOf(block.size()))))
        .then(
            Size.of(
                blocks.stream().filter(block -> block.kind() != MemoryBlock.Kind.WRITABLE).count(),
                blocks.stream()
                    .filter(block -> Long.compareUnsigned(block.address(), PAGE) < 0)
                    .count(),
                blocks.stream().mapToLong(block -> block.address() & (PAGE - 1)).sum()))
        .then(sum(blocks.stream().map(block -> Pointers.unsigned(block.address()))))
        .then(sum(edits.pointers(inputs).stream().map(pointer -> distance(pointer, inputs))))
        .then(Size.of(bytes.size(), bytes.stream().mapToLong(MemoryPasses::complexity).sum()));
  }

  private static Size sum(Stream<BigInteger> parts) {
    return new Size(List.of(parts.reduce(BigInteger.ZERO, BigInteger::add)));
  }
}
