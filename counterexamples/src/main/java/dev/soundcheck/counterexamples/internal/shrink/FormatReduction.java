package dev.soundcheck.counterexamples.internal.shrink;

import static java.math.BigInteger.ONE;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DenormalMode;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rewrite.internal.edit.Retyping;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Narrows floats, and maps each constant to its analogue in the new format: the nearest value of
 * the same class, except that the limits of a format stay its limits.
 *
 * @param formats the new format for each old format that changes
 * @param integers the narrowing of integers that keeps bitcasts valid
 */
public record FormatReduction(Map<Type.Floating, Type.Floating> formats, WidthReduction integers)
    implements Retyping {
  private static final List<Type.Floating> TARGETS =
      List.of(Type.Floating.HALF, Type.Floating.FLOAT, Type.Floating.DOUBLE);

  /** Returns the narrowings to try on {@code functions}, the boldest first. */
  public static List<FormatReduction> of(IrFunction... functions) {
    Set<Type> lanes = WidthReduction.laneTypes(functions).collect(Collectors.toSet());
    List<Type.Floating> present = Type.Floating.ALL.stream().filter(lanes::contains).toList();
    // A mode that holds for float alone would come to govern other operations.
    if (present.isEmpty() || Stream.of(functions).anyMatch(FormatReduction::hasModeForFloat)) {
      return List.of();
    }
    Set<Map<Type.Floating, Type.Floating>> plans = new LinkedHashSet<>();
    if (present.size() <= TARGETS.size()) {
      Map<Type.Floating, Type.Floating> all = new HashMap<>();
      present.forEach(format -> all.put(format, TARGETS.get(all.size())));
      all.entrySet().removeIf(move -> width(move.getValue()) >= width(move.getKey()));
      plans.add(all);
    }
    for (Type.Floating format : present) {
      TARGETS.stream()
          .filter(target -> width(target) < width(format) && !present.contains(target))
          .forEach(target -> plans.add(Map.of(format, target)));
    }
    plans.remove(Map.of());
    Set<FormatReduction> reductions = new LinkedHashSet<>();
    for (Map<Type.Floating, Type.Floating> plan : plans) {
      SortedMap<Integer, Integer> widths = new TreeMap<>();
      plan.forEach((from, to) -> widths.put(width(from), width(to)));
      widths.keySet().removeIf(width -> !lanes.contains(new Type.Int(width)));
      reductions.add(new FormatReduction(plan, new WidthReduction(widths, false)));
      reductions.add(new FormatReduction(plan, new WidthReduction(new TreeMap<>(), false)));
    }
    return List.copyOf(reductions);
  }

  @Override
  public Type leaf(Type type) {
    return integers.leaf(type);
  }

  @Override
  public List<Lane> lanes(Constant value) {
    return integers.lanes(value);
  }

  @Override
  public Instruction adjust(Instruction old, Instruction changed) {
    return integers.adjust(old, changed);
  }

  @Override
  public Type floatLeaf(Type type) {
    return Type.like(type, narrowed(Floats.format(type)));
  }

  @Override
  public List<Lane> floatLanes(Constant value) {
    Type.Floating from = Floats.format(value.type());
    return value.lanes().stream().map(lane -> move(lane, from, narrowed(from))).toList();
  }

  /**
   * Returns whether widening again would restore every constant of {@code function}, and no
   * conversion from an integer begins to round.
   */
  public boolean isFaithful(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      if (instruction.opcode().shape() == Shape.INT_TO_FLOAT) {
        Type from = instruction.operand(0).type();
        if (isExact(from, instruction.type()) && !isExact(type(from), type(instruction.type()))) {
          return false;
        }
      }
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Constant value
            && Type.scalarOf(value.type()) instanceof Type.Floating from
            && !floatLanes(value).stream()
                .map(lane -> move(lane, narrowed(from), from))
                .toList()
                .equals(value.lanes())) {
          return false;
        }
      }
    }
    return integers.isFaithful(function);
  }

  private static boolean isExact(Type integer, Type floating) {
    return integer.width() <= Floats.format(floating).precision();
  }

  private Type.Floating narrowed(Type.Floating format) {
    return formats.getOrDefault(format, format);
  }

  private static Lane move(Lane lane, Type.Floating from, Type.Floating to) {
    UnaryOperator<Lane.Bits> move =
        bits -> new Lane.Bits(analogue(Floats.value(from, bits), Floats.encoding(to)).bits());
    if (lane instanceof Lane.Undef undef) {
      return new Lane.Undef(undef.among().stream().map(move).distinct().toList());
    }
    return lane instanceof Lane.Bits bits ? move.apply(bits) : lane;
  }

  private static SoftFloat analogue(SoftFloat x, SoftFloat.Encoding to) {
    if (x.isNaN()) {
      SoftFloat moved = x.payloadIn(to);
      return moved.isNaN() ? moved : to.of(moved.bits().setBit(0));
    }
    if (x.isZero() || x.isInfinite()) {
      return x.convert(to);
    }
    List<BigInteger> limits = limits(to);
    int limit = limits(x.format()).indexOf(x.withSign(false).bits());
    int least = x.isSubnormal() ? 0 : 2;
    BigInteger nearest =
        x.withSign(false).convert(to).bits().max(limits.get(least)).min(limits.get(least + 1));
    return to.of(limit >= 0 ? limits.get(limit) : nearest).withSign(x.isNegative());
  }

  /** Returns the bits of the least and the greatest subnormal, and then the same of the normals. */
  private static List<BigInteger> limits(SoftFloat.Encoding format) {
    BigInteger normal = ONE.shiftLeft(format.fractionBits());
    return List.of(ONE, normal.subtract(ONE), normal, format.infinity(false).bits().subtract(ONE));
  }

  private static boolean hasModeForFloat(IrFunction function) {
    return function.declaration().attributes().carried().containsKey(DenormalMode.FLOAT_ATTRIBUTE);
  }

  private static int width(Type.Floating format) {
    return format.laneWidths().get(0);
  }
}
