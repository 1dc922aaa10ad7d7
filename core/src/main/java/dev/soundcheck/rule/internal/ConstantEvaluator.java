package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Evaluates the constant expressions and the precondition of a rule. Values are unsigned, and a
 * float is its bit pattern.
 */
public final class ConstantEvaluator {
  /** The value of a condition. */
  public enum Truth {
    TRUE,
    FALSE,
    /** Evaluation met a division by zero, so the rule does not apply. */
    DIVIDES_BY_ZERO;

    static Truth of(boolean value) {
      return value ? TRUE : FALSE;
    }
  }

  private final Typing typing;
  private final Map<String, BigInteger> symbols;
  private final Analyses analyses;

  /** Makes an evaluator that takes each symbolic constant from {@code symbols}, by name. */
  public ConstantEvaluator(Typing typing, Map<String, BigInteger> symbols, Analyses analyses) {
    this.typing = typing;
    this.symbols = symbols;
    this.analyses = analyses;
  }

  /** Returns the typing. */
  public Typing typing() {
    return typing;
  }

  /** Returns whether the rule applies: the condition is true, and did not divide by zero. */
  public boolean holds(Precondition condition) {
    return test(condition) == Truth.TRUE;
  }

  /** Evaluates a condition from left to right, with short-circuiting. */
  public Truth test(Precondition condition) {
    if (condition instanceof Precondition.Fixed fixed) {
      return Truth.of(fixed.value());
    }
    if (condition instanceof Precondition.Not not) {
      Truth operand = test(not.operand());
      return operand == Truth.DIVIDES_BY_ZERO ? operand : Truth.of(operand == Truth.FALSE);
    }
    if (condition instanceof Precondition.And and) {
      Truth left = test(and.left());
      return left == Truth.TRUE ? test(and.right()) : left;
    }
    if (condition instanceof Precondition.Or or) {
      Truth left = test(or.left());
      return left == Truth.FALSE ? test(or.right()) : left;
    }
    return values(condition.arguments().stream().filter(Expr::isConstant).toList())
        .map(values -> Truth.of(atom(condition, values)))
        .orElse(Truth.DIVIDES_BY_ZERO);
  }

  /**
   * Returns the value of a constant expression, or nothing if it divides by zero.
   *
   * @throws IllegalArgumentException if it is not constant, or has a symbol without a value
   */
  public Optional<BigInteger> value(Expr expr) {
    int width = typing.width(expr);
    return unwrapped(expr).map(value -> Lane.of(width, value).unsigned());
  }

  /** Returns whether {@code values} of an integer or float type have the property. */
  public static boolean holds(Predicate predicate, Type type, List<BigInteger> values) {
    return (type instanceof Type.Floating format && predicate.isOfFloats())
        ? FloatConstants.holds(
            predicate,
            Floats.encoding(format).of(values.get(0)),
            Floats.encoding(format).of(values.get(values.size() - 1)))
        : holds(predicate, type.laneWidths().get(0), values);
  }

  /** Returns whether integers have the property. A syntactic predicate holds of any. */
  public static boolean holds(Predicate predicate, int width, List<BigInteger> values) {
    BigInteger a = values.get(0);
    BigInteger b = values.get(values.size() - 1);
    return switch (predicate) {
      case POWER_OF_2 -> a.bitCount() == 1;
      case POWER_OF_2_OR_ZERO -> a.bitCount() <= 1;
      case SIGN_BIT -> a.bitCount() == 1 && a.bitLength() == width;
      case SHIFTED_MASK -> a.signum() != 0 && a.bitLength() - a.getLowestSetBit() == a.bitCount();
      case MASKED_ZERO -> a.and(b).signum() == 0;
      case NSW_ADD -> signed(a, width).add(signed(b, width)).bitLength() < width;
      case NUW_ADD -> a.add(b).bitLength() <= width;
      case NSW_SUB -> signed(a, width).subtract(signed(b, width)).bitLength() < width;
      case NUW_SUB -> a.compareTo(b) >= 0;
      case NSW_MUL -> signed(a, width).multiply(signed(b, width)).bitLength() < width;
      case NUW_MUL -> a.multiply(b).bitLength() <= width;
      case NSW_SHL ->
          shift(b, width) < width
              && signed(a, width).shiftLeft(shift(b, width)).bitLength() < width;
      case NUW_SHL -> shift(b, width) < width && a.shiftLeft(shift(b, width)).bitLength() <= width;
      case ONE_USE, CONSTANT, FREE_TO_INVERT -> true;
      case NOT_NEGATIVE_ZERO, FP_IDENTICAL, FP_INTEGER, HAS_NNAN, HAS_NINF, HAS_NSZ ->
          throw new IllegalArgumentException(predicate + " is no test of integers");
    };
  }

  /**
   * Returns whether {@code answer} is a sound result of the analysis for a register that can hold
   * {@code value}.
   */
  public static boolean allows(Builtin analysis, int width, BigInteger value, BigInteger answer) {
    BigInteger exact = Lane.of(width, apply(analysis, width, value, value)).unsigned();
    return analysis == Builtin.SIGN_BITS
        ? answer.signum() > 0 && answer.compareTo(exact) <= 0
        : answer.andNot(exact).signum() == 0;
  }

