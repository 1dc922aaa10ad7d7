package dev.soundcheck.generators;

import dev.soundcheck.generators.FunctionBuilder.PendingBlock;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Generates loops with induction variables, to exercise an analysis of recurrences. */
final class CountingLoops {
  private static final List<Opcode> DERIVING =
      List.of(
          Opcode.ADD,
          Opcode.ADD,
          Opcode.SUB,
          Opcode.MUL,
          Opcode.SHL,
          Opcode.SHL,
          Opcode.LSHR,
          Opcode.ASHR,
          Opcode.AND,
          Opcode.OR,
          Opcode.XOR,
          Opcode.UDIV,
          Opcode.UREM,
          Opcode.SMAX,
          Opcode.SMIN,
          Opcode.UMAX,
          Opcode.UMIN,
          Opcode.ZEXT,
          Opcode.SEXT,
          Opcode.TRUNC);

  private final ExpressionGenerator values;
  private final Dice dice;
  private final FunctionBuilder builder;
  private final Type type;

  CountingLoops(Random random, Profile profile) {
    values = new ExpressionGenerator(random, profile.withoutMemory());
    dice = values.dice;
    builder = values.builder;
    type = values.pool.scalar();
  }

  IrFunction generate() {
    if (dice.percent(25)) {
      exitIf(compare(values.variable(type)), List.of(Constant.of(type, 0)));
    }
    leave(loop(0));
    return builder.finish(type);
  }

  /** Adds a loop, and returns the values that it computes. */
  private List<Operand> loop(int depth) {
    PendingBlock before = builder.current();
    List<Operand> starts = new ArrayList<>();
    List<Operand> steps = new ArrayList<>();
    for (int i = dice.between(1, 3); i > 0; i--) {
      // Duplicate recurrences differ only in flags, which an analysis may wrongly share.
      boolean duplicate = !starts.isEmpty() && dice.percent(30);
      starts.add(duplicate ? starts.get(0) : invariant(65));
      steps.add(duplicate ? steps.get(0) : dice.percent(50) ? small() : invariant(75));
    }
    Operand bound = invariant(50);
    PendingBlock header = builder.place("loop", before);
    builder.jump(header);
    builder.moveTo(header);
    List<Register> phis = starts.stream().map(start -> builder.phi(header, type)).toList();
    List<Operand> computed = new ArrayList<>(phis);
    body(computed, depth);
    List<Operand> nexts = new ArrayList<>();
    for (int i = 0; i < phis.size(); i++) {
      Operand step = dice.percent(8) ? dice.pick(computed) : steps.get(i);
      Opcode opcode = dice.percent(85) ? Opcode.ADD : dice.pick(DERIVING.subList(0, 8));
      nexts.add(dice.percent(8) ? dice.pick(computed) : binary(opcode, phis.get(i), step));
    }
    computed.addAll(nexts);
    Operand tested = dice.percent(30) ? derive(dice.pick(computed)) : dice.pick(computed);
    Operand test = builder.compare(dice.pick(List.of(Comparison.values())), tested, bound);
    if (dice.percent(15)) {
      test = binary(dice.percent(50) ? Opcode.AND : Opcode.OR, test, compare(dice.pick(computed)));
    }
    for (int i = 0; i < phis.size(); i++) {
      builder.incoming(header, phis.get(i), before, starts.get(i));
      builder.incoming(header, phis.get(i), builder.current(), nexts.get(i));
    }
    PendingBlock after = builder.place("after", builder.current());
    List<PendingBlock> order = dice.shuffled(List.of(header, after));
    builder.branch(test, order.get(0), order.get(1));
    builder.moveTo(after);
    return computed;
  }

  private void body(List<Operand> computed, int depth) {
    for (int events = dice.between(0, 3); events > 0; events--) {
      int event = dice.between(0, 11);
      if (event < 2) {
        exitIf(compare(dice.pick(computed)), computed);
      } else if (event == 2 && depth == 0) {
        computed.add(dice.pick(loop(1)));
      } else if (event == 3 && values.profile.has(Opcode.CALL)) {
        values.call(dice.pick(computed));
      } else if (event == 4 && values.profile.has(Opcode.ASSUME)) {
        builder.add(Opcode.ASSUME, Type.VOID, compare(dice.pick(computed)));
      } else {
        computed.add(derive(dice.pick(computed)));
      }
    }
  }

  private Constant small() {
    return Constant.of(type, dice.pick(List.of(1, 1, 1, -1, -1, 2, 3, 4, -2)));
  }

  private Operand invariant(int constantChance) {
    if (dice.percent(constantChance)) {
      return Constant.of(type, values.pool.number(type.width()));
    }
    return dice.percent(70) ? values.variable(type) : derive(values.variable(type));
  }

  private Operand compare(Operand value) {
    return builder.compare(dice.pick(List.of(Comparison.values())), value, invariant(70));
  }

  private Operand derive(Operand value) {
    Opcode opcode = dice.pick(DERIVING);
    if (!values.profile.has(opcode)) {
      return value;
    }
    return switch (opcode) {
      case ZEXT, SEXT, TRUNC -> throughAnotherWidth(value);
      case SHL, LSHR, ASHR -> binary(opcode, value, values.pool.amount(type));
      case UDIV, UREM ->
          dice.percent(75)
              ? binary(opcode, value, values.pool.divisor(type))
              : binary(opcode, invariant(70), value);
      default -> binary(opcode, value, invariant(70));
    };
  }

  private Operand throughAnotherWidth(Operand value) {
    Type other = new Type.Int(dice.pick(values.profile.widths()));
    Opcode widen = dice.percent(50) ? Opcode.ZEXT : Opcode.SEXT;
    if (other.equals(type) || !values.profile.has(widen) || !values.profile.has(Opcode.TRUNC)) {
      return value;
    }
    boolean wider = other.width() > type.width();
    Operand there = builder.add(wider ? widen : Opcode.TRUNC, other, value);
    if (dice.percent(60)) {
      Constant number = Constant.of(other, values.pool.number(other.width()));
      there = binary(dice.percent(60) ? Opcode.ADD : Opcode.MUL, there, number);
    }
    return builder.add(wider ? Opcode.TRUNC : widen, type, there);
  }

  private Operand binary(Opcode opcode, Operand left, Operand right) {
    Opcode allowed = values.profile.has(opcode) ? opcode : Opcode.ADD;
    return builder.add(
        Instruction.of(allowed, "", left.type(), left, right).withFlags(values.flags(allowed)));
  }

  private void exitIf(Operand condition, List<Operand> computed) {
    PendingBlock exit = builder.place("exit", builder.current());
    PendingBlock stay = builder.place("stay", builder.current());
    builder.branch(condition, exit, stay);
    builder.moveTo(exit);
    builder.leave(dice.pick(computed));
    builder.moveTo(stay);
  }

  private void leave(List<Operand> computed) {
    Operand result = dice.pick(computed);
    builder.leave(dice.percent(50) ? result : binary(Opcode.ADD, result, dice.pick(computed)));
  }
}
