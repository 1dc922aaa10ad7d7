package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Reads and writes the memory of one execution, and finds the accesses that are undefined. */
final class ConcreteMemory {
  /** How many bytes one execution may access or show to its callees. */
  private static final long MOST_WORK = 1 << 24;

  /** How many bytes one instruction may access. */
  private static final long MOST_AT_ONCE = 1 << 17;

  final AddressSpace space;
  final AccessRules rules;
  final InvariantBytes invariants = new InvariantBytes();
  private final Representation representation;
  private final UseResolver reader;
  private int unstableStores;
  private long work;

  ConcreteMemory(IrFunction function, AddressSpace space, UseResolver reader) {
    this.space = space;
    this.reader = reader;
    this.rules = new AccessRules(function);
    this.representation = new Representation(space);
  }

  void spend(long bytes) {
    work += bytes;
    if (work > MOST_WORK) {
      throw new UseResolver.Exhausted();
    }
  }

  /** Returns why {@code size} bytes at a pointer cannot be accessed, if they cannot. */
  Optional<String> fault(Lane.Bits pointer, long size, boolean writes) {
    Allocation block = space.blockOf(pointer);
    if (size == 0 || (block != null && block.unlisted)) {
      return Optional.empty();
    }
    String fault = null;
    if (block == null) {
      fault =
          Pointers.address(pointer) == 0 ? "the pointer is null" : "the pointer is into no block";
    } else if (!block.holds(Pointers.address(pointer), size)) {
      fault = "the access is out of bounds";
    } else if (block.kind() == MemoryBlock.Kind.DEAD && (writes || !block.onStack)) {
      fault = "the block is not alive";
    } else if (writes && block.kind() == MemoryBlock.Kind.READ_ONLY) {
      fault = "the block is read-only";
    }
    return Optional.ofNullable(fault);
  }

  void requireValid(Lane.Bits pointer, long size, boolean writes, String context) {
    Optional<String> fault = fault(pointer, size, writes);
    if (fault.isPresent()) {
      space.guessed(Execution.Guess.BOUNDS);
      throw new UndefinedBehaviour(context + fault.get());
    }
  }

  void requireAligned(Lane.Bits pointer, long alignment) {
    Allocation block = space.blockOf(pointer);
    if ((block == null || !block.unlisted) && !space.isAligned(pointer, alignment)) {
      throw new UndefinedBehaviour("the pointer is not aligned to " + alignment);
    }
  }

  List<Allocation.Cell> read(Instruction access, Lane.Bits pointer, long size) {
    List<Allocation.Cell> cells = new ArrayList<>();
    int tag = Pointers.tag(pointer);
    eachByte(
        access,
        pointer,
        size,
        false,
        (block, offset) ->
            cells.add(
                rules.hides(tag, block, offset)
                    ? Allocation.Cell.of(MemoryByte.POISON)
                    : block.get(offset)));
    return cells;
  }

  void write(Instruction access, Lane.Bits pointer, long size, IntFunction<Allocation.Cell> cells) {
    eachByte(
        access,
        pointer,
        size,
        true,
        (block, offset) -> {
          Allocation.Cell cell =
              cells.apply((int) (block.address + offset - Pointers.address(pointer)));
          invariants.check(block, offset, cell);
          block.set(offset, cell);
        });
  }

  private void eachByte(
      Instruction access,
      Lane.Bits pointer,
      long size,
      boolean writes,
      BiConsumer<Allocation, Long> action) {
    requireValid(pointer, size, writes, "");
    if (size > MOST_AT_ONCE || size < 0) {
      throw new UseResolver.Exhausted();
    }
    spend(size / Long.BYTES);
    Allocation block = space.blockOf(pointer);
    List<AliasMetadata.Field> fields = AliasMetadata.fields(access);
    for (long i = 0; block != null && i < size; i++) {
      long offset = Pointers.address(pointer) - block.address + i;
      if (!block.unlisted) {
        rules.check(access, Pointers.tag(pointer), block, offset, writes);
        for (AliasMetadata.Field field : fields) {
          if (i >= field.offset() && i - field.offset() < field.size()) {
            rules.check(field.access(), Pointers.tag(pointer), block, offset, writes);
          }
        }
        action.accept(block, offset);
      } else if (!writes) {
        action.accept(block, offset);
      }
    }
  }

