package dev.soundcheck.generators;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;

/** Draws the blocks that a caller supplies, and pointers into them that often alias. */
final class MemoryInputs {
  private static final int LARGEST = 32;

  private final IrFunction function;
  private final DataLayout layout;
  private final Dice dice;
  private final boolean mayBePoison;
  private final List<MemoryBlock> blocks = new ArrayList<>();

  /** The bytes that the function is likely to access from one pointer on. */
  private final int reach;

  /** Most offsets are a multiple of this. */
  private final int grain;

  private long free = 16;

  private MemoryInputs(IrFunction function, DataLayout layout, boolean mayBePoison, Random random) {
    this.function = function;
    this.layout = layout;
    this.mayBePoison = mayBePoison;
    dice = new Dice(random);
    reach = layout.pointerBits(0) > Short.SIZE || dice.percent(70) ? 16 : 4;
    grain = dice.pick(List.of(1, 2, 4, 8, 8, 8));
  }

  /** Returns {@code inputs} with blocks, and with pointers into those in place of its pointers. */
  static Inputs added(IrFunction function, Inputs inputs, List<Lane> undefined, Random random) {
    Optional<DataLayout> layout = DataLayout.of(function);
    return layout.isEmpty() || !Pointers.occurIn(function) || onlyLoads(function)
        ? inputs
        : new MemoryInputs(function, layout.get(), undefined.contains(Lane.POISON), random)
            .add(inputs);
  }

  /**
   * A function with no layout that only loads from its arguments, as a phi cycle does, is better
   * tested by unlisted blocks, from which each load yields a new value.
   */
  private static boolean onlyLoads(IrFunction function) {
    return function.dataLayout().isEmpty()
        && function.globals().isEmpty()
        && function.instructions().stream()
            .noneMatch(
                i ->
                    i.type().mayHoldPointer()
                        || (i.opcode() != Opcode.LOAD
                            && i.operands().stream().anyMatch(o -> o.type().mayHoldPointer())));
  }

  private Inputs add(Inputs inputs) {
    for (int i = dice.between(1, 2); i > 0; i--) {
      MemoryBlock.Kind kind =
          dice.percent(92)
              ? MemoryBlock.Kind.WRITABLE
              : dice.pick(List.of(MemoryBlock.Kind.values()));
      place(
          "",
          dice.percent(90) ? reach + dice.pick(List.of(0, 8, 8, 16)) : dice.between(0, reach),
          8,
          kind);
    }
    function.globals().values().forEach(this::place);
    List<MemoryBlock> filled = blocks.stream().map(this::fill).toList();
    List<Constant> arguments = new ArrayList<>(inputs.arguments());
    for (int i = 0; i < arguments.size(); i++) {
      Type type = function.parameters().get(i).type();
      Constant pointer =
          mayBePoison && dice.percent(5)
              ? Constant.poison(Type.POINTER)
              : Constant.of(Type.POINTER, 0);
      arguments.set(i, withPointers(type.equals(Type.POINTER) ? pointer : arguments.get(i)));
    }
    return new Inputs(
        arguments,
        inputs.replies().stream()
            .map(reply -> new Reply(reply.ending(), withPointers(reply.value())))
            .toList(),
        inputs.pureReplies(),
        List.of(),
        inputs.choices(),
        filled);
  }

  private void place(Global global) {
    boolean sized = global.function().isEmpty() && Aggregates.isSized(global.type());
    place(
        global.name(),
        sized ? layout.allocSize(global.type()) : 1,
        Math.max(global.alignment(), sized ? layout.preferredAlignment(global) : 1),
        global.constant() || global.function().isPresent()
            ? MemoryBlock.Kind.READ_ONLY
            : MemoryBlock.Kind.WRITABLE);
  }

  /** Blocks may touch, so that the end of one has the address of the next. */
  private void place(String global, long size, long alignment, MemoryBlock.Kind kind) {
    long address = (free + alignment - 1) / alignment * alignment;
    blocks.add(
        new MemoryBlock(
            blocks.size() + 1, global, address, size, kind, new TreeMap<>(), MemoryByte.of(0)));
    free = address + size + (dice.percent(50) ? 0 : 8);
  }

  private MemoryBlock fill(MemoryBlock block) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>();
    long size = Math.min(block.size(), LARGEST);
    Generator<BigInteger> edges = Values.bits(Byte.SIZE);
    for (long offset = 0; offset < size; offset++) {
      int value = dice.percent(70) ? dice.between(0, 255) : edges.next(dice.random()).intValue();
      bytes.put(offset, mayBePoison && dice.percent(3) ? MemoryByte.POISON : MemoryByte.of(value));
    }
    int width = layout.pointerBits(0) / Byte.SIZE;
    boolean loadsPointers =
        function.instructions().stream()
            .anyMatch(i -> i.opcode() == Opcode.LOAD && i.type().mayHoldPointer());
    for (long offset = 0; offset + width <= size; offset += width) {
      if (dice.percent(loadsPointers ? 85 : 5)) {
        Lane.Bits pointer = pointer();
        for (int i = 0; i < width; i++) {
          int value =
              (int)
                      (Pointers.address(pointer)
                          >>> (Byte.SIZE * (layout.isBigEndian() ? width - 1 - i : i)))
                  & 0xff;
          bytes.put(
              offset + i,
              new MemoryByte(value, 0, false, i == 0 ? Pointers.block(pointer) : MemoryByte.DATA));
        }
      }
    }
    return new MemoryBlock(
        block.id(),
        block.global(),
        block.address(),
        block.size(),
        block.kind(),
        bytes,
        block.fill());
  }

  private Constant withPointers(Constant value) {
    return Pointers.map(value, unused -> pointer());
  }

  /** No pointer is to a constant, which only its own name is taken to reach. */
  private Lane.Bits pointer() {
    if (dice.percent(3)) {
      return Pointers.of(0, Pointers.NO_BLOCK, 0);
    }
    MemoryBlock block =
        dice.pick(
            blocks.stream()
                .filter(b -> b.global().isEmpty() || b.kind() == MemoryBlock.Kind.WRITABLE)
                .toList());
    int size = (int) Math.min(block.size(), LARGEST);
    int offset =
        dice.percent(6)
            ? dice.between(-1, size + 1)
            : dice.between(0, Math.max(0, size - reach) / grain) * grain;
    return Pointers.of(0, block.id(), block.address() + offset);
  }
}
