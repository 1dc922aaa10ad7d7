package dev.soundcheck.analysis;

import static dev.soundcheck.analysis.RangeArithmetic.join;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;

/** The range of each opcode's result. */
final class RangeTransfer {
  private RangeTransfer() {}

  static Range apply(Instruction instruction, List<Range> operands) {
    Opcode opcode = instruction.opcode();
    int width = resultWidth(instruction);
    return switch (opcode.shape()) {
      case UNARY -> unary(instruction, operands.get(0));
      case BINARY -> binary(instruction, operands.get(0), operands.get(1));
      case TERNARY -> throughBits(instruction, operands);
      case COMPARE -> compare(instruction, operands.get(0), operands.get(1));
      case THREE_WAY -> threeWay(width, opcode == Opcode.SCMP, operands.get(0), operands.get(1));
      case WITH_OVERFLOW ->
          RangeArithmetic.overflows(
              opcode.underlying(), isSignedOverflow(opcode), operands.get(0), operands.get(1));
      case EXTEND, TRUNCATE, BITCAST -> cast(opcode, instruction.flags(), operands.get(0), width);
      case SELECT -> {
        Range condition = operands.get(0);
        yield (condition.contains(ONE) ? operands.get(1) : Range.empty(width))
            .union(condition.contains(ZERO) ? operands.get(2) : Range.empty(width));
      }
      // Freezing poison gives any value, whatever the operand's range.
      case FREEZE,
          REDUCE,
          EXTRACT_ELEMENT,
          INSERT_ELEMENT,
          SHUFFLE,
          EXTRACT_VALUE,
          INSERT_VALUE,
          PHI,
          CALL,
          ASSUME,
          TRAP,
          LOAD,
          STORE,
          BRANCH,
          SWITCH,
          RETURN,
          UNREACHABLE,
          OPAQUE,
          ALLOCA,
          GEP,
          PTR_TO_INT,
          INT_TO_PTR,
          PTR_MASK,
          FLOAT_UNARY,
          FLOAT_BINARY,
          FLOAT_TERNARY,
          FLOAT_COMPARE,
          FLOAT_CLASS,
          FLOAT_CAST,
          FLOAT_TO_INT,
          INT_TO_FLOAT,
          FLOAT_SCALE,
          FLOAT_SPLIT,
          FLOAT_REDUCE,
          FLOAT_FOLD ->
          Range.full(width);
    };
  }

  /** Returns the width of what a transfer function describes. */
  static int resultWidth(Instruction instruction) {
    return instruction.opcode().shape() == Shape.WITH_OVERFLOW ? 1 : instruction.type().width();
  }

  static boolean isSignedOverflow(Opcode opcode) {
    return opcode == Opcode.SADD_OVERFLOW
        || opcode == Opcode.SSUB_OVERFLOW
        || opcode == Opcode.SMUL_OVERFLOW;
  }

  static Range cast(Opcode opcode, Set<Flag> flags, Range a, int width) {
    Range result = Range.full(width);
    if (opcode == Opcode.ZEXT || opcode == Opcode.SEXT) {
      Span kept = Span.all(a.width(), opcode == Opcode.SEXT || flags.contains(Flag.NNEG));
      return join(result, a.pieces(opcode == Opcode.SEXT), kept::intersect);
    }
    for (boolean signed : new boolean[] {false, true}) {
      if (flags.contains(signed ? Flag.NSW : Flag.NUW)) {
        result =
            result.intersect(join(result, a.pieces(signed), Span.all(width, signed)::intersect));
      }
    }
    return result.intersect(Range.ofSize(width, a.lower(), a.size()));
  }

  private static Range binary(Instruction instruction, Range a, Range b) {
    Opcode opcode = instruction.opcode();
    return switch (opcode) {
      case ADD, SUB, MUL, SHL -> RangeArithmetic.wrapping(opcode, instruction.flags(), a, b);
      case UDIV, SDIV -> exact(instruction, a, RangeArithmetic.divide(opcode == Opcode.SDIV, a, b));
      case UREM, SREM -> RangeArithmetic.remainder(opcode == Opcode.SREM, a, b);
      case LSHR, ASHR ->
          exact(instruction, a, RangeArithmetic.shiftRight(opcode == Opcode.ASHR, a, b));
      case AND, OR, XOR -> bitwise(instruction, a, b);
      case SMIN -> RangeArithmetic.monotone(a, a.pieces(true), b.pieces(true), BigInteger::min);
      case SMAX -> RangeArithmetic.monotone(a, a.pieces(true), b.pieces(true), BigInteger::max);
      case UMIN -> RangeArithmetic.monotone(a, a.pieces(false), b.pieces(false), BigInteger::min);
      case UMAX -> RangeArithmetic.monotone(a, a.pieces(false), b.pieces(false), BigInteger::max);
      case UADD_SAT -> RangeArithmetic.saturating(Opcode.ADD, false, a, b);
      case SADD_SAT -> RangeArithmetic.saturating(Opcode.ADD, true, a, b);
      case USUB_SAT -> RangeArithmetic.saturating(Opcode.SUB, false, a, b);
      case SSUB_SAT -> RangeArithmetic.saturating(Opcode.SUB, true, a, b);
      case USHL_SAT -> RangeArithmetic.saturating(Opcode.SHL, false, a, b);
      case SSHL_SAT -> RangeArithmetic.saturating(Opcode.SHL, true, a, b);
      case EXPECT -> a;
      default -> Range.full(a.width());
    };
  }

