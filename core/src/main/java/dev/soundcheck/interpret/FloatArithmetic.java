package dev.soundcheck.interpret;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DenormalMode;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.softfloat.internal.FloatLiterals;
import dev.soundcheck.softfloat.internal.MathFunction;
import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One lane of a floating-point operation on operands that are not poison. Where the LangRef allows
 * several results, it asks for a choice; the answer 0 gives what IEEE 754 recommends.
 */
final class FloatArithmetic {
  private final Instruction instruction;
  private final IrFunction function;
  private final UnaryOperator<BigInteger> choices;
  private final Consumer<String> notes;

  FloatArithmetic(
      Instruction instruction,
      IrFunction function,
      UnaryOperator<BigInteger> choices,
      Consumer<String> notes) {
    this.instruction = MathCalls.lowered(instruction);
    this.function = function;
    this.choices = choices;
    this.notes = notes;
  }

  /** Applies {@code opcode}, which is the instruction's, or the one that its reduction repeats. */
  Lane apply(Opcode opcode, List<Lane.Bits> lanes) {
    if (opcode == Opcode.UITOFP || opcode == Opcode.SITOFP) {
      return fromInteger(lanes.get(0), opcode == Opcode.SITOFP);
    }
    Type.Floating from = Floats.format(instruction.operand(0).type());
    boolean integerLast = opcode.shape() == Shape.FLOAT_SCALE || opcode == Opcode.IS_FPCLASS;
    List<SoftFloat> given =
        lanes.subList(0, integerLast ? 1 : lanes.size()).stream()
            .map(x -> Floats.value(from, x))
            .toList();
    if (given.stream().anyMatch(this::breaksFlags)) {
      return Lane.POISON;
    }
    SoftFloat raw = given.get(0);
    DenormalMode.Kind input = DenormalMode.of(function, from).input();
    SoftFloat x = flush(raw, input);
    SoftFloat y = flush(given.get(Math.min(1, given.size() - 1)), input);
    SoftFloat z = flush(given.get(given.size() - 1), input);
    return switch (opcode) {
      case FNEG -> pass(raw.negate());
      case FABS -> pass(raw.withSign(false));
      case COPYSIGN -> pass(raw.withSign(anyZero(given.get(1)).isNegative()));
      case IS_FPCLASS -> bit(raw.floatClass().isIn(lanes.get(1).unsigned().intValue()));
      case FCMP -> bit(holds((FloatComparison) instruction.detail(), x, y));
      case FPTOUI, FPTOSI -> truncate(x, opcode == Opcode.FPTOSI);
      case FPTOUI_SAT, FPTOSI_SAT -> saturate(x, opcode == Opcode.FPTOSI_SAT);
      case LRINT, LLRINT -> nearestInteger(x, RoundingMode.HALF_EVEN);
      case LROUND, LLROUND -> nearestInteger(x, RoundingMode.HALF_UP);
      case FADD -> result(x.add(y), given);
      case FSUB -> result(x.add(y.negate()), given);
      case FMUL -> result(x.multiply(y), given);
      case FDIV -> result(x.divide(anyZero(y)), given);
      case FREM -> result(x.remainder(y), given);
      case SQRT -> result(x.sqrt(), given);
      case FMA -> result(x.fusedMultiplyAdd(y, z), given);
      case FMULADD ->
          result(
              choose() ? flush(flushOutput(x.multiply(y)), input).add(z) : x.fusedMultiplyAdd(y, z),
              given);
      case MINIMUM, MAXIMUM ->
          result(
              x.isNaN() || y.isNaN() ? x.format().nan() : extreme(x, y, opcode == Opcode.MAXIMUM),
              given);
      case MINIMUMNUM, MAXIMUMNUM -> result(extreme(x, y, opcode == Opcode.MAXIMUMNUM), given);
      case MINNUM, MAXNUM -> {
        // A signaling NaN gives a NaN, unless it is taken for a quiet one.
        boolean signals =
            x.isNaN() != y.isNaN() && (x.isSignaling() || y.isSignaling()) && !choose();
        if (signals) {
          notes.accept(Floats.SIGNAL_NOTE);
        }
        yield result(signals ? x.format().nan() : extreme(x, y, opcode == Opcode.MAXNUM), given);
      }
      case FLOOR -> result(x.roundToIntegral(RoundingMode.FLOOR), given);
      case CEIL -> result(x.roundToIntegral(RoundingMode.CEILING), given);
      case FTRUNC -> result(x.roundToIntegral(RoundingMode.DOWN), given);
      case ROUND -> result(x.roundToIntegral(RoundingMode.HALF_UP), given);
      case RINT, NEARBYINT, ROUNDEVEN -> result(x.roundToIntegral(RoundingMode.HALF_EVEN), given);
      case FPEXT, FPTRUNC -> result(x.convert(Floats.encoding(resultFormat())), given);
      case CANONICALIZE -> result(flush(x, DenormalMode.of(function, from).output()), given);
      case LDEXP ->
          result(x.scale(lanes.get(1).signed(instruction.operand(1).type().width())), given);
      case FREXP -> result(x.scale(binade(x).negate()), given);
      case MODF -> {
        SoftFloat fraction =
            x.isInfinite()
                ? x.format().zero(false)
                : x.remainder(x.format().nearest(BigInteger.ONE));
        yield result(fraction.withSign(x.isNegative()), given);
      }
      case POWI -> {
        BigInteger n = lanes.get(1).signed(instruction.operand(1).type().width());
        yield result(MathFunction.powi(anyZero(x), n), given);
      }
      default -> library(MathCalls.function(opcode, instruction), x, y, given);
    };
  }