  private boolean atom(Precondition condition, List<BigInteger> values) {
    Type type = typing.type(condition.arguments().get(0));
    if (condition instanceof Precondition.Test test) {
      if (test.predicate().flag().isPresent()) {
        return typing.hasFlag(test);
      }
      return test.asksAnalysis()
          ? analyses.holds(test, this)
          : holds(test.predicate(), type, values);
    }
    Comparison comparison = ((Precondition.Compare) condition).comparison();
    return type instanceof Type.Floating format
        ? FloatConstants.holds(
            comparison,
            Floats.encoding(format).of(values.get(0)),
            Floats.encoding(format).of(values.get(1)))
        : holds(comparison, type.width(), values.get(0), values.get(1));
  }

  /** Compares two unsigned numbers of {@code width} bits, as {@code icmp} does. */
  public static boolean holds(Comparison comparison, int width, BigInteger a, BigInteger b) {
    int order =
        comparison.isSigned() ? signed(a, width).compareTo(signed(b, width)) : a.compareTo(b);
    return switch (comparison) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case UGT, SGT -> order > 0;
      case UGE, SGE -> order >= 0;
      case ULT, SLT -> order < 0;
      case ULE, SLE -> order <= 0;
    };
  }

  private Optional<List<BigInteger>> values(List<Expr> expressions) {
    List<BigInteger> values = new ArrayList<>();
    expressions.forEach(expr -> value(expr).ifPresent(values::add));
    return values.size() == expressions.size() ? Optional.of(values) : Optional.empty();
  }

  private Optional<BigInteger> unwrapped(Expr expr) {
    if (expr.isLiteral()) {
      return Optional.of(typing.bits(expr));
    }
    if (expr instanceof Expr.Symbol symbol && symbols.containsKey(symbol.name())) {
      return Optional.of(symbols.get(symbol.name()));
    }
    if (!(expr instanceof Expr.Call call)) {
      throw new IllegalArgumentException(expr + " has no constant value");
    }
    int width = typing.width(call.arguments().get(0));
    if (call.function().isOfType()) {
      return Optional.of(BigInteger.valueOf(typing.measure(call)));
    }
    if (typing.isOnFloats(call)) {
      Type from = typing.type(call.arguments().get(0));
      return values(call.arguments())
          .map(
              values ->
                  FloatConstants.apply(
                      call.function(),
                      from,
                      typing.type(call),
                      values.get(0),
                      values.get(values.size() - 1)));
    }
    if (call.asksAnalysis()) {
      return Optional.of(analyses.answer(call));
    }
    return values(call.arguments())
        .filter(values -> !call.function().isDivision() || values.get(1).signum() != 0)
        .map(values -> apply(call.function(), width, values.get(0), values.get(values.size() - 1)));
  }

  /**
   * Applies a function to unsigned arguments of {@code width} bits, ignoring {@code b} if it takes
   * one. The result is yet to be wrapped to its own width. A divisor must not be zero.
   */
  public static BigInteger apply(Builtin function, int width, BigInteger a, BigInteger b) {
    return switch (function) {
      case OR -> a.or(b);
      case XOR -> a.xor(b);
      case AND -> a.and(b);
      case SHL -> a.shiftLeft(shift(b, width));
      case ASHR -> signed(a, width).shiftRight(shift(b, width));
      case LSHR -> a.shiftRight(shift(b, width));
      case ADD -> a.add(b);
      case SUB -> a.subtract(b);
      case MUL -> a.multiply(b);
      case UDIV -> a.divide(b);
      case SDIV -> signed(a, width).divide(signed(b, width));
      case UREM -> a.remainder(b);
      case SREM -> signed(a, width).remainder(signed(b, width));
      case NOT, KNOWN_ZEROS -> a.not();
      case NEG -> a.negate();
      case ABS -> signed(a, width).abs();
      case SMIN -> signed(a, width).min(signed(b, width));
      case SMAX -> signed(a, width).max(signed(b, width));
      case UMIN -> a.min(b);
      case UMAX -> a.max(b);
      case LOG2 -> BigInteger.valueOf(Math.max(a.bitLength() - 1, 0));
      case LEADING_ZEROS -> BigInteger.valueOf((long) width - a.bitLength());
      case TRAILING_ZEROS -> BigInteger.valueOf(a.signum() == 0 ? width : a.getLowestSetBit());
      case WIDTH -> BigInteger.valueOf(width);
      case ZEXT, TRUNC, KNOWN_ONES -> a;
      case SEXT -> signed(a, width);
      case SIGN_BITS -> BigInteger.valueOf((long) width - signed(a, width).bitLength());
      case MANTISSA_WIDTH, FPEXT, FPTRUNC, FPTOSI, FPTOUI, SITOFP, UITOFP ->
          throw new IllegalArgumentException(function + " is no function on integers");
    };
  }

  private static int shift(BigInteger amount, int width) {
    return amount.bitLength() < Integer.SIZE ? Math.min(amount.intValue(), width) : width;
  }

  private static BigInteger signed(BigInteger value, int width) {
    return new Lane.Bits(value).signed(width);
  }
}
