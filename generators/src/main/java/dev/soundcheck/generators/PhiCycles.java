package dev.soundcheck.generators;

import dev.soundcheck.generators.FunctionBuilder.PendingBlock;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Generates loops whose phis pass a few values in a cycle, with exits, calls and assumes in
 * between.
 */
final class PhiCycles {
  private final ExpressionGenerator values;
  private final Dice dice;
  private final FunctionBuilder builder;
  private final Type type;
  private final boolean returnsComparison;
  private final List<BigInteger> enteringNumbers = new ArrayList<>();

  PhiCycles(Random random, Profile profile) {
    values = new ExpressionGenerator(random, profile.withoutMemory());
    dice = values.dice;
    builder = values.builder;
    type = values.pool.scalar();
    returnsComparison = dice.percent(40);
  }

  IrFunction generate() {
    List<Operand> entering = new ArrayList<>();
    for (int i = dice.pick(List.of(1, 2, 2, 2, 2, 3, 3, 4)); i > 0; i--) {
      entering.add(source());
    }
    leave(loop(entering, 0));
    return builder.finish(returnsComparison ? Type.I1 : type);
  }

  /** Returns a value whose range is, as a rule, less than full. */
  private Operand source() {
    BigInteger number =
        dice.percent(60)
            ? BigInteger.valueOf(dice.between(0, 24))
            : values.pool.number(type.width());
    enteringNumbers.add(number);
    Opcode opcode = dice.pick(List.of(Opcode.AND, Opcode.UREM, Opcode.LSHR, Opcode.LOAD));
    if (dice.percent(40) || !values.profile.has(opcode)) {
      return dice.percent(80) ? Constant.of(type, number) : values.variable(type);
    }
    if (opcode == Opcode.LOAD) {
      return load();
    }
    Constant limit =
        opcode == Opcode.LSHR
            ? Constant.of(type, dice.between(0, type.width() - 1))
            : Constant.of(type, opcode == Opcode.UREM ? number.setBit(0) : number);
    return builder.add(opcode, type, values.variable(type), limit);
  }

  private Operand load() {
    Interval range = values.pool.interval(type);
    enteringNumbers.add(range.upper());
    Operand pointer = builder.parameter(Type.POINTER, ValueAttributes.NONE);
    ValueAttributes promise = new ValueAttributes(false, List.of(range), false, List.of());
    return builder.add(
        Instruction.of(Opcode.LOAD, "", type, pointer)
            .withDetail(new Detail.Access(true, 0))
            .withMetadata(new Metadata(promise, List.of(), false)));
  }

  /** Adds a loop that carries {@code entering}, and returns the values as they leave it. */
  private List<Operand> loop(List<Operand> entering, int depth) {
    PendingBlock before = builder.current();
    PendingBlock header = builder.place("loop", before);
    builder.jump(header);
    builder.moveTo(header);
    List<Register> phis = new ArrayList<>();
    for (Operand value : entering) {
      phis.add(builder.phi(header, type));
      builder.incoming(header, phis.get(phis.size() - 1), before, value);
    }
    List<Operand> carried = new ArrayList<>(phis);
    for (int events = dice.between(depth == 0 ? 1 : 0, 3); events > 0; events--) {
      carried = event(carried, depth);
    }
    PendingBlock latch = builder.current();
    List<Operand> back = rotated(carried);
    for (int i = 0; i < phis.size(); i++) {
      builder.incoming(header, phis.get(i), latch, back.get(i));
    }
    PendingBlock after = builder.place("after", latch);
    builder.branch(continueCondition(header, before), header, after);
    builder.moveTo(after);
    if (dice.percent(20)) {
      assume(carried);
    }
    return carried;
  }

  private List<Operand> rotated(List<Operand> carried) {
    List<Operand> rotated = new ArrayList<>(carried);
    Collections.rotate(rotated, 1);
    return dice.percent(80) ? rotated : dice.shuffled(carried);
  }