  private Lane library(MathFunction math, SoftFloat x, SoftFloat y, List<SoftFloat> given) {
    if (instruction.type() instanceof Type.Int) {
      // This is ilogb, with the values that the GNU C library gives it on x86.
      BigInteger least = BigInteger.ONE.shiftLeft(width() - 1);
      return Lane.of(
          width(),
          x.isInfinite()
              ? least.subtract(BigInteger.ONE)
              : x.isNaN() || x.isZero() ? least : binade(x).subtract(BigInteger.ONE));
    }
    return result(math.isBinary() ? math.apply(anyZero(x), anyZero(y)) : math.apply(x, x), given);
  }

  /** Returns the second result of {@code frexp}, which is arbitrary for infinity and NaN. */
  Lane exponent(Lane.Bits lane, int width) {
    SoftFloat x = Floats.value(resultFormat(), lane);
    return x.isFinite()
        ? Lane.of(width, binade(flush(x, DenormalMode.of(function, resultFormat()).input())))
        : arbitrary(width);
  }

  /** Applies the flags to a value that the instruction only passes on. */
  Lane pass(SoftFloat value) {
    return breaksFlags(value) ? Lane.POISON : new Lane.Bits(anyZero(value).bits());
  }

  boolean breaksFlags(SoftFloat value) {
    Flag flag = value.isNaN() ? Flag.NNAN : Flag.NINF;
    boolean broken = !value.isFinite() && instruction.has(flag);
    if (broken) {
      notes.accept(FloatLiterals.decimal(value) + " breaks " + flag.keyword());
    }
    return broken;
  }

  private Lane result(SoftFloat value, List<SoftFloat> operands) {
    if (breaksFlags(value)) {
      return Lane.POISON;
    }
    return value.isNaN()
        ? new Lane.Bits(anyNaN(value.format(), operands).bits())
        : pass(flushOutput(value));
  }

  /** Picks no payload or an operand's, which may stay signaling, and then a sign. */
  private SoftFloat anyNaN(SoftFloat.Encoding format, List<SoftFloat> operands) {
    for (SoftFloat operand : operands) {
      if (operand.isNaN() && choose()) {
        SoftFloat same = operand.payloadIn(format);
        boolean unchanged =
            same.isSignaling() && instruction.opcode() != Opcode.CANONICALIZE && choose();
        return (unchanged ? same : same.quieted()).withSign(choose());
      }
    }
    return format.nan().withSign(choose());
  }

