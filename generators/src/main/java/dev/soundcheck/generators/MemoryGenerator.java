package dev.soundcheck.generators;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Adds the instructions on memory to a function: statements at the start of each block, and loads
 * at the leaves of its expressions.
 */
final class MemoryGenerator {
  private static final Type BYTE = new Type.Int(Byte.SIZE);
  private static final Type LENGTH = new Type.Int(Integer.SIZE);
  private static final Constant NOT_VOLATILE = Constant.of(Type.I1, 0);

  private final ExpressionGenerator values;
  private final Dice dice;
  private final Profile profile;
  private final FunctionBuilder builder;
  private final PointerPool pointers;

  /** The allocas with lifetime markers, and the blocks from {@code malloc}. */
  private final List<Instruction> endings = new ArrayList<>();

  private final List<Operand> locals = new ArrayList<>();
  private boolean started;

  MemoryGenerator(ExpressionGenerator values) {
    this.values = values;
    dice = values.dice;
    profile = values.profile;
    builder = values.builder;
    pointers = new PointerPool(values);
  }

  /** Adds statements to the current block. The first call, at the entry, makes the objects. */
  void statements() {
    int count = started ? dice.between(0, 2) : values.size();
    start();
    for (int i = 0; i < count; i++) {
      statement();
    }
  }

  private void start() {
    if (!started) {
      started = true;
      pointers.declare();
      int count = profile.has(Opcode.ALLOCA) ? dice.pick(List.of(0, 0, 1, 1, 1, 2)) : 0;
      Stream.generate(this::allocate).limit(count).forEach(locals::add);
      locals.forEach(this::initialize);
    }
  }

  private Operand allocate() {
    if (profile.has(Opcode.CALL)
        && pointers.layout.pointerBits(0) == Long.SIZE
        && dice.percent(8)) {
      Operand block =
          builder.add(
              MemoryCallee.MALLOC.call(Constant.of(pointers.addressType(), pointers.extent)));
      pointers.allocated(block, pointers.extent, 1);
      endings.add(MemoryCallee.FREE.call(block));
      return block;
    }
    Type type = dice.percent(50) ? accessType() : new Type.Array(pointers.extent, BYTE);
    long alignment = dice.percent(80) ? pointers.extent / 2 : 1;
    Operand block =
        builder.add(
            Instruction.of(Opcode.ALLOCA, "", Type.POINTER, Constant.of(LENGTH, 1))
                .withDetail(new Detail.Allocation(type, alignment)));
    pointers.allocated(block, pointers.layout.allocSize(type), alignment);
    if (dice.percent(20)) {
      builder.add(MemoryCallee.LIFETIME_START.call(block));
      endings.add(MemoryCallee.LIFETIME_END.call(block));
      endings.add(MemoryCallee.LIFETIME_START.call(block));
    }
    return block;
  }

  private void initialize(Operand block) {
    if (dice.percent(65)) {
      fill(block, Math.min(pointers.extent, pointers.room(block)));
    }
  }

  private void statement() {
    int kind = dice.between(0, 19);
    if (kind < 3 && !locals.isEmpty() && profile.has(Opcode.LOAD) && profile.has(Opcode.STORE)) {
      copyOut(dice.pick(locals));
    } else if (kind < 9 && profile.has(Opcode.STORE)) {
      Type type = accessType();
      Operand value = stored(type);
      builder.add(access(Opcode.STORE, type, List.of(value), true));
    } else if (kind < 12 && profile.has(Opcode.LOAD)) {
      load(accessType());
    } else if (kind < 16 && profile.has(Opcode.STORE)) {
      int extent = pointers.extent;
      int length = dice.pick(List.of(extent, extent / 2, extent / 2, dice.between(1, extent)));
      fill(pointers.to(length, true), length);
    } else if (kind == 16 && !endings.isEmpty()) {
      builder.add(dice.pick(endings));
    } else if (profile.has(Opcode.CALL)) {
      call();
    }
  }

  /** Copies a whole local to another place, as an assignment of a struct does. */
  private void copyOut(Operand local) {
    long size = Math.min(pointers.extent, pointers.room(local));
    builder.add(
        MemoryCallee.MEMCPY.call(
            pointers.to(size, true), local, Constant.of(LENGTH, size), NOT_VOLATILE));
  }

  private Operand stored(Type type) {
    List<Register> old = builder.scope().stream().filter(r -> r.type().equals(type)).toList();
    if (type.equals(Type.POINTER)) {
      return dice.percent(10) ? Constant.of(type, 0) : pointers.shared();
    } else if (!old.isEmpty() && dice.percent(40)) {
      return dice.pick(old);
    }
    return dice.percent(45)
        ? values.pool.constant(type)
        : values.value(type, dice.percent(20) ? 1 : 0);
  }

