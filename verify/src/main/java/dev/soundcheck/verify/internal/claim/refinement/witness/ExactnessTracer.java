package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches whether an execution is one of real arithmetic: every operation that could round is
 * exact, on short numbers of moderate size. Two such executions that differ compute different real
 * functions, and no rewrite flag turns the one into the other.
 */
final class ExactnessTracer implements Tracer {
  private final Map<Operand, Constant> values = new HashMap<>();
  private final Set<List<String>> edges = new HashSet<>();
  private boolean exact = true;

  ExactnessTracer(IrFunction function, List<Constant> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      values.put(function.parameters().get(i).register(), arguments.get(i));
    }
  }

  boolean wasExact() {
    return exact;
  }

  boolean took(String from, String to) {
    return edges.contains(List.of(from, to));
  }

  /**
   * Returns whether no float constant of {@code function} can be the rounding of another number.
   */
  static boolean hasOnlyShortConstants(IrFunction function) {
    return function.instructions().stream()
        .flatMap(instruction -> instruction.operands().stream())
        .filter(operand -> operand instanceof Constant && Floats.occurIn(operand.type()))
        .allMatch(operand -> numbers((Constant) operand).isPresent());
  }

  @Override
  public void branched(Block from, Block to) {
    edges.add(List.of(from.label(), to.label()));
  }

  @Override
  public void computed(Instruction instruction, Constant value, String note) {
    if (exact) {
      exact = !RewriteFlags.rounds(instruction) || isExact(MathCalls.lowered(instruction), value);
      values.put(instruction.result(), value);
    }
  }

  private boolean isExact(Instruction instruction, Constant value) {
    List<List<@Nullable BigDecimal>> operands = new ArrayList<>();
    for (Operand operand : instruction.operands()) {
      Constant read = operand instanceof Constant constant ? constant : values.get(operand);
      Optional<List<@Nullable BigDecimal>> lanes =
          Optional.ofNullable(read).flatMap(ExactnessTracer::numbers);
      if (lanes.isEmpty()) {
        return false;
      }
      operands.add(lanes.get());
    }
    Optional<List<@Nullable BigDecimal>> results = numbers(value);
    for (int lane = 0; results.isPresent() && lane < results.get().size(); lane++) {
      BigDecimal result = results.get().get(lane);
      if (result == null) {
        continue;
      }
      List<BigDecimal> read = new ArrayList<>();
      for (List<@Nullable BigDecimal> operand : operands) {
        boolean all = operand.size() != results.get().size();
        (all ? operand : operand.subList(lane, lane + 1))
            .forEach(x -> read.add(Objects.requireNonNullElse(x, BigDecimal.ZERO)));
      }
      // Real arithmetic says nothing of a zero's sign.
      if (result.signum() == 0 || !isExact(instruction, read, result)) {
        return false;
      }
    }
    return results.isPresent();
  }

  private static boolean isExact(
      Instruction instruction, List<BigDecimal> read, BigDecimal result) {
    BigDecimal x = read.get(0);
    BigDecimal y = read.get(Math.min(1, read.size() - 1));
    return switch (instruction.opcode()) {
      case FADD, REDUCE_FADD ->
          same(result, read.stream().reduce(BigDecimal.ZERO, BigDecimal::add));
      case FMUL, REDUCE_FMUL ->
          same(result, read.stream().reduce(BigDecimal.ONE, BigDecimal::multiply));
      case FSUB -> same(result, x.subtract(y));
      case FDIV -> same(x, result.multiply(y));
      case FMA, FMULADD -> same(result, x.multiply(y).add(read.get(2)));
      case FPTRUNC -> same(result, x);
      case SQRT -> !instruction.has(Flag.AFN) && same(x, result.multiply(result));
      case LDEXP -> true;
      default -> false;
    };
  }

  private static boolean same(BigDecimal a, BigDecimal b) {
    return a.compareTo(b) == 0;
  }

  /**
   * Returns the floats of a value, with null for a lane of poison or an integer, or nothing unless
   * they are all short.
   */
  private static Optional<List<@Nullable BigDecimal>> numbers(Constant value) {
    List<@Nullable BigDecimal> numbers = new ArrayList<>();
    for (Type type : Type.laneTypes(value.type())) {
      Lane lane = value.lanes().get(numbers.size());
      if (!(type instanceof Type.Floating format) || lane.equals(Lane.POISON)) {
        numbers.add(null);
      } else if (lane instanceof Lane.Bits bits && isShort(Floats.value(format, bits))) {
        numbers.add(Floats.value(format, bits).exact());
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(numbers);
  }

  /** Short floats lie so close together that a sum of two cannot round to a third. */
  private static boolean isShort(SoftFloat x) {
    if (x.isZero() || !x.isFinite()) {
      return x.isZero();
    }
    int precision = x.format().precision();
    int lowest = x.exponent() + x.significand().getLowestSetBit();
    int highest = x.exponent() + x.significand().abs().bitLength();
    return lowest >= -precision / 4
        && highest <= precision / 2 + 2
        && highest - lowest <= precision / 2 + 2;
  }
}
