package dev.soundcheck.generators;

import dev.soundcheck.generators.FunctionBuilder.PendingBlock;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Makes the loops of {@link Recurrences#nearby}. */
final class NearbyRecurrences {
  private final ExpressionGenerator values;
  private final Dice dice;
  private final FunctionBuilder builder;
  private final Type type;
  private final List<Operand> recurrences = new ArrayList<>();

  NearbyRecurrences(Random random, Profile profile) {
    values = new ExpressionGenerator(random, profile.withoutMemory());
    dice = values.dice;
    builder = values.builder;
    type = values.pool.scalar();
  }

  static BigInteger start(Dice dice, int width) {
    return Values.bits(width).next(dice.random());
  }

  static BigInteger step(Dice dice, int width) {
    return dice.percent(85)
        ? BigInteger.valueOf(dice.pick(List.of(1, 1, 1, 2, 2, 3, 4, 4, 8, -1, -1, -2, -4)))
        : start(dice, width);
  }

  IrFunction generate() {
    int width = type.width();
    BigInteger start = start(dice, width);
    Operand step = dice.percent(90) ? Constant.of(type, step(dice, width)) : values.variable(type);
    Operand bound =
        dice.percent(70) ? Constant.of(type, start(dice, width)) : values.variable(type);
    PendingBlock before = builder.current();
    PendingBlock header = builder.place("loop", before);
    builder.jump(header);
    builder.moveTo(header);
    List<Register> phis = new ArrayList<>();
    for (int i = dice.between(1, 2); i > 0; i--) {
      Register phi = builder.phi(header, type);
      builder.incoming(
          header, phi, before, Constant.of(type, phis.isEmpty() ? start : near(start)));
      phis.add(phi);
    }
    recurrences.addAll(phis);
    body(bound);
    List<Operand> nexts = new ArrayList<>();
    for (Register phi : phis) {
      nexts.add(add(phi, step, 60));
    }
    recurrences.addAll(nexts);
    body(bound);
    Operand continueCondition = continueCondition(bound);
    for (int i = 0; i < phis.size(); i++) {
      builder.incoming(header, phis.get(i), builder.current(), nexts.get(i));
    }
    PendingBlock after = builder.place("after", builder.current());
    builder.branch(continueCondition, header, after);
    builder.moveTo(after);
    builder.leave(dice.pick(recurrences));
    return builder.finish(type);
  }

  private void body(Operand bound) {
    for (int events = dice.between(0, 2); events > 0; events--) {
      switch (dice.between(0, 9)) {
        case 0 -> sideExit(bound);
        case 1 -> sometimes(bound);
        case 2, 3 -> extend();
        default -> recurrences.add(neighbour());
      }
    }
  }

  private Operand neighbour() {
    return add(dice.pick(recurrences), Constant.of(type, near(BigInteger.ZERO)), 25);
  }

  private BigInteger near(BigInteger value) {
    return value.add(BigInteger.valueOf(dice.pick(List.of(-3, -2, -2, -1, -1, 0, 1, 1, 2, 2, 3))));
  }

  private Operand add(Operand value, Operand amount, int flagChance) {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    for (Flag flag : values.profile.flags(Opcode.ADD)) {
      if (dice.percent(flagChance) && dice.percent(60)) {
        flags.add(flag);
      }
    }
    return builder.add(Instruction.of(Opcode.ADD, "", type, value, amount).withFlags(flags));
  }

  private void extend() {
    Opcode opcode = dice.percent(50) ? Opcode.ZEXT : Opcode.SEXT;
    if (values.profile.has(opcode)) {
      builder.add(opcode, new Type.Int(type.width() + dice.between(1, 2)), dice.pick(recurrences));
    }
  }

  private void sideExit(Operand bound) {
    PendingBlock exit = builder.place("exit", builder.current());
    PendingBlock stay = builder.place("stay", builder.current());
    builder.branch(continueCondition(bound), stay, exit);
    builder.moveTo(exit);
    builder.leave(dice.pick(recurrences));
    builder.moveTo(stay);
  }

  /** Adds a neighbour that only some iterations compute. */
  private void sometimes(Operand bound) {
    PendingBlock side = builder.place("side", builder.current());
    PendingBlock join = builder.place("join", builder.current());
    builder.branch(continueCondition(bound), side, join);
    builder.moveTo(side);
    neighbour();
    builder.jump(join);
    builder.moveTo(join);
  }

  private Operand continueCondition(Operand bound) {
    if (values.profile.has(Opcode.CALL) && dice.percent(55)) {
      return builder.add(Callee.GET.call(Type.I1));
    }
    return builder.compare(dice.pick(List.of(Comparison.values())), dice.pick(recurrences), bound);
  }
}