  private SoftFloat anyZero(SoftFloat value) {
    return instruction.has(Flag.NSZ) && value.isZero() && choose() ? value.negate() : value;
  }

  private SoftFloat flushOutput(SoftFloat value) {
    DenormalMode.Kind output = DenormalMode.of(function, resultFormat()).output();
    return output.flushes() && value.isSubnormal() && choose() ? flush(value, output) : value;
  }

  private static SoftFloat flush(SoftFloat x, DenormalMode.Kind mode) {
    return mode.flushes() && x.isSubnormal()
        ? x.format().zero(x.isNegative() && mode == DenormalMode.Kind.PRESERVE_SIGN)
        : x;
  }

  /** Prefers a number to a NaN, and takes -0 to be less than +0. */
  private static SoftFloat extreme(SoftFloat x, SoftFloat y, boolean greater) {
    if (x.isNaN() || y.isNaN()) {
      return x.isNaN() ? y : x;
    }
    int order =
        x.compareWith(y) != 0 ? x.compareWith(y) : Boolean.compare(y.isNegative(), x.isNegative());
    return (order > 0) == greater ? x : y;
  }

  private static boolean holds(FloatComparison predicate, SoftFloat x, SoftFloat y) {
    return (x.isNaN() || y.isNaN())
        ? predicate.holdsIfUnordered()
        : predicate.holdsIfOrdered(x.compareWith(y));
  }

  /** Returns the k for which {@code x / 2^k} lies in [0.5, 1), or 0 for zero. */
  private static BigInteger binade(SoftFloat x) {
    return BigInteger.valueOf(x.isZero() ? 0 : x.significand().bitLength() + x.exponent());
  }

  private Lane fromInteger(Lane.Bits lane, boolean signed) {
    BigInteger asSigned = lane.signed(instruction.operand(0).type().width());
    if (instruction.has(Flag.NNEG) && asSigned.signum() < 0) {
      notes.accept(asSigned + " is negative");
      return Lane.POISON;
    }
    return new Lane.Bits(
        Floats.encoding(resultFormat()).nearest(signed ? asSigned : lane.unsigned()).bits());
  }

  private Lane truncate(SoftFloat x, boolean signed) {
    if (!fits(x, RoundingMode.DOWN, signed)) {
      notes.accept(FloatLiterals.decimal(x) + " is out of range");
      return Lane.POISON;
    }
    return Lane.of(width(), x.toInteger(RoundingMode.DOWN));
  }

  private Lane saturate(SoftFloat x, boolean signed) {
    if (x.isNaN() || fits(x, RoundingMode.DOWN, signed)) {
      return Lane.of(width(), x.isNaN() ? BigInteger.ZERO : x.toInteger(RoundingMode.DOWN));
    }
    BigInteger least = signed ? BigInteger.ONE.shiftLeft(width() - 1) : BigInteger.ZERO;
    return Lane.of(width(), x.isNegative() ? least : least.subtract(BigInteger.ONE));
  }

  private Lane nearestInteger(SoftFloat x, RoundingMode mode) {
    return fits(x, mode, true) ? Lane.of(width(), x.toInteger(mode)) : arbitrary(width());
  }

  private boolean fits(SoftFloat x, RoundingMode mode, boolean signed) {
    if (!x.isFinite()) {
      return false;
    }
    BigInteger whole = x.toInteger(mode);
    return signed
        ? whole.bitLength() < width()
        : whole.signum() >= 0 && whole.bitLength() <= width();
  }

  private Lane arbitrary(int width) {
    return new Lane.Bits(choices.apply(BigInteger.ONE.shiftLeft(width)));
  }

  private boolean choose() {
    return choices.apply(BigInteger.TWO).signum() != 0;
  }

  private int width() {
    return instruction.type().width();
  }

  private Type.Floating resultFormat() {
    return Floats.format(instruction.type());
  }

  private static Lane bit(boolean value) {
    return new Lane.Bits(value ? BigInteger.ONE : BigInteger.ZERO);
  }
}
