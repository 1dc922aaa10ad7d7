package dev.soundcheck.generators;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.DataLayout;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The pointers of one function: its arguments, globals and allocas, and what is computed from them.
 * Each is used as if its object had {@link #extent} bytes, so most accesses are in bounds, and many
 * overlap.
 */
final class PointerPool {
  private static final Type BYTE = new Type.Int(Byte.SIZE);

  /**
   * What the generator takes to be true of a pointer.
   *
   * @param before the bytes of its object that lie before it
   * @param room the bytes from it to the end of the object
   */
  private record Bounds(long before, long room, long alignment, boolean writable) {}

  final String dataLayout;
  final DataLayout layout;
  final int extent;
  private final ExpressionGenerator values;
  private final Dice dice;
  private final Profile profile;
  private final Map<Operand, Bounds> known = new HashMap<>();
  private final List<Global> globals = new ArrayList<>();
  private final List<Operand> used = new ArrayList<>();

  PointerPool(ExpressionGenerator values) {
    this.values = values;
    dice = values.dice;
    profile = values.profile;
    dataLayout = dice.pick(profile.dataLayouts());
    layout = DataLayout.parse(dataLayout);
    int widest = Math.max(layout.pointerBits(0), Collections.max(profile.widths()));
    extent = Math.max(4, Math.min(32, Integer.highestOneBit(2 * widest - 1) / 4));
  }

  /** Adds the pointer parameters and the globals. */
  void declare() {
    long alignment = dice.percent(50) ? 1 : extent / 2;
    for (int i = Math.min(profile.maxParameters(), dice.percent(65) ? 2 : 1); i > 0; i--) {
      Register parameter = values.builder.parameter(Type.POINTER, attributes(alignment));
      known.put(parameter, new Bounds(0, extent, alignment, true));
    }
    if (known.isEmpty() || dice.percent(15)) {
      global("variable", false);
    }
    if (dice.percent(12)) {
      global("table", true);
    }
  }

  private ValueAttributes attributes(long alignment) {
    if (!profile.attributes() || dice.percent(55)) {
      return ValueAttributes.NONE;
    }
    if (dice.percent(8)) {
      Optional<Type> copied = Optional.of(new Type.Array(extent, BYTE));
      return new ValueAttributes(
          false, List.of(), false, List.of("align " + alignment, "byval"), 0, copied);
    }
    Set<String> words = new TreeSet<>();
    Map<String, Integer> chances = new TreeMap<>();
    chances.putAll(
        Map.of("noalias", 40, "nonnull", 15, "captures(none)", 15, "align " + alignment, 25));
    chances.put("dereferenceable" + (dice.percent(85) ? "(" : "_or_null(") + extent + ")", 40);
    chances.put(dice.pick(List.of("readonly", "writeonly", "writable")), 20);
    chances.forEach(
        (word, chance) -> {
          if (dice.percent(chance)) {
            words.add(word);
          }
        });
    return new ValueAttributes(dice.percent(20), List.of(), false, List.copyOf(words));
  }

  /** The name fixes the type and the contents, so any generated functions can share a module. */
  private void global(String stem, boolean constant) {
    Type type = new Type.Array(extent, BYTE);
    List<Lane> bytes =
        IntStream.range(0, extent)
            .<Lane>mapToObj(i -> Lane.of(Byte.SIZE, BigInteger.valueOf(0x7e + i)))
            .toList();
    Optional<Operand> contents =
        Optional.of(constant ? new Constant(type, bytes) : Constant.of(type, 0));
    String name = stem + extent;
    globals.add(
        new Global(
            name,
            type,
            "external",
            constant,
            false,
            false,
            extent / 2,
            contents,
            Optional.empty()));
    known.put(new Operand.Address(name), new Bounds(0, extent, extent / 2, !constant));
  }

  /** Returns the globals that {@code function} names. */
  List<Global> globalsOf(IrFunction function) {
    Set<Operand> operands = new HashSet<>();
    function.instructions().forEach(instruction -> operands.addAll(instruction.operands()));
    return globals.stream().filter(g -> operands.contains(new Operand.Address(g.name()))).toList();
  }

  /** Notes that {@code pointer} is to the start of a new object. */
  void allocated(Operand pointer, long size, long alignment) {
    known.put(pointer, new Bounds(0, size, alignment, true));
  }

  long room(Operand pointer) {
    return bounds(pointer).room();
  }

  long alignment(Operand pointer) {
    return bounds(pointer).alignment();
  }

  /** A pointer that is loaded, returned or merged was made by {@link #shared}. */
  private Bounds bounds(Operand pointer) {
    return known.getOrDefault(pointer, new Bounds(0, extent / 2, 1, true));
  }

  /** Returns a pointer to store, return, merge or pass on. */
  Operand shared() {
    return to(extent / 2, false);
  }

  /**
   * Returns a pointer at which {@code size} bytes, up to the extent, can most likely be accessed.
   */
  Operand to(long size, boolean writes) {
    List<Operand> scope = new ArrayList<>(values.builder.scope());
    globals.forEach(global -> scope.add(new Operand.Address(global.name())));
    scope.removeIf(value -> !value.type().equals(Type.POINTER));
    List<Operand> fitting =
        scope.stream().filter(p -> room(p) >= size && (bounds(p).writable() || !writes)).toList();
    Operand base =
        dice.weighted(
            fitting.isEmpty() || dice.percent(2) ? scope : fitting, p -> used.contains(p) ? 2 : 1);
    Operand pointer = dice.percent(60) ? base : derived(base, size, fitting);
    used.add(pointer);
    return pointer;
  }

  private Operand derived(Operand base, long size, List<Operand> others) {
    Bounds from = bounds(base);
    int kind = dice.between(0, 19);
    if (kind < 2 && profile.has(Opcode.SELECT) && others.size() > 1) {
      Operand other = dice.pick(others);
      long alignment = Math.min(from.alignment(), alignment(other));
      return note(
          values.builder.add(Opcode.SELECT, Type.POINTER, values.variable(Type.I1), base, other),
          new Bounds(0, Math.min(from.room(), room(other)), alignment, from.writable()));
    }
    if (kind == 2
        && profile.has(Opcode.PTRTOINT)
        && profile.has(Opcode.INTTOPTR)
        && dice.percent(40)) {
      Operand address = values.builder.add(Opcode.PTRTOINT, addressType(), base);
      return note(values.builder.add(Opcode.INTTOPTR, Type.POINTER, address), from);
    }
    if (kind == 3 && profile.has(Opcode.PTRMASK) && dice.percent(40)) {
      return note(
          values.builder.add(Opcode.PTRMASK, Type.POINTER, base, Constant.of(addressType(), -2)),
          from);
    }
    return profile.has(Opcode.GEP) && from.room() >= size ? element(base, size) : base;
  }

  /** Steps over elements of some size, by a constant or by an index that is most often 0 or 1. */
  private Operand element(Operand base, long size) {
    Bounds from = bounds(base);
    int stride =
        Math.min(
            extent / 2,
            dice.percent(50)
                ? Integer.highestOneBit((int) size | 1)
                : dice.pick(List.of(1, 1, 2, 4)));
    Type element = new Type.Int(Byte.SIZE * stride);
    stride = (int) layout.allocSize(element);
    int most = (int) (from.room() - size) / stride;
    boolean variable = most > 0 && dice.percent(20) && profile.has(Opcode.ZEXT);
    int steps =
        variable
            ? 1
            : dice.between((int) -from.before() / stride, most) + (dice.percent(3) ? 1 : 0);
    Type indexType = dice.percent(80) ? addressType() : new Type.Int(dice.pick(List.of(8, 32, 64)));
    Operand index =
        !variable
            ? Constant.of(indexType, steps)
            : dice.percent(80)
                ? values.builder.add(Opcode.ZEXT, indexType, values.variable(Type.I1))
                : values.variable(values.pool.scalar());
    Instruction step =
        dice.percent(80)
            ? Instruction.of(Opcode.GEP, "", Type.POINTER, base, index)
                .withDetail(new Detail.Indexed(element))
            : Instruction.of(Opcode.GEP, "", Type.POINTER, base, Constant.of(indexType, 0), index)
                .withDetail(new Detail.Indexed(new Type.Array(extent / stride, element)));
    Set<Flag> flags = new HashSet<>(values.flags(Opcode.GEP));
    if (flags.contains(Flag.INBOUNDS)) {
      flags.remove(Flag.NUSW);
    }
    if (steps < 0 && dice.percent(80)) {
      flags.remove(Flag.NUW);
    }
    long offset = (long) steps * stride;
    return note(
        values.builder.add(step.withFlags(flags)),
        new Bounds(
            from.before() + (variable ? 0 : offset),
            from.room() - offset,
            Long.lowestOneBit(from.alignment() | offset),
            from.writable()));
  }

  Type addressType() {
    return new Type.Int(layout.pointerBits(0));
  }

  private Operand note(Operand pointer, Bounds bounds) {
    known.put(pointer, bounds);
    return pointer;
  }
}
