package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.ir.internal.Indices;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The caller's memory for one run of a search, by lazy initialisation: the blocks are large and
 * fixed at the start, and each byte is decided when it is first read. What was decided is a whole
 * memory, on which the run can be repeated.
 */
final class GuidedMemory {
  /** How the pointers that are suggested become pointers into blocks. */
  enum Placement {
    /** Each that is not null gets a block of its own. */
    APART,
    /** Each keeps its address, and those that are near share a block. */
    AS_GIVEN,
    /** No block is listed: see {@link UnlistedMemory}. */
    UNLISTED
  }

  /** How many blocks are kept for the pointers that loads and calls yield. */
  private static final int SPARE = 8;

  /** How many bytes that no load has decided are random. The rest are zero. */
  private static final int RANDOM_BYTES = 64;

  private final Scope scope;
  private final Placement placement;
  private final SplittableRandom random;
  private final int width;
  private final long span;
  private final MemoryBlock.Kind kind;
  private final List<MemoryBlock> blocks = new ArrayList<>();
  private final List<Constant> arguments = new ArrayList<>();
  private final Deque<MemoryBlock> spare = new ArrayDeque<>();
  private final Map<Integer, SortedMap<Long, MemoryByte>> decided = new HashMap<>();
  private final long start;
  private final boolean calleesWrite;
  private Lane.@Nullable Bits lastAccess;
  private int randomBytes;

  GuidedMemory(
      Scope scope, Placement placement, List<Constant> suggested, SplittableRandom random) {
    IrFunction function = scope.function();
    this.scope = scope;
    this.placement = placement;
    this.random = random;
    this.width = scope.width(Type.POINTER);
    this.span = 1L << Math.min(20, width / 2);
    boolean listed = !isUnlisted() && Pointers.occurIn(function);
    boolean frees = listed && function.instructions().stream().anyMatch(MemoryCall::frees);
    this.kind = frees ? MemoryBlock.Kind.HEAP : MemoryBlock.Kind.WRITABLE;
    this.start = listed && !frees && random.nextInt(3) == 0 ? span / 2 : 0;
    this.calleesWrite = listed && random.nextBoolean();
    for (Constant argument : suggested) {
      boolean isPointer = function.parameters().get(arguments.size()).type().equals(Type.POINTER);
      if (isPointer && isUnlisted()) {
        arguments.add(Constant.VOID);
      } else if (isPointer && argument.equals(Constant.VOID)) {
        arguments.add(new Constant(Type.POINTER, List.of(into(newBlock()))));
      } else {
        arguments.add(Pointers.map(argument, this::placeArgument));
      }
    }
    if (listed) {
      function.globals().values().forEach(this::place);
      boolean yields =
          function.instructions().stream()
              .anyMatch(
                  each ->
                      each.type().mayHoldPointer()
                          && (each.opcode() == Opcode.LOAD || CallAccess.callsUnknown(each)));
      for (int i = 0; yields && i < SPARE; i++) {
        newBlock().ifPresent(spare::add);
      }
    }
  }

  /** Suggests a pointer: null, one of a few that are near one another, or any address. */
  static Lane.Bits anyPointer(EdgeValues values, SplittableRandom random) {
    long address =
        switch (random.nextInt(8)) {
          case 0 -> 0;
          case 1 -> values.next(random, new Type.Int(Long.SIZE)).unsigned().longValue();
          default -> 0x1040 + (long) Long.BYTES * random.nextInt(3);
        };
    return Pointers.of(0, Pointers.NO_BLOCK, address);
  }

  /** Returns the value of a global's address, or of a constant offset from one. */
  static Optional<Lane.Bits> constantPointer(
      Scope scope, Operand operand, List<MemoryBlock> blocks) {
    if (operand instanceof Operand.Address address) {
      return blocks.stream()
          .filter(block -> block.global().equals(address.global()))
          .findFirst()
          .map(block -> Pointers.of(0, block.id(), block.address()));
    }
    if (!(operand instanceof Operand.Expression expression)
        || expression.operation().opcode().shape() != Shape.GEP) {
      return Optional.empty();
    }
    Instruction gep = expression.operation();
    long offset = 0;
    for (Indices.Step step : Indices.of(gep, scope.layout())) {
      if (!(gep.operand(step.operand()) instanceof Constant index
          && index.lanes().get(0) instanceof Lane.Bits bits)) {
        return Optional.empty();
      }
      offset += step.bytes() * (step.isField() ? 1 : bits.signed(index.type().width()).longValue());
    }
    long moved = offset;
    return constantPointer(scope, gep.operand(0), blocks)
        .map(base -> Pointers.at(base, Pointers.address(base) + moved));
  }

