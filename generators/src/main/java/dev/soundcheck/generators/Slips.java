package dev.soundcheck.generators;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.softfloat.internal.FloatClass;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Mutates a function with the small mistakes that a compiler's author makes, to test a checker or
 * to seed a fuzzer.
 */
public final class Slips {
  private final IrFunction function;
  private final Profile profile;
  private final Dice dice;

  private Slips(IrFunction function, Profile profile, Random random) {
    this.function = function;
    this.profile = profile;
    this.dice = new Dice(random);
  }

  /**
   * Returns valid functions with the same signature that differ from the modelled {@code function}
   * in one instruction: by a flag, the predicate, the opcode, a constant, an operand, or the order
   * of operands or successors. The slip need not change the meaning. A function that leaves no room
   * for one, such as {@code ret void}, comes back as it is.
   *
   * @throws IllegalArgumentException if the function is not valid, or is not modelled
   */
  public static Generator<IrFunction> in(IrFunction function) {
    return in(function, Floats.occurIn(function) ? Profile.floats() : Profile.everything());
  }

  /** As {@link #in(IrFunction)}, bringing in only the opcodes and flags of {@code profile}. */
  public static Generator<IrFunction> in(IrFunction function, Profile profile) {
    Validator.requireValid(function);
    Optional<Unmodelled> gap = function.unmodelledForClaims();
    if (gap.isPresent() && function.unmodelled().isPresent()) {
      throw new IllegalArgumentException("no slip can be made where " + gap.get());
    }
    return random -> new Slips(function, profile, random).slip();
  }

  private IrFunction slip() {
    for (int attempt = 0; attempt < 200; attempt++) {
      Optional<IrFunction> onMemory =
          Pointers.occurIn(function) && dice.percent(80)
              ? MemorySlips.attempt(function, dice)
              : Optional.empty();
      if (onMemory.isPresent()) {
        return onMemory.get();
      }
      int at = dice.between(0, function.blocks().size() - 1);
      Block block = function.blocks().get(at);
      int position = dice.between(0, block.instructions().size() - 1);
      Instruction old = block.instructions().get(position);
      Instruction changed =
          old.operands().isEmpty() || isMemoryIntrinsic(old) ? old : change(old, block, position);
      if (!changed.equals(old)) {
        List<Block> blocks = new ArrayList<>(function.blocks());
        blocks.set(at, new Block(block.label(), replaced(block.instructions(), position, changed)));
        if (!Pointers.occurIn(function) || Validator.isValid(function.withBlocks(blocks))) {
          return function.withBlocks(blocks);
        }
      }
    }
    return function;
  }

  /** LLVM's verifier wants some operands of these to be constants or allocas. */
  private static boolean isMemoryIntrinsic(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
        && MemoryIntrinsic.named(instruction.call().callee().name()).isPresent();
  }

  private Instruction change(Instruction old, Block block, int position) {
    return switch (dice.between(0, 6)) {
      case 0, 1 -> flag(old);
      case 2 -> operation(old);
      case 3 -> order(old);
      case 4, 5 -> constant(old);
      default -> operand(old, block, position);
    };
  }

  private Instruction flag(Instruction old) {
    List<Flag> legal =
        old.acceptsFastMath() ? profile.fastMathFlags() : profile.flags(old.opcode());
    if (legal.isEmpty()) {
      return old;
    }
    Set<Flag> flags = new HashSet<>(old.flags());
    Flag flag = dice.pick(legal);
    if (!flags.remove(flag)) {
      flags.add(flag);
    }
    return old.withFlags(flags);
  }

