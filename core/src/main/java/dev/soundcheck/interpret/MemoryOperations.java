package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Executes the instructions and the modelled calls that allocate, read or write memory. */
final class MemoryOperations {
  /** What these instructions need of the execution that they are part of. */
  interface Host {
    Observation observe(RegisterValue value);

    /** Makes a call with side effects, and returns its result. */
    RegisterValue call(Instruction call, List<RegisterValue> arguments);
  }

  private static final RegisterValue VOID = new RegisterValue.Held(Constant.VOID);

  private final IrFunction function;
  private final ConcreteMemory memory;
  private final AddressSpace space;
  private final DataLayout layout;
  private final UseResolver reader;
  private final Oracle oracle;
  private final Host host;

  MemoryOperations(
      IrFunction function, ConcreteMemory memory, UseResolver reader, Oracle oracle, Host host) {
    this.function = function;
    this.memory = memory;
    this.space = memory.space;
    this.layout = space.layout();
    this.reader = reader;
    this.oracle = oracle;
    this.host = host;
  }

  AddressSpace space() {
    return space;
  }

  /** Returns the result, which is void if there is none. */
  RegisterValue execute(Instruction instruction, List<RegisterValue> operands) {
    if (instruction.opcode() == Opcode.ALLOCA) {
      return alloca(instruction, operands.get(0));
    } else if (instruction.opcode() == Opcode.LOAD) {
      return load(instruction, operands.get(0));
    } else if (instruction.opcode() == Opcode.STORE) {
      return store(instruction, operands);
    }
    return switch (MemoryCall.of(instruction).orElseThrow()) {
      case MEMCPY -> transfer(instruction, operands, false);
      case MEMMOVE -> transfer(instruction, operands, true);
      case MEMSET -> set(instruction, operands);
      case LIFETIME_START -> lifetime(operands, MemoryBlock.Kind.WRITABLE, MemoryByte.UNDEF);
      case LIFETIME_END -> lifetime(operands, MemoryBlock.Kind.DEAD, MemoryByte.POISON);
      case MASKED_LOAD -> maskedLoad(instruction, operands);
      case MASKED_STORE -> maskedStore(instruction, operands);
      case OBJECT_SIZE -> objectSize(instruction, operands);
      case DISJOINT -> disjoint(operands);
      case IDENTITY -> operands.get(0);
      case NO_EFFECT -> new RegisterValue.Held(Constant.poison(instruction.type()));
      case INVARIANT_START -> startInvariant(instruction, operands);
      case INVARIANT_END -> {
        memory.invariants.end(instruction.operand(0));
        yield VOID;
      }
      case ALLOCATE -> allocate(instruction, operands);
      case FREE -> free(instruction, operands.get(0));
    };
  }

  /** Returns the function's own copy of a {@code byval} argument. */
  RegisterValue copyOf(Parameter parameter, RegisterValue argument) {
    PointerAttributes attributes = PointerAttributes.of(parameter);
    Type type = attributes.byval().orElseThrow();
    long size = layout.allocSize(type);
    Lane.Bits from = defined(argument, "the byval argument");
    memory.requireValid(from, size, false, "");
    Allocation original = space.blockOf(from);
    Allocation copy =
        space.allocate(size, Locals.alignment(parameter, layout), MemoryBlock.Kind.WRITABLE);
    copy.onStack = true;
    memory.spend(size);
    for (long i = 0; original != null && i < size; i++) {
      copy.set(i, original.get(Pointers.address(from) - original.address + i));
    }
    return pointerTo(copy);
  }

  /** Notes that the bytes of a {@code writable} parameter may be stored back at the entry. */
  void storeBack(Constant argument, PointerAttributes attributes) {
    Lane.Bits pointer = bits(argument);
    Allocation block = space.blockOf(pointer);
    if (block != null) {
      memory.rules.addWritable(
          Pointers.tag(pointer),
          block,
          Pointers.address(pointer) - block.address,
          Math.max(attributes.dereferenceable(layout), attributes.dereferenceableOrNull()));
    }
  }

  /** Checks what attributes promise of the memory at a pointer. */
  void checkDereferenceable(Constant value, PointerAttributes attributes) {
    for (Lane.Bits pointer : Pointers.in(value)) {
      long size = attributes.dereferenceable(layout);
      size =
          Pointers.address(pointer) == 0
              ? size
              : Math.max(size, attributes.dereferenceableOrNull());
      memory.requireAligned(pointer, attributes.resultAlignment(layout));
      memory.requireValid(
          pointer, size, attributes.isWritable(), "it must be dereferenceable, but ");
    }
  }