  boolean isUnlisted() {
    return placement == Placement.UNLISTED;
  }

  /** Returns the arguments, with their pointers placed. */
  List<Constant> arguments() {
    return arguments;
  }

  /** Returns the blocks, without contents. */
  List<MemoryBlock> blocks() {
    return blocks;
  }

  /** Returns the blocks that were handed out, with the bytes that were decided. */
  List<MemoryBlock> decided() {
    List<MemoryBlock> used = new ArrayList<>();
    for (MemoryBlock block : blocks) {
      SortedMap<Long, MemoryByte> bytes = new TreeMap<>(bytesOf(block.id()));
      bytes.values().removeIf(block.fill()::equals);
      if (!spare.contains(block)) {
        used.add(
            new MemoryBlock(
                block.id(),
                block.global(),
                block.address(),
                block.size(),
                block.kind(),
                bytes,
                block.fill()));
      }
    }
    return used;
  }

  MemoryByte at(int block, long offset) {
    return bytesOf(block)
        .computeIfAbsent(
            offset,
            unused ->
                MemoryByte.of(
                    randomBytes++ < RANDOM_BYTES && random.nextBoolean()
                        ? random.nextInt(256)
                        : 0));
  }

  void accessed(Lane.Bits pointer) {
    lastAccess = pointer;
  }

  /** Puts a value at a pointer, in those bytes that are not decided yet. */
  void offer(Lane.Bits pointer, Constant value) {
    int id = Pointers.block(pointer);
    if (id == Pointers.NO_BLOCK || id > blocks.size()) {
      return;
    }
    MemoryBlock block = blocks.get(id - 1);
    DataLayout layout = scope.layout();
    long offset = Pointers.address(pointer) - block.address();
    if (offset < 0 || offset > block.size() - layout.storeSize(value.type())) {
      return;
    }
    Iterator<Lane> lanes = value.lanes().iterator();
    for (DataLayout.Leaf leaf : layout.leaves(value.type())) {
      Type scalar = Type.scalarOf(leaf.type());
      long size = layout.storeSize(scalar);
      // Lanes that share bytes are not laid out so, and then just get some other value.
      for (int i = 0; i < leaf.type().laneWidths().size(); i++) {
        long first = offset + leaf.offset() + i * size;
        Lane lane = lanes.next();
        if (first + size <= block.size()) {
          offer(bytesOf(id), first, scalar, lane);
        }
      }
    }
  }

  /** Returns a call's result with its pointers placed. One that is {@code noalias} is new. */
  Constant placeResult(Instruction call, Constant value) {
    return Pointers.map(
        value,
        pointer ->
            placeLater(pointer, !PointerAttributes.of(call.resultAttributes()).has("noalias")));
  }

  /** In some runs, a callee that may do so changes the byte that was accessed last. */
  List<Reply.Write> writesOf(CallEvent call) {
    Lane.Bits target = lastAccess;
    if (!calleesWrite || target == null) {
      return List.of();
    }
    CallAccess access = new CallAccess(call.instruction());
    int block = Pointers.block(target);
    MemoryByte value = MemoryByte.of(random.nextInt(256));
    for (int i = 0; i < Math.min(call.arguments().size(), Integer.SIZE); i++) {
      List<Lane.Bits> passed = Pointers.in(call.values().get(i));
      if (Pointers.isLocal(block)
          && !passed.isEmpty()
          && Pointers.block(passed.get(0)) == block
          && access.writesThrough(i)) {
        return List.of(
            new Reply.Write(
                Reply.argument(0, i, Pointers.address(target) - Pointers.address(passed.get(0))),
                value));
      }
    }
    boolean writes =
        access.writesOther()
            || IntStream.range(0, call.arguments().size())
                .anyMatch(
                    i ->
                        access.writesThrough(i)
                            && Pointers.in(call.values().get(i)).stream()
                                .anyMatch(passed -> Pointers.block(passed) == block));
    return writes && !Pointers.isLocal(block)
        ? List.of(new Reply.Write(Pointers.of(0, block, Pointers.address(target)), value))
        : List.of();
  }