  /** Adds a {@code memset}, {@code memcpy} or {@code memmove} of at most {@code length} bytes. */
  private void fill(Operand to, long length) {
    Operand size =
        dice.percent(90) || !profile.has(Opcode.SELECT)
            ? Constant.of(LENGTH, length)
            : builder.add(
                Opcode.SELECT,
                LENGTH,
                values.variable(Type.I1),
                Constant.of(LENGTH, length),
                Constant.of(LENGTH, dice.between(0, (int) length)));
    if (dice.percent(40) || !profile.has(Opcode.LOAD)) {
      Operand value = dice.percent(35) ? Constant.of(BYTE, 0) : stored(BYTE);
      builder.add(MemoryCallee.MEMSET.call(to, value, size, NOT_VOLATILE));
    } else {
      MemoryCallee copy = dice.percent(70) ? MemoryCallee.MEMCPY : MemoryCallee.MEMMOVE;
      builder.add(copy.call(to, pointers.to(length, false), size, NOT_VOLATILE));
    }
  }

  private void call() {
    MemoryCallee callee =
        dice.pick(List.copyOf(EnumSet.range(MemoryCallee.ESCAPE, MemoryCallee.FIND)));
    builder.add(
        callee == MemoryCallee.CLOBBER || callee == MemoryCallee.FIND
            ? callee.call()
            : callee.call(pointers.to(1, callee != MemoryCallee.PEEK)));
  }

  /** Returns a leaf of an expression that reads memory or looks at a pointer, if one is wanted. */
  Optional<Operand> leaf(Type type) {
    start();
    if (type.equals(Type.POINTER)) {
      return Optional.of(pointers.shared());
    } else if (type.equals(Type.I1)) {
      return profile.has(Opcode.ICMP) && dice.percent(20)
          ? Optional.of(comparison())
          : Optional.empty();
    } else if (type instanceof Type.Int && profile.has(Opcode.PTRTOINT) && dice.percent(3)) {
      return Optional.of(builder.add(Opcode.PTRTOINT, type, pointers.shared()));
    }
    return profile.has(Opcode.LOAD) && fits(type) && dice.percent(55)
        ? Optional.of(load(type))
        : Optional.empty();
  }

  private Operand comparison() {
    Comparison predicate =
        dice.pick(
            List.of(
                dice.percent(70)
                    ? new Comparison[] {Comparison.EQ, Comparison.NE}
                    : Comparison.values()));
    Operand left = pointers.to(0, false);
    return builder.compare(
        predicate, left, dice.percent(20) ? Constant.of(Type.POINTER, 0) : pointers.to(0, false));
  }

  private Operand load(Type type) {
    Instruction load = access(Opcode.LOAD, type, List.of(), false);
    if (profile.attributes() && dice.percent(8)) {
      ValueAttributes promise =
          type.equals(Type.POINTER) && dice.percent(70)
              ? new ValueAttributes(dice.percent(30), List.of(), false, List.of("nonnull"))
              : type instanceof Type.Int && dice.percent(50)
                  ? new ValueAttributes(
                      false, List.of(values.pool.interval(type)), false, List.of())
                  : ValueAttributes.NOUNDEF;
      load = load.withMetadata(new Metadata(promise, List.of(), false));
    }
    return builder.add(load);
  }

  private Instruction access(Opcode opcode, Type type, List<Operand> before, boolean writes) {
    Operand pointer = pointers.to(pointers.layout.storeSize(type), writes);
    long natural = pointers.layout.alignment(type);
    long alignment = dice.percent(3) ? natural : Math.min(natural, pointers.alignment(pointer));
    return Instruction.of(opcode, "", writes ? Type.VOID : type)
        .withOperands(Stream.concat(before.stream(), Stream.of(pointer)).toList())
        .withDetail(new Detail.Access(profile.has(Opcode.CALL) && dice.percent(2), alignment));
  }

  /** Returns mostly one of the function's few types, and otherwise one of another size or kind. */
  Type accessType() {
    int kind = dice.between(0, 19);
    Type type =
        kind < 11
            ? values.pool.type()
            : kind < 16
                ? new Type.Int(dice.pick(profile.widths()))
                : kind < 19 || !profile.has(Opcode.EXTRACT_VALUE)
                    ? Type.POINTER
                    : new Type.Struct(List.of(values.pool.scalar(), Type.I1));
    return fits(type) ? type : Type.POINTER;
  }

  private boolean fits(Type type) {
    return pointers.layout.storeSize(type) <= pointers.extent;
  }

  /** Returns the function with its data layout and its globals. */
  IrFunction finish(IrFunction function) {
    return new IrFunction(
            function.declaration(),
            function.blocks(),
            pointers.layout.isBigEndian(),
            List.of(),
            0,
            "",
            pointers.dataLayout)
        .withGlobals(pointers.globalsOf(function));
  }
}