  private RegisterValue alloca(Instruction alloca, RegisterValue count) {
    Detail.Allocation detail = (Detail.Allocation) alloca.detail();
    BigInteger size =
        defined(count, "the number of elements")
            .unsigned()
            .multiply(BigInteger.valueOf(layout.allocSize(detail.type())));
    if (size.bitLength() >= space.addressBits()) {
      throw new UndefinedBehaviour("no block can be this large");
    }
    Allocation block =
        space.allocate(
            size.longValue(), Locals.alignment(alloca, layout), MemoryBlock.Kind.WRITABLE);
    block.onStack = true;
    if (Locals.startsDead(function, alloca)) {
      block.reset(MemoryBlock.Kind.DEAD, MemoryByte.POISON);
    }
    return pointerTo(block);
  }

  private RegisterValue lifetime(
      List<RegisterValue> operands, MemoryBlock.Kind kind, MemoryByte fill) {
    for (Lane.Bits pointer : Pointers.in(reader.read(operands.get(operands.size() - 1)))) {
      Allocation block = space.blockOf(pointer);
      if (block != null && block.onStack) {
        block.reset(kind, fill);
        memory.invariants.forget(block);
      }
    }
    return VOID;
  }

  private RegisterValue startInvariant(Instruction call, List<RegisterValue> operands) {
    long size = bits((Constant) call.operand(0)).unsigned().longValue();
    for (Lane.Bits pointer : Pointers.in(reader.read(operands.get(1)))) {
      Allocation block = space.blockOf(pointer);
      if (block != null) {
        memory.invariants.start(
            call.result(), block, Pointers.address(pointer) - block.address, size);
      }
    }
    return new RegisterValue.Held(Constant.poison(Type.POINTER));
  }

  private RegisterValue allocate(Instruction call, List<RegisterValue> operands) {
    MemoryCall.Allocator allocator = MemoryCall.allocator(call);
    List<Constant> factors =
        allocator.factors().stream()
            .map(i -> reader.readDefined(operands.get(i), "the size"))
            .toList();
    Lane.Bits from =
        allocator.resizes()
            ? defined(operands.get(0), "the pointer")
            : Pointers.of(0, Pointers.NO_BLOCK, 0);
    Allocation old = toFree(call, from);
    if (allocator.mayFail() && oracle.fails(call, factors)) {
      return new RegisterValue.Held(Constant.of(Type.POINTER, 0));
    }
    BigInteger size =
        factors.stream()
            .map(factor -> bits(factor).unsigned())
            .reduce(BigInteger.ONE, BigInteger::multiply);
    if (size.bitLength() >= space.addressBits()) {
      throw new UseResolver.Exhausted();
    }
    Allocation block =
        space.allocate(size.longValue(), Locals.alignment(call, layout), MemoryBlock.Kind.HEAP);
    if (allocator.zeroed()) {
      block.reset(MemoryBlock.Kind.HEAP, MemoryByte.of(0));
    }
    if (old != null) {
      List<Allocation.Cell> kept = memory.read(call, from, Math.min(old.size, block.size));
      for (int i = 0; i < kept.size(); i++) {
        block.set(i, kept.get(i));
      }
      old.reset(MemoryBlock.Kind.DEAD, MemoryByte.POISON);
    }
    return pointerTo(block);
  }

  private RegisterValue free(Instruction call, RegisterValue operand) {
    Allocation block = toFree(call, defined(operand, "the pointer"));
    if (block != null) {
      block.reset(MemoryBlock.Kind.DEAD, MemoryByte.POISON);
    }
    return VOID;
  }

  /** Checks a pointer that is to be freed, and returns its block if there is anything to do. */
  private @Nullable Allocation toFree(Instruction call, Lane.Bits pointer) {
    Allocation block = space.blockOf(pointer);
    if (Pointers.address(pointer) == 0 || (block != null && block.unlisted)) {
      return null;
    }
    if (block == null
        || block.kind() != MemoryBlock.Kind.HEAP
        || block.address != Pointers.address(pointer)) {
      space.guessed(Execution.Guess.BOUNDS);
      throw new UndefinedBehaviour("the pointer is not the start of a live block on the heap");
    }
    memory.rules.checkFree(call, Pointers.tag(pointer), block);
    return block;
  }

  private RegisterValue load(Instruction load, RegisterValue address) {
    Lane.Bits pointer = address(load, address, load.type());
    Allocation block = space.blockOf(pointer);
    if (block != null && block.unlisted) {
      return new RegisterValue.Held(oracle.load(load));
    }
    long size = layout.storeSize(load.type());
    if (!VolatileAccess.is(load)) {
      return memory.valueOf(load.type(), memory.read(load, pointer, size));
    }
    boolean valid = memory.fault(pointer, size, false).isEmpty();
    RegisterValue held =
        valid
            ? memory.valueOf(load.type(), memory.read(load, pointer, size))
            : new RegisterValue.Held(Constant.poison(load.type()));
    RegisterValue answer = volatileEvent(load, List.of(held(pointer), held));
    return valid ? held : answer;
  }

