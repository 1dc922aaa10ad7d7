package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import java.math.BigInteger;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A constant expression that a precondition might mention, with a quick way to evaluate it.
 *
 * @param type its position among the vocabulary's types
 * @param cost about how hard it is to read
 * @param anchored whether its text alone gives it that type, as a count or a literal does not
 * @param bits its value, in which the bits above the width do not matter
 */
record Quantity(Expr expr, int type, int cost, boolean anchored, ToLongFunction<Example> bits) {
  static Quantity literal(int type, long value) {
    return new Quantity(new Expr.Literal(BigInteger.valueOf(value)), type, 1, false, e -> value);
  }

  /** Returns the value in the top bits of a long, where Java's comparisons apply to it. */
  long aligned(Example example) {
    return bits.applyAsLong(example) << -width(example);
  }

  long unsigned(Example example) {
    return aligned(example) >>> -width(example);
  }

  long signed(Example example) {
    return aligned(example) >> -width(example);
  }

  int width(Example example) {
    return example.widths().get(type);
  }

  Quantity costing(int other) {
    return new Quantity(expr, type, other, anchored, bits);
  }

  /** Returns a cast to another type, or a count of bits as a number of that type. */
  Quantity as(Builtin function, int other) {
    return new Quantity(
        new Expr.Call(function, List.of(expr)),
        other,
        cost + 1,
        false,
        e -> value(function, this, e));
  }

  Quantity apply(Builtin function) {
    return new Quantity(
        new Expr.Call(function, List.of(expr)),
        type,
        cost + 1,
        anchored,
        e -> value(function, this, e));
  }

  Quantity apply(Builtin function, Quantity right) {
    return new Quantity(
        new Expr.Call(function, List.of(expr, right.expr)),
        type,
        cost + right.cost + 1,
        anchored || right.anchored,
        e -> value(function, right, e));
  }

  private long value(Builtin function, Quantity right, Example e) {
    int width = width(e);
    long a = unsigned(e);
    long b = function.arity() == 1 ? a : right.unsigned(e);
    boolean oversized = Long.compareUnsigned(b, width) >= 0;
    return switch (function) {
      case OR -> a | b;
      case XOR -> a ^ b;
      case AND -> a & b;
      case SHL -> oversized ? 0 : a << b;
      case ASHR -> signed(e) >> (oversized ? 63 : b);
      case LSHR -> oversized ? 0 : a >>> b;
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case UDIV -> b == 0 ? 0 : Long.divideUnsigned(a, b);
      case SDIV -> b == 0 ? 0 : signed(e) / right.signed(e);
      case UREM -> b == 0 ? 0 : Long.remainderUnsigned(a, b);
      case SREM -> b == 0 ? 0 : signed(e) % right.signed(e);
      case NOT, KNOWN_ZEROS -> ~a;
      case NEG -> -a;
      case ABS -> Math.abs(signed(e));
      case SMIN -> Math.min(signed(e), right.signed(e));
      case SMAX -> Math.max(signed(e), right.signed(e));
      case UMIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
      case UMAX -> Long.compareUnsigned(a, b) < 0 ? b : a;
      case LOG2 -> 63L - Long.numberOfLeadingZeros(a | 1);
      case LEADING_ZEROS -> Math.min(width, Long.numberOfLeadingZeros(aligned(e)));
      case TRAILING_ZEROS -> Math.min(width, Long.numberOfTrailingZeros(a));
      case WIDTH -> width;
      case ZEXT, TRUNC, KNOWN_ONES -> a;
      case SEXT -> signed(e);
      case SIGN_BITS -> Math.min(width, Long.numberOfLeadingZeros(aligned(e) ^ (aligned(e) >> 63)));
    };
  }
}