  private Operand continueCondition(PendingBlock header, PendingBlock before) {
    if (values.profile.has(Opcode.CALL) && dice.percent(40)) {
      return builder.add(Callee.GET.call(Type.I1));
    }
    Register counter = builder.phi(header, type);
    Operand next = builder.add(Opcode.ADD, type, counter, Constant.of(type, 1));
    builder.incoming(header, counter, before, Constant.of(type, 0));
    builder.incoming(header, counter, builder.current(), next);
    Operand bound = dice.percent(30) ? Constant.of(type, dice.between(1, 5)) : outside(before);
    return builder.compare(Comparison.ULT, next, bound);
  }

  /** Returns a value that is computed before the loop. */
  private Operand outside(PendingBlock before) {
    PendingBlock inside = builder.current();
    builder.moveTo(before);
    Operand value = values.variable(type);
    builder.moveTo(inside);
    return value;
  }

  private List<Operand> event(List<Operand> carried, int depth) {
    switch (dice.between(0, 9)) {
      case 0, 1 -> sideExit(carried);
      case 2, 3, 4 -> assume(carried);
      case 5 -> {
        if (values.profile.has(Opcode.CALL)) {
          values.call(dice.pick(carried));
        }
      }
      case 6 -> {
        return depth < 2 ? loop(carried, depth + 1) : carried;
      }
      case 7 -> {
        return diamond(carried);
      }
      default -> {
        return changed(carried);
      }
    }
    return carried;
  }

  /** Compares one of the values with a number at or beside one that entered the cycle. */
  private Operand test(List<Operand> carried) {
    BigInteger number = dice.pick(enteringNumbers).add(BigInteger.valueOf(dice.between(-1, 1)));
    return builder.compare(
        dice.pick(List.of(Comparison.values())), dice.pick(carried), Constant.of(type, number));
  }

  private Operand condition(List<Operand> carried) {
    return dice.percent(55) ? test(carried) : values.variable(Type.I1);
  }

  private void assume(List<Operand> carried) {
    if (values.profile.has(Opcode.ASSUME)) {
      builder.add(Opcode.ASSUME, Type.VOID, test(carried));
    }
  }

  private void sideExit(List<Operand> carried) {
    PendingBlock exit = builder.place("exit", builder.current());
    PendingBlock stay = builder.place("stay", builder.current());
    builder.branch(condition(carried), exit, stay);
    builder.moveTo(exit);
    leave(carried);
    builder.moveTo(stay);
  }

  private List<Operand> diamond(List<Operand> carried) {
    PendingBlock fork = builder.current();
    PendingBlock side = builder.place("side", fork);
    PendingBlock join = builder.place("join", fork);
    builder.branch(condition(carried), side, join);
    builder.moveTo(side);
    if (dice.percent(40)) {
      assume(carried);
    }
    List<Operand> other = dice.percent(50) ? rotated(carried) : changed(carried);
    builder.jump(join);
    builder.moveTo(join);
    List<Operand> merged = new ArrayList<>(carried);
    for (int i = 0; i < carried.size(); i++) {
      if (!other.get(i).equals(carried.get(i))) {
        Register phi = builder.phi(join, type);
        builder.incoming(join, phi, fork, carried.get(i));
        builder.incoming(join, phi, side, other.get(i));
        merged.set(i, phi);
      }
    }
    return merged;
  }

  /** Steps one of the values, or replaces it by a new one. */
  private List<Operand> changed(List<Operand> carried) {
    List<Operand> changed = new ArrayList<>(carried);
    int index = dice.between(0, carried.size() - 1);
    if (dice.percent(35)) {
      changed.set(index, source());
    } else {
      Constant step = Constant.of(type, dice.pick(List.of(1, 1, 2, 3, -1)));
      Set<Flag> flags = values.flags(Opcode.ADD);
      if (values.profile.flags(Opcode.ADD).contains(Flag.NSW) && dice.percent(50)) {
        flags.add(Flag.NSW);
      }
      changed.set(
          index,
          builder.add(
              Instruction.of(Opcode.ADD, "", type, carried.get(index), step).withFlags(flags)));
    }
    return changed;
  }

  private void leave(List<Operand> carried) {
    builder.leave(returnsComparison ? test(carried) : dice.pick(carried));
  }
}