  private RegisterValue store(Instruction store, List<RegisterValue> operands) {
    Type type = store.operand(0).type();
    Lane.Bits pointer = address(store, operands.get(1), type);
    Allocation block = space.blockOf(pointer);
    if (block != null && block.unlisted) {
      return VOID;
    }
    if (VolatileAccess.is(store)) {
      volatileEvent(store, List.of(operands.get(0), held(pointer)));
      if (memory.fault(pointer, layout.storeSize(type), true).isPresent()) {
        if (memory.fault(pointer, layout.storeSize(type), false).isEmpty()) {
          throw new UndefinedBehaviour("the block is read-only");
        }
        return VOID;
      }
    }
    write(store, pointer, bytesOf(store.operand(0), operands.get(0)));
    return VOID;
  }

  private void write(Instruction access, Lane.Bits pointer, List<Allocation.Cell> cells) {
    memory.write(access, pointer, cells.size(), cells::get);
  }

  private RegisterValue transfer(
      Instruction call, List<RegisterValue> operands, boolean mayOverlap) {
    long length = length(call, operands);
    if (length != 0) {
      Lane.Bits to = defined(operands.get(0), "the destination");
      Lane.Bits from = defined(operands.get(1), "the source");
      memory.requireValid(to, length, true, "");
      memory.requireValid(from, length, false, "");
      long distance = Math.abs(Pointers.address(to) - Pointers.address(from));
      if (!mayOverlap
          && Pointers.block(to) == Pointers.block(from)
          && (distance != 0 || MemoryCall.atomicSize(call) != 0)
          && distance < length) {
        throw new UndefinedBehaviour("the source and the destination overlap");
      }
      write(call, to, memory.read(call, from, length));
    }
    return VOID;
  }

  private RegisterValue disjoint(List<RegisterValue> operands) {
    BigInteger length = defined(operands.get(1), "the length").unsigned();
    BigInteger otherLength = defined(operands.get(3), "the length").unsigned();
    if (length.signum() != 0 && otherLength.signum() != 0) {
      Lane.Bits first = defined(operands.get(0), "the destination");
      Lane.Bits other = defined(operands.get(2), "the source");
      long distance = Pointers.address(other) - Pointers.address(first);
      if (Pointers.block(first) == Pointers.block(other)
          && (Pointers.unsigned(space.wrap(distance)).compareTo(length) < 0
              || Pointers.unsigned(space.wrap(-distance)).compareTo(otherLength) < 0)) {
        throw new UndefinedBehaviour("the source and the destination overlap");
      }
    }
    return VOID;
  }

  private RegisterValue set(Instruction call, List<RegisterValue> operands) {
    long length = length(call, operands);
    if (length != 0) {
      Lane.Bits to = defined(operands.get(0), "the destination");
      Allocation.Cell cell = bytesOf(call.operand(1), operands.get(1)).get(0);
      memory.write(call, to, length, unused -> cell);
    }
    return VOID;
  }

  private long length(Instruction call, List<RegisterValue> operands) {
    BigInteger length = defined(operands.get(2), "the length").unsigned();
    long element = MemoryCall.atomicSize(call);
    if (element != 0 && length.longValue() % element != 0) {
      throw new UndefinedBehaviour("the length is no multiple of the size of an element");
    }
    if (VolatileAccess.is(call)) {
      volatileEvent(call, operands);
    }
    return length.bitLength() >= Long.SIZE ? -1 : length.longValue();
  }

  private RegisterValue maskedLoad(Instruction call, List<RegisterValue> operands) {
    Type element = Type.scalarOf(call.type());
    SortedMap<Integer, Lane.Bits> active = activeLanes(call, operands, 0, element);
    List<RegisterValue> parts = new ArrayList<>(List.of(operands.get(2)));
    for (Lane.Bits pointer : active.values()) {
      parts.add(memory.valueOf(element, memory.read(call, pointer, layout.storeSize(element))));
    }
    return reader.combine(
        parts,
        readings -> {
          List<Lane> lanes = new ArrayList<>(readings.get(0).lanes());
          Iterator<Constant> loaded = readings.listIterator(1);
          active.keySet().forEach(lane -> lanes.set(lane, loaded.next().lanes().get(0)));
          return new Constant(call.type(), lanes);
        });
  }

