package dev.soundcheck.generators;

import dev.soundcheck.generators.FunctionBuilder.Place;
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
  private final Expressions values;
  private final Dice dice;
  private final FunctionBuilder draft;
  private final Type type;
  private final List<Operand> followers = new ArrayList<>();

  NearbyRecurrences(Random random, Profile profile) {
    values = new Expressions(random, profile);
    dice = values.dice;
    draft = values.draft;
    type = values.palette.scalar();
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
    Place before = draft.current();
    Place header = draft.place("loop", before);
    draft.jump(header);
    draft.moveTo(header);
    List<Register> phis = new ArrayList<>();
    for (int i = dice.between(1, 2); i > 0; i--) {
      Register phi = draft.phi(header, type);
      draft.incoming(header, phi, before, Constant.of(type, phis.isEmpty() ? start : near(start)));
      phis.add(phi);
    }
    followers.addAll(phis);
    body(bound);
    List<Operand> nexts = new ArrayList<>();
    for (Register phi : phis) {
      nexts.add(add(phi, step, 60));
    }
    followers.addAll(nexts);
    body(bound);
    Operand again = again(bound);
    for (int i = 0; i < phis.size(); i++) {
      draft.incoming(header, phis.get(i), draft.current(), nexts.get(i));
    }
    Place after = draft.place("after", draft.current());
    draft.branch(again, header, after);
    draft.moveTo(after);
    draft.leave(dice.pick(followers));
    return draft.finish(type);
  }

  private void body(Operand bound) {
    for (int events = dice.between(0, 2); events > 0; events--) {
      switch (dice.between(0, 9)) {
        case 0 -> sideExit(bound);
        case 1 -> sometimes(bound);
        case 2, 3 -> extend();
        default -> followers.add(neighbour());
      }
    }
  }

  private Operand neighbour() {
    return add(dice.pick(followers), Constant.of(type, near(BigInteger.ZERO)), 25);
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
    return draft.add(Instruction.of(Opcode.ADD, "", type, value, amount).withFlags(flags));
  }

  private void extend() {
    Opcode opcode = dice.percent(50) ? Opcode.ZEXT : Opcode.SEXT;
    if (values.profile.has(opcode)) {
      draft.add(opcode, new Type.Int(type.width() + dice.between(1, 2)), dice.pick(followers));
    }
  }

  private void sideExit(Operand bound) {
    Place exit = draft.place("exit", draft.current());
    Place stay = draft.place("stay", draft.current());
    draft.branch(again(bound), stay, exit);
    draft.moveTo(exit);
    draft.leave(dice.pick(followers));
    draft.moveTo(stay);
  }

  /** Adds a neighbour that only some iterations compute. */
  private void sometimes(Operand bound) {
    Place side = draft.place("side", draft.current());
    Place join = draft.place("join", draft.current());
    draft.branch(again(bound), side, join);
    draft.moveTo(side);
    neighbour();
    draft.jump(join);
    draft.moveTo(join);
  }

  private Operand again(Operand bound) {
    if (values.profile.has(Opcode.CALL) && dice.percent(55)) {
      return draft.add(Callee.GET.call(Type.I1));
    }
    return draft.compare(dice.pick(List.of(Comparison.values())), dice.pick(followers), bound);
  }
}