  /** Makes a constant's block hold its initialiser. */
  void initialize(Global global, Function<Operand, RegisterValue> values) {
    space.global(global.name()).initializer =
        offset ->
            Initializer.partAt(global, offset, space.layout())
                .map(
                    part ->
                        bytesOf(
                                part.value() instanceof Constant literal
                                    ? literal
                                    : reader.read(values.apply(part.value())))
                            .get((int) (offset - part.offset())))
                .orElse(Allocation.Cell.of(MemoryByte.UNDEF));
  }

  /** Returns the bytes of a literal, whose undef lanes stay undef. */
  List<Allocation.Cell> bytesOf(Constant literal) {
    return representation.bytesOf(literal);
  }

  /**
   * Returns the bytes that a store of {@code value} writes.
   *
   * @param seen what others see of the value, in which the bits that differ by reading are undef
   */
  List<Allocation.Cell> bytesOf(RegisterValue value, Observation seen) {
    List<Allocation.Cell> cells = representation.bytesOf(seen.value());
    if (value.isStable()) {
      return cells;
    }
    Allocation.Unstable origin =
        new Allocation.Unstable(
            value,
            unstableStores++,
            Arrays.stream(representation.bitsRead(seen.value().type()))
                .mapToObj(bits -> ~bits & 0xff)
                .toList());
    List<Allocation.Cell> again =
        representation.bytesOf(seen.readings().get(seen.readings().size() - 1));
    for (int i = 0; i < cells.size(); i++) {
      MemoryByte first = cells.get(i).shown();
      MemoryByte second = again.get(i).shown();
      int undef = first.undef() | (first.value() ^ second.value());
      MemoryByte shown =
          first.poison() || second.poison()
              ? MemoryByte.POISON
              : new MemoryByte(first.value() & ~undef, undef, false, first.block());
      cells.set(i, new Allocation.Cell(shown, cells.get(i).tag(), origin, i));
    }
    return cells;
  }

  /**
   * Returns what a load of {@code cells} gives. Each use of it reads an undef of the type, if some
   * bit is undef, and then each value that the bytes came from, in the order of their stores.
   */
  RegisterValue valueOf(Type type, List<Allocation.Cell> cells) {
    int[] wanted = representation.bitsRead(type);
    boolean undef = false;
    SortedMap<Integer, RegisterValue> origins = new TreeMap<>();
    for (int i = 0; i < cells.size(); i++) {
      Allocation.Unstable origin = cells.get(i).origin();
      if (origin != null && wanted[i] != 0) {
        origins.put(origin.serial(), origin.value());
      }
      int open =
          origin == null
              ? cells.get(i).shown().undef()
              : origin.padding().get(cells.get(i).index());
      undef |= (open & wanted[i]) != 0;
    }
    List<RegisterValue> parts = new ArrayList<>(origins.values());
    parts.add(0, new RegisterValue.Held(undef ? Constant.undef(type) : Constant.of(type, 0)));
    List<Integer> serials = List.copyOf(origins.keySet());
    return reader.combine(
        parts,
        readings -> {
          List<List<Allocation.Cell>> stored =
              readings.stream().map(representation::bytesOf).toList();
          List<Allocation.Cell> read = new ArrayList<>(cells);
          read.replaceAll(
              cell -> {
                Allocation.Unstable origin = cell.origin();
                int part = origin == null ? -1 : serials.indexOf(origin.serial());
                return part < 0 ? cell : stored.get(part + 1).get(cell.index());
              });
          return representation.valueOf(read, readings.get(0));
        });
  }
}