  private Instruction operation(Instruction old) {
    if (old.opcode() == Opcode.ICMP) {
      return old.withDetail(dice.pick(List.of(Comparison.values())));
    }
    if (old.opcode() == Opcode.IS_FPCLASS) {
      Constant mask = (Constant) old.operand(1);
      BigInteger classes = ((Lane.Bits) mask.lanes().get(0)).unsigned();
      int flipped = dice.pick(List.of(FloatClass.values())).mask();
      return with(old, 1, Constant.of(mask.type(), classes.intValue() ^ flipped));
    }
    if (old.opcode() == Opcode.FCMP) {
      return old.withDetail(dice.pick(List.of(FloatComparison.values())));
    }
    if (old.opcode() == Opcode.SHUFFLE) {
      int index = dice.between(-1, 2 * old.operand(0).type().laneWidths().size() - 1);
      int lane = dice.between(0, old.indices().size() - 1);
      return old.withDetail(new Detail.Indices(replaced(old.indices(), lane, index)));
    }
    // bswap, expect, frexp and the casts between formats are left out, because not every type suits
    // them.
    List<Opcode> siblings =
        profile.opcodes().stream()
            .filter(other -> other.shape() == old.opcode().shape())
            .filter(other -> other != Opcode.BSWAP && other != Opcode.EXPECT)
            .filter(other -> other.shape() != Shape.FLOAT_CAST && other != Opcode.FREXP)
            .filter(
                other ->
                    other.isIntrinsic() == old.opcode().isIntrinsic()
                        || (other.shape() == Shape.FLOAT_UNARY
                            && old.metadata().equals(Metadata.NONE)))
            .toList();
    if (siblings.isEmpty() || old.detail() instanceof Detail.Call) {
      return old;
    }
    Opcode opcode = dice.pick(siblings);
    Set<Flag> flags = new HashSet<>(old.flags());
    flags.removeIf(flag -> !flag.isFastMath() && !opcode.legalFlags().contains(flag));
    return new Instruction(
        opcode,
        old.name(),
        old.type(),
        old.operands(),
        flags,
        old.detail(),
        old.metadata(),
        old.line());
  }

  private Instruction order(Instruction old) {
    if (old.opcode() == Opcode.BR) {
      return old.withDetail(new Detail.Labels(List.of(old.labels().get(1), old.labels().get(0))));
    }
    int first = old.opcode() == Opcode.SELECT ? 1 : 0;
    if (old.operands().size() < 2
        || old.opcode().isCommutative()
        || old.opcode() == Opcode.SWITCH
        || old.opcode() == Opcode.PHI
        || !old.operand(first).type().equals(old.operand(first + 1).type())) {
      return old;
    }
    List<Operand> operands = new ArrayList<>(old.operands());
    Collections.swap(operands, first, first + 1);
    return old.withOperands(operands);
  }

  /**
   * A switch's cases must stay distinct constants, a mask of classes a small constant, and the
   * index of a field a constant in range.
   */
  private int operandIndex(Instruction old) {
    if (old.opcode() == Opcode.GEP) {
      return dice.between(0, Math.min(1, old.operands().size() - 1));
    }
    return old.opcode() == Opcode.SWITCH || old.opcode() == Opcode.IS_FPCLASS
        ? 0
        : dice.between(0, old.operands().size() - 1);
  }

  private Instruction constant(Instruction old) {
    int index = operandIndex(old);
    if (!(old.operand(index) instanceof Constant constant)
        || constant.lanes().isEmpty()
        || constant.type().mayHoldPointer()) {
      return old;
    }
    int lane = dice.between(0, constant.lanes().size() - 1);
    Type type = Type.laneTypes(constant.type()).get(lane);
    int width = FloatPool.bits(type);
    BigInteger number =
        constant.lanes().get(lane) instanceof Lane.Bits bits && dice.percent(60)
            ? neighbour(bits.unsigned(), type)
            : Values.lane(type).next(dice.random()).unsigned();
    Lane changed = Lane.of(width, number);
    return with(
        old, index, new Constant(constant.type(), replaced(constant.lanes(), lane, changed)));
  }

  /** Returns the next value up or down or, as often for a float, the value of the other sign. */
  private BigInteger neighbour(BigInteger bits, Type type) {
    return type instanceof Type.Floating && dice.percent(50)
        ? bits.flipBit(FloatPool.bits(type) - 1)
        : bits.add(BigInteger.valueOf(dice.percent(50) ? 1 : -1));
  }

  private Instruction operand(Instruction old, Block block, int position) {
    int index = operandIndex(old);
    Type type = old.operand(index).type();
    List<Operand> scope = new ArrayList<>();
    function.parameters().forEach(parameter -> scope.add(parameter.register()));
    if (old.opcode() != Opcode.PHI) {
      block.instructions().subList(0, position).forEach(earlier -> scope.add(earlier.result()));
    }
    scope.removeIf(other -> !other.type().equals(type));
    return scope.isEmpty() ? old : with(old, index, dice.pick(scope));
  }

  /** A phi that names a predecessor twice must give it the same value both times. */
  private static Instruction with(Instruction old, int index, Operand value) {
    List<Operand> operands = replaced(old.operands(), index, value);
    for (int i = 0; old.opcode() == Opcode.PHI && i < operands.size(); i++) {
      if (old.labels().get(i).equals(old.labels().get(index))) {
        operands.set(i, value);
      }
    }
    return old.withOperands(operands);
  }

  private static <T> List<T> replaced(List<T> list, int index, T value) {
    List<T> copy = new ArrayList<>(list);
    copy.set(index, value);
    return copy;
  }
}
