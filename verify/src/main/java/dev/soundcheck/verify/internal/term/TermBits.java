package dev.soundcheck.verify.internal.term;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;

/** The bits of a term that are always clear, and those that are always set. */
public record TermBits(BigInteger zeros, BigInteger ones) {
  static final TermBits NOTHING = new TermBits(ZERO, ZERO);

  static TermBits exactly(BigInteger value, int width) {
    return new TermBits(value.xor(Bits.mask(width)), value);
  }

  /** Returns the greatest unsigned value, which is also the bits that may be set. */
  public BigInteger max(int width) {
    return zeros.xor(Bits.mask(width));
  }

  /** Returns the least two's complement value. */
  public BigInteger signedMin(int width) {
    return Bits.signed(zeros.testBit(width - 1) ? ones : ones.setBit(width - 1), width);
  }

  /** Returns the greatest two's complement value. */
  public BigInteger signedMax(int width) {
    return Bits.signed(
        ones.testBit(width - 1) ? max(width) : max(width).clearBit(width - 1), width);
  }

  boolean isComplete(int width) {
    return zeros.bitCount() + ones.bitCount() == width;
  }

  /** Returns what follows, for an operator that is neither constant nor variable. */
  static TermBits of(Op op, int width, int low, List<Term> operands) {
    Term first = operands.get(0);
    TermBits a = first.known();
    TermBits b = operands.get(operands.size() - 1).known();
    return switch (op) {
      case NOT -> a.inverted();
      case AND -> new TermBits(a.zeros.or(b.zeros), a.ones.and(b.ones));
      case OR -> new TermBits(a.zeros.and(b.zeros), a.ones.or(b.ones));
      case XOR ->
          new TermBits(
              a.zeros.and(b.zeros).or(a.ones.and(b.ones)),
              a.zeros.and(b.ones).or(a.ones.and(b.zeros)));
      case ADD -> sum(a, b, ZERO, width);
      case SUB -> sum(a, b.inverted(), BigInteger.ONE, width);
      case MUL ->
          atMost(a.max(width).multiply(b.max(width)), width)
              .clearing(a.lowZeros() + b.lowZeros(), width);
      case UDIV -> b.ones.signum() == 0 ? NOTHING : atMost(a.max(width).divide(b.ones), width);
      case UREM ->
          atMost(
              b.ones.signum() == 0
                  ? a.max(width)
                  : a.max(width).min(b.max(width).subtract(BigInteger.ONE)),
              width);
      case SHL, LSHR, ASHR -> shift(op, a, operands.get(1), width);
      case ITE -> operands.get(1).known().meet(b);
      case EXTRACT -> a.map(bits -> Bits.wrap(bits.shiftRight(low), width));
      case CONCAT -> {
        int by = width - first.width();
        yield new TermBits(a.zeros.shiftLeft(by).or(b.zeros), a.ones.shiftLeft(by).or(b.ones));
      }
      case ZEXT -> new TermBits(a.max(first.width()).xor(Bits.mask(width)), a.ones);
      case SEXT -> a.map(bits -> Bits.wrap(Bits.signed(bits, first.width()), width));
      case CTPOP, CTLZ, CTTZ -> atMost(BigInteger.valueOf(width), width);
      case SDIV, SREM, EQ, ULT, SLT, UMUL_OVERFLOW, SMUL_OVERFLOW, CONSTANT, VARIABLE -> NOTHING;
      case FADD,
          FDIFF,
          FMUL,
          FDIV,
          FREM,
          FMA,
          FSQRT,
          FTRUNC,
          FCEIL,
          FROUND,
          FROUND_EVEN,
          FSCALE,
          FCONVERT,
          FROM_UNSIGNED,
          TO_UNSIGNED,
          UNINTERPRETED ->
          NOTHING;
    };
  }

  /**
   * Carries only grow with the operands, so a carry that the least sum makes is always made, and
   * one that the greatest sum does not make is never made. A bit is known where its carry and both
   * operands' bits are.
   */
  private static TermBits sum(TermBits a, TermBits b, BigInteger carry, int width) {
    BigInteger both = a.zeros.or(a.ones).and(b.zeros.or(b.ones));
    if (both.signum() == 0) {
      return NOTHING;
    }
    BigInteger least = a.ones.add(b.ones).add(carry);
    BigInteger greatest = a.max(width).add(b.max(width)).add(carry);
    BigInteger sure = both.andNot(least.xor(greatest));
    return new TermBits(sure.andNot(least), sure.and(least));
  }

  private static TermBits shift(Op op, TermBits a, Term amount, int width) {
    int by = Bits.amount(amount.value(), width);
    if (!amount.isConstant()) {
      // The amount is at least its known ones.
      return op == Op.SHL
          ? NOTHING.clearing(a.lowZeros() + by, width)
          : op == Op.LSHR ? atMost(a.max(width).shiftRight(by), width) : NOTHING;
    }
    if (op == Op.SHL) {
      return a.map(bits -> Bits.wrap(bits.shiftLeft(by), width)).clearing(by, width);
    }
    return op == Op.LSHR
        ? new TermBits(a.max(width).shiftRight(by).xor(Bits.mask(width)), a.ones.shiftRight(by))
        : a.map(bits -> Bits.wrap(Bits.signed(bits, width).shiftRight(by), width));
  }

  private static TermBits atMost(BigInteger limit, int width) {
    return new TermBits(
        Bits.mask(width).andNot(Bits.mask(Math.min(limit.bitLength(), width))), ZERO);
  }

  private TermBits clearing(int lowBits, int width) {
    return new TermBits(zeros.or(Bits.mask(Math.min(lowBits, width))), ones);
  }

  private int lowZeros() {
    return zeros.not().getLowestSetBit();
  }

  private TermBits inverted() {
    return new TermBits(/* zeros= */ ones, /* ones= */ zeros);
  }

  private TermBits meet(TermBits other) {
    return new TermBits(zeros.and(other.zeros), ones.and(other.ones));
  }

  private TermBits map(UnaryOperator<BigInteger> move) {
    return new TermBits(move.apply(zeros), move.apply(ones));
  }
}
