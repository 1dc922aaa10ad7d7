package dev.soundcheck.verify.internal.term;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Values for variables, and so for every term. A variable that is not mentioned is zero. */
public final class Model {
  private final Map<Term, BigInteger> assigned;
  private final Map<Term, BigInteger> values;

  /** Makes a model from the unsigned values of variables. */
  public Model(Map<Term, BigInteger> assigned) {
    this.assigned = new HashMap<>(assigned);
    this.values = new HashMap<>(assigned);
  }

  /** Returns this model with some variables set otherwise. */
  public Model with(Map<Term, BigInteger> changes) {
    Map<Term, BigInteger> all = new HashMap<>(assigned);
    all.putAll(changes);
    return new Model(all);
  }

  /** Returns whether a condition is true. */
  public boolean holds(Term condition) {
    return value(condition).signum() != 0;
  }

  /** Returns a term's bits as an unsigned number. */
  public BigInteger value(Term root) {
    BigInteger result = values.get(root);
    if (result != null) {
      return result;
    }
    for (Term term : Dag.postOrder(List.of(root), values::containsKey)) {
      List<BigInteger> operands = new ArrayList<>(3);
      for (Term operand : term.operands()) {
        operands.add(values.get(operand));
      }
      values.put(
          term,
          operands.isEmpty()
              ? term.value()
              : apply(term.op(), term.width(), term.low(), term.operands(), operands));
    }
    return Objects.requireNonNull(values.get(root));
  }

  /**
   * Applies an operator.
   *
   * @param shapes terms as wide as the operands
   */
  static BigInteger apply(Op op, int width, int low, List<Term> shapes, List<BigInteger> operands) {
    int from = shapes.get(0).width();
    BigInteger a = operands.get(0);
    BigInteger b = operands.get(operands.size() - 1);
    boolean byZero = b.signum() == 0;
    BigInteger result =
        switch (op) {
          case NOT -> a.not();
          case AND -> a.and(b);
          case OR -> a.or(b);
          case XOR -> a.xor(b);
          case ADD -> a.add(b);
          case SUB -> a.subtract(b);
          case MUL -> a.multiply(b);
          case UDIV -> byZero ? Bits.mask(width) : a.divide(b);
          case UREM -> byZero ? a : a.remainder(b);
          case SDIV ->
              byZero
                  ? (a.testBit(width - 1) ? ONE : Bits.mask(width))
                  : Bits.signed(a, width).divide(Bits.signed(b, width));
          case SREM -> byZero ? a : Bits.signed(a, width).remainder(Bits.signed(b, width));
          case SHL -> a.shiftLeft(Bits.amount(b, width));
          case LSHR -> a.shiftRight(Bits.amount(b, width));
          case ASHR -> Bits.signed(a, width).shiftRight(Bits.amount(b, width));
          case EQ -> bit(a.equals(b));
          case ULT -> bit(a.compareTo(b) < 0);
          case SLT -> bit(Bits.signed(a, from).compareTo(Bits.signed(b, from)) < 0);
          case UMUL_OVERFLOW -> bit(a.multiply(b).bitLength() > from);
          case SMUL_OVERFLOW ->
              bit(Bits.signed(a, from).multiply(Bits.signed(b, from)).bitLength() >= from);
          case ITE -> a.signum() != 0 ? operands.get(1) : b;
          case EXTRACT -> a.shiftRight(low);
          case CONCAT -> a.shiftLeft(width - from).or(b);
          case ZEXT -> a;
          case SEXT -> Bits.signed(a, from);
          case CTPOP -> BigInteger.valueOf(a.bitCount());
          case CTLZ -> BigInteger.valueOf(width - a.bitLength());
          case CTTZ -> BigInteger.valueOf(a.signum() == 0 ? width : a.getLowestSetBit());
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
              TO_UNSIGNED ->
              applyFloat(op, width, low, shapes, operands);
          case UNINTERPRETED -> a.add(b.shiftRight(1)).add(BigInteger.valueOf(low));
          case CONSTANT, VARIABLE -> throw new IllegalArgumentException(op + " has no operands");
        };
    return Bits.wrap(result, width);
  }

  private static BigInteger applyFloat(
      Op op, int width, int low, List<Term> shapes, List<BigInteger> operands) {
    int last = operands.size() - 1;
    HardwareFloats fast =
        new HardwareFloats(op, width, low, shapes.get(0).width(), shapes.get(last).width());
    return fast.isExact()
        ? BigInteger.valueOf(
            fast.apply(
                operands.get(0).longValue(),
                operands.get(Math.min(1, last)).longValue(),
                operands.get(last).longValue()))
        : FloatBlaster.evaluate(op, width, low, shapes, operands);
  }

  private static BigInteger bit(boolean value) {
    return value ? ONE : ZERO;
  }
}
