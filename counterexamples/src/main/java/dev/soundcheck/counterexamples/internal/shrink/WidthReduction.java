package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.edit.Retyping;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Narrows integer types, and maps each constant to its analogue at the new width.
 *
 * <p>A constant is written in signed-digit form, as a short sum of signed powers of two, so that a
 * mask has two terms. Each exponent and each shift amount is a bit position, which moves with the
 * width.
 *
 * @param widths the new width for each old one that changes
 * @param scaled whether positions shrink in proportion, which suits code on bytes and halves, or
 *     keep their distance from the nearer end, which suits small numbers and the extremes
 */
public record WidthReduction(SortedMap<Integer, Integer> widths, boolean scaled)
    implements Retyping {
  private static final int[] TARGETS = {1, 2, 3, 4, 5, 6, 8, 16, 32, 64};

  /**
   * Returns the narrowings to try on {@code functions}, the boldest first, down to {@code least}
   * bits.
   */
  public static List<WidthReduction> of(int least, IrFunction... functions) {
    TreeSet<Integer> present = new TreeSet<>();
    laneTypes(functions).filter(Type.Int.class::isInstance).forEach(t -> present.add(t.width()));
    present.remove(1);
    Set<SortedMap<Integer, Integer>> plans = new LinkedHashSet<>();
    for (int target : TARGETS) {
      if (target >= least && !present.isEmpty() && target < present.first()) {
        SortedMap<Integer, Integer> plan = new TreeMap<>();
        present.forEach(width -> plan.put(width, (int) ((long) width * target / present.first())));
        plans.add(plan);
      }
    }
    for (int width : present) {
      int below = Objects.requireNonNullElse(present.lower(width), 0);
      for (int target :
          IntStream.concat(IntStream.of(TARGETS), IntStream.of(below + 1)).sorted().toArray()) {
        if (target >= least && target < width) {
          plans.add(new TreeMap<>(Map.of(width, target)));
        }
      }
    }
    return plans.stream()
        .flatMap(plan -> Stream.of(new WidthReduction(plan, false), new WidthReduction(plan, true)))
        .toList();
  }

  /** Returns the type of each lane of the parameters, the results and the operands. */
  static Stream<Type> laneTypes(IrFunction... functions) {
    Set<Type> types = new LinkedHashSet<>();
    for (IrFunction function : functions) {
      function.parameters().forEach(parameter -> types.add(parameter.type()));
      for (Instruction instruction : function.instructions()) {
        types.add(instruction.type());
        instruction.operands().forEach(operand -> types.add(operand.type()));
      }
    }
    return types.stream().flatMap(type -> Type.laneTypes(type).stream());
  }

  @Override
  public Type leaf(Type type) {
    return Type.like(type, widths.getOrDefault(type.width(), type.width()));
  }

  @Override
  public List<Lane> lanes(Constant value) {
    return move(value, false);
  }

  @Override
  public Instruction adjust(Instruction old, Instruction changed) {
    int index = shiftAmount(old);
    return index >= 0 && old.operand(index) instanceof Constant value
        ? Edits.withOperand(changed, index, new Constant(leaf(value.type()), move(value, true)))
        : changed;
  }

  /** Returns whether widening again would restore every constant of {@code function}. */
  public boolean isFaithful(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      for (int i = 0; i < instruction.operands().size(); i++) {
        if (instruction.operand(i) instanceof Constant value
            && Type.isIntOrIntVector(value.type())) {
          int from = value.type().width();
          int to = widths.getOrDefault(from, from);
          boolean shiftAmount = i == shiftAmount(instruction);
          for (Lane lane : value.lanes()) {
            if (!move(move(lane, from, to, shiftAmount), to, from, shiftAmount).equals(lane)) {
              return false;
            }
          }
        }
      }
    }
    return true;
  }

  /** Returns the operand that counts bits, or -1. */
  private static int shiftAmount(Instruction instruction) {
    return switch (instruction.opcode()) {
      case SHL, LSHR, ASHR, USHL_SAT, SSHL_SAT -> 1;
      case FSHL, FSHR -> 2;
      default -> -1;
    };
  }

  private List<Lane> move(Constant value, boolean shiftAmount) {
    int from = value.type().width();
    int to = widths.getOrDefault(from, from);
    return value.lanes().stream().map(lane -> move(lane, from, to, shiftAmount)).toList();
  }

  private Lane move(Lane lane, int from, int to, boolean shiftAmount) {
    if (lane instanceof Lane.Undef undef) {
      return new Lane.Undef(
          undef.among().stream()
              .map(b -> (Lane.Bits) move(b, from, to, shiftAmount))
              .distinct()
              .toList());
    }
    if (from == to || !(lane instanceof Lane.Bits bits)) {
      return lane;
    }
    BigInteger value = bits.signed(from);
    boolean position = value.signum() >= 0 && value.compareTo(BigInteger.valueOf(from)) <= 0;
    // The width and the last position also occur outside shifts, as in 32 - n and n & 31.
    if (position && (shiftAmount || (scaled && from > to && value.intValue() >= from - 1))) {
      return Lane.of(to, BigInteger.valueOf(position(value.intValue(), from, to)));
    }
    BigInteger sum = BigInteger.ZERO;
    for (int bit = 0; value.signum() != 0; bit++, value = value.shiftRight(1)) {
      if (value.testBit(0)) {
        // A run of ones is a difference of two powers, except in the small number 3.
        boolean run = value.testBit(1) && (value.testBit(2) || scaled);
        BigInteger digit = run ? BigInteger.ONE.negate() : BigInteger.ONE;
        sum = sum.add(digit.shiftLeft(position(bit, from, to)));
        value = value.subtract(digit);
      }
    }
    return Lane.of(to, sum);
  }

  private int position(int bit, int from, int to) {
    if (!scaled) {
      return bit < from - Math.max(1, Math.min(from, to) / 4) && (bit < to - 1 || 2 * bit <= from)
          ? bit
          : Math.max(0, bit - from + to);
    }
    boolean last = bit > 0 && (bit + 1L) * to % from == 0 && (long) bit * to % from != 0;
    return (int) (last ? (bit + 1L) * to / from - 1 : ((long) bit * to + from - 1) / from);
  }
}