  private RegisterValue maskedStore(Instruction call, List<RegisterValue> operands) {
    Type element = Type.scalarOf(call.operand(0).type());
    int size = (int) layout.storeSize(element);
    SortedMap<Integer, Lane.Bits> active = activeLanes(call, operands, 1, element);
    List<Allocation.Cell> cells = bytesOf(call.operand(0), operands.get(0));
    active.forEach(
        (lane, pointer) -> write(call, pointer, cells.subList(lane * size, (lane + 1) * size)));
    return VOID;
  }

  /** Returns the pointer of each lane whose mask is set. The mask follows the pointer operand. */
  private SortedMap<Integer, Lane.Bits> activeLanes(
      Instruction call, List<RegisterValue> operands, int address, Type element) {
    List<Lane> pointers = reader.read(operands.get(address)).lanes();
    List<Lane> mask = reader.read(operands.get(address + 1)).lanes();
    boolean contiguous = call.operand(address).type().equals(Type.POINTER);
    SortedMap<Integer, Lane.Bits> active = new TreeMap<>();
    for (int lane = 0; lane < mask.size(); lane++) {
      if (!(mask.get(lane) instanceof Lane.Bits on)) {
        throw new UndefinedBehaviour("the mask is poison");
      }
      if (on.unsigned().signum() == 0) {
        continue;
      }
      if (!(pointers.get(contiguous ? 0 : lane) instanceof Lane.Bits pointer)) {
        throw new UndefinedBehaviour("the pointer is poison");
      }
      int position = MemoryCall.isPacked(call) ? active.size() : lane;
      long offset = contiguous ? position * layout.storeSize(element) : 0;
      active.put(lane, Pointers.at(pointer, space.wrap(Pointers.address(pointer) + offset)));
    }
    return active;
  }

  /** The result is any bound of the kind that is asked for, chosen once. */
  private RegisterValue objectSize(Instruction call, List<RegisterValue> operands) {
    Lane operand = reader.read(operands.get(0)).lanes().get(0);
    Constant chosen = reader.freeze(new RegisterValue.Held(Constant.poison(call.type())));
    if (!(operand instanceof Lane.Bits pointer)) {
      return new RegisterValue.Held(Constant.poison(call.type()));
    }
    boolean lower = call.operand(1).equals(Constant.of(Type.I1, 1));
    Allocation block = space.blockOf(pointer);
    long address = Pointers.address(pointer);
    long left = block != null && block.holds(address, 0) ? block.address + block.size - address : 0;
    int order = bits(chosen).unsigned().compareTo(BigInteger.valueOf(left));
    boolean unknown = address == 0 && call.operand(2).equals(Constant.of(Type.I1, 1));
    boolean isBound = !unknown && (lower ? order <= 0 : order >= 0);
    return new RegisterValue.Held(isBound ? chosen : Constant.of(call.type(), lower ? 0 : -1));
  }

  /** Where the function keeps a block of its own is not part of the event. */
  private RegisterValue volatileEvent(Instruction access, List<RegisterValue> operands) {
    List<RegisterValue> shown = new ArrayList<>(operands);
    for (int i = 0; i < shown.size(); i++) {
      if (VolatileAccess.isAddress(access, i)) {
        shown.set(
            i,
            reader.combine(
                List.of(shown.get(i)),
                read ->
                    Pointers.in(read.get(0)).stream()
                            .anyMatch(p -> Pointers.isLocal(Pointers.block(p)))
                        ? Constant.of(Type.POINTER, 0)
                        : read.get(0)));
      }
    }
    return host.call(VolatileAccess.event(access), shown);
  }

  private List<Allocation.Cell> bytesOf(Operand written, RegisterValue value) {
    return written instanceof Constant literal
        ? memory.bytesOf(literal)
        : memory.bytesOf(value, host.observe(value));
  }

  private Lane.Bits address(Instruction access, RegisterValue operand, Type type) {
    Lane.Bits pointer = defined(operand, "the pointer");
    long alignment = ((Detail.Access) access.detail()).alignment();
    memory.requireAligned(pointer, alignment == 0 ? layout.alignment(type) : alignment);
    return pointer;
  }

  private Lane.Bits defined(RegisterValue scalar, String what) {
    return bits(reader.readDefined(scalar, what));
  }

  static Lane.Bits bits(Constant scalar) {
    return (Lane.Bits) scalar.lanes().get(0);
  }

  static RegisterValue pointerTo(Allocation block) {
    return held(Pointers.of(0, block.id, block.address));
  }

  private static RegisterValue held(Lane.Bits pointer) {
    return new RegisterValue.Held(new Constant(Type.POINTER, List.of(pointer)));
  }
}