  private void offer(SortedMap<Long, MemoryByte> bytes, long first, Type scalar, Lane lane) {
    int size = (int) scope.layout().storeSize(scalar);
    boolean isPointer = scalar.equals(Type.POINTER);
    if (isPointer && bytes.containsKey(first)) {
      return;
    }
    Lane placed = isPointer && lane instanceof Lane.Bits pointer ? placeLater(pointer, true) : lane;
    for (int i = 0; i < size; i++) {
      int shift = Byte.SIZE * (scope.layout().isBigEndian() ? size - 1 - i : i);
      bytes.putIfAbsent(
          first + i,
          placed instanceof Lane.Bits bits
              ? new MemoryByte(
                  bits.unsigned().shiftRight(shift).intValue() & 0xff,
                  0,
                  false,
                  isPointer && i == 0 ? Pointers.block(bits) : MemoryByte.DATA)
              : MemoryByte.POISON);
    }
  }

  private SortedMap<Long, MemoryByte> bytesOf(int block) {
    return decided.computeIfAbsent(block, unused -> new TreeMap<>());
  }

  private Lane placeArgument(Lane.Bits pointer) {
    long address = addressOf(pointer);
    if (address == 0) {
      return into(Optional.empty());
    }
    if (placement == Placement.AS_GIVEN) {
      long first = Long.compareUnsigned(address, span) <= 0 ? 1 : address - span / 2;
      long room = lastAddress() - first;
      long size = Long.compareUnsigned(room, 2 * span) < 0 ? room : 2 * span;
      Optional<MemoryBlock> block = holder(address).or(() -> add("", first, size, kind));
      if (block.isPresent()) {
        return Pointers.of(0, block.get().id(), address);
      }
    }
    return into(newBlock());
  }

  /** Once the spare blocks are used up, a pointer is null, which also ends a list. */
  private Lane.Bits placeLater(Lane.Bits pointer, boolean mayAlias) {
    long address = addressOf(pointer);
    Optional<MemoryBlock> known =
        address != 0 && mayAlias && placement == Placement.AS_GIVEN
            ? holder(address)
            : Optional.empty();
    return known
        .map(block -> Pointers.of(0, block.id(), address))
        .orElseGet(() -> into(Optional.ofNullable(address == 0 ? null : spare.poll())));
  }

  private Lane.Bits into(Optional<MemoryBlock> block) {
    return block
        .map(each -> Pointers.of(0, each.id(), each.address() + start))
        .orElse(Pointers.of(0, Pointers.NO_BLOCK, 0));
  }

  private Optional<MemoryBlock> holder(long address) {
    return blocks.stream()
        .filter(
            block ->
                !spare.contains(block)
                    && Long.compareUnsigned(address - block.address(), block.size()) < 0)
        .findFirst();
  }

  private void place(Global global) {
    long size =
        global.function().isPresent()
            ? 1
            : global.type() instanceof Type.Opaque ? 0 : scope.layout().allocSize(global.type());
    boolean sized = size > 0 || global.isDefinitive();
    anywhere(
        global.name(),
        sized ? size : span,
        Math.max(span, global.alignment()),
        global.constant() || global.function().isPresent()
            ? MemoryBlock.Kind.READ_ONLY
            : MemoryBlock.Kind.WRITABLE);
  }

  private Optional<MemoryBlock> newBlock() {
    return anywhere("", span, span, kind);
  }

  /** Adds a block at the first aligned address that has room, unless a few tries find none. */
  private Optional<MemoryBlock> anywhere(
      String global, long size, long alignment, MemoryBlock.Kind access) {
    long step = (size / alignment + 1) * alignment;
    Optional<MemoryBlock> block = Optional.empty();
    for (long i = blocks.size() + 1L; block.isEmpty() && i < 8L * (blocks.size() + 2); i++) {
      block = add(global, i * step, size, access);
    }
    return block;
  }

  private Optional<MemoryBlock> add(
      String global, long address, long size, MemoryBlock.Kind access) {
    boolean fits =
        address != 0
            && Long.compareUnsigned(address, lastAddress()) <= 0
            && Long.compareUnsigned(size, lastAddress() - address) <= 0
            && blocks.stream()
                .allMatch(
                    other ->
                        Long.compareUnsigned(address + size, other.address()) < 0
                            || Long.compareUnsigned(other.address() + other.size(), address) < 0);
    if (!fits) {
      return Optional.empty();
    }
    MemoryBlock block =
        new MemoryBlock(
            blocks.size() + 1, global, address, size, access, new TreeMap<>(), MemoryByte.of(0));
    blocks.add(block);
    return Optional.of(block);
  }

  private long addressOf(Lane.Bits pointer) {
    return Pointers.address(pointer) & lastAddress();
  }

  private long lastAddress() {
    return -1L >>> (Long.SIZE - width);
  }
}