  /** An exact quotient is zero only if the dividend is. */
  private static Range exact(Instruction instruction, Range dividend, Range quotient) {
    return instruction.has(Flag.EXACT) && !dividend.contains(ZERO)
        ? quotient.intersect(Range.of(quotient.width(), 0).complement())
        : quotient;
  }

  private static Range bitwise(Instruction instruction, Range a, Range b) {
    Opcode opcode = instruction.opcode();
    int width = a.width();
    Range ones = Range.of(width, -1);
    if (opcode == Opcode.XOR && (a.equals(ones) || b.equals(ones))) {
      return ones.subtract(a.equals(ones) ? b : a);
    }
    BinaryOperator<Span> bound =
        (x, y) -> {
          KnownBits bits =
              BitTransfer.apply(
                  instruction, List.of(KnownBits.of(x.wrap(width)), KnownBits.of(y.wrap(width))));
          Span byBits = new Span(bits.ones(), Range.wrap(width, bits.zeros().not()));
          // x & y is at most each operand, x | y at least each, and no result exceeds their sum.
          return byBits.intersect(
              new Span(
                  opcode == Opcode.OR ? x.min().max(y.min()) : ZERO,
                  opcode == Opcode.AND ? x.max().min(y.max()) : x.max().add(y.max())));
        };
    Range result = join(a, RangeArithmetic.pairs(a.pieces(false), b.pieces(false), bound), s -> s);
    return instruction.has(Flag.DISJOINT)
        ? result.intersect(RangeArithmetic.wrapping(Opcode.ADD, Set.of(Flag.NUW, Flag.NSW), a, b))
        : result;
  }

  private static Range unary(Instruction instruction, Range a) {
    int width = a.width();
    Span counted =
        new Span(instruction.has(Flag.ZERO_IS_POISON) ? ONE : ZERO, Span.all(width, false).max());
    List<Span> spans =
        a.pieces(false).stream().map(counted::intersect).filter(s -> !s.isEmpty()).toList();
    return switch (instruction.opcode()) {
      case ABS -> {
        Span kept = Span.all(width, instruction.has(Flag.MIN_IS_POISON));
        yield join(
            a, RangeArithmetic.bySign(a, true), s -> RangeArithmetic.magnitude(s).intersect(kept));
      }
      case CTLZ ->
          join(a, spans, s -> count(width - s.max().bitLength(), width - s.min().bitLength()));
      case CTTZ -> join(a, spans, s -> trailingZeros(s, width));
      case CTPOP -> join(a, spans, RangeTransfer::population);
      default -> throughBits(instruction, List.of(a));
    };
  }

  /**
   * Bounds {@code cttz}. A span with several members holds an odd number, and also the common
   * prefix of its bounds followed by 1000...
   */
  private static Span trailingZeros(Span span, int width) {
    int first = span.min().signum() == 0 ? width : span.min().getLowestSetBit();
    int free = span.min().xor(span.max()).bitLength();
    return free == 0 ? count(first, first) : count(0, Math.max(first, free - 1));
  }

  /**
   * Bounds {@code ctpop}. After the common prefix of the bounds, the span holds both 0111... and
   * 1000..., so only those two members and the bounds can have extreme counts.
   */
  private static Span population(Span span) {
    int free = span.min().xor(span.max()).bitLength();
    int prefix = span.min().shiftRight(free).bitCount();
    return count(
        Math.min(span.min().bitCount(), prefix + 1),
        Math.max(span.max().bitCount(), prefix + free - 1));
  }

  private static Span count(int min, int max) {
    return new Span(BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  private static Range compare(Instruction instruction, Range a, Range b) {
    Comparison comparison = instruction.comparison();
    if (!instruction.has(Flag.SAMESIGN)) {
      return RangeArithmetic.truth(mayHold(comparison.inverse(), a, b), mayHold(comparison, a, b));
    }
    Range result = Range.empty(1);
    for (Span x : RangeArithmetic.bySign(a, true)) {
      for (Span y : RangeArithmetic.bySign(b, true)) {
        if ((x.min().signum() < 0) == (y.min().signum() < 0)) {
          result =
              result.union(
                  compare(instruction.withFlags(Set.of()), x.wrap(a.width()), y.wrap(a.width())));
        }
      }
    }
    return result;
  }

  private static Range threeWay(int width, boolean signed, Range a, Range b) {
    List<Range> results = new ArrayList<>();
    List<Comparison> orders =
        signed
            ? List.of(Comparison.SLT, Comparison.EQ, Comparison.SGT)
            : List.of(Comparison.ULT, Comparison.EQ, Comparison.UGT);
    for (int i = 0; i < orders.size(); i++) {
      if (mayHold(orders.get(i), a, b)) {
        results.add(Range.of(width, i - 1L));
      }
    }
    return Range.union(width, results);
  }

  private static boolean mayHold(Comparison comparison, Range a, Range b) {
    return !Range.allowedBy(comparison, b).complement().contains(a);
  }

  private static Range throughBits(Instruction instruction, List<Range> operands) {
    return BitTransfer.apply(instruction, operands.stream().map(KnownBits::of).toList()).range();
  }
}
