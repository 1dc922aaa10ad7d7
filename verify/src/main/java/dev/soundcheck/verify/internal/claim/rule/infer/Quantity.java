package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import java.math.BigInteger;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A candidate constant expression for a precondition, compiled to a function of an example.
 *
 * @param type its position among the vocabulary's types
 * @param cost an estimate of how hard the expression is to read
 * @param fixesType whether the expression alone determines its type, unlike a count or a literal
 * @param bits its value, in which the bits above the width do not matter
 */
record Quantity(Expr expr, int type, int cost, boolean fixesType, ToLongFunction<Example> bits) {
  static Quantity literal(int type, long value) {
    return new Quantity(new Expr.Literal(BigInteger.valueOf(value)), type, 1, false, e -> value);
  }

  /** Returns the value in the top bits of a long, where Java's comparisons apply to it. */
  long aligned(Example example) {
    return bits.applyAsLong(example) << -width(example);
  }

  BigInteger unsigned(Example example) {
    long value = aligned(example) >>> -width(example);
    return value >= 0
        ? BigInteger.valueOf(value)
        : BigInteger.valueOf(value & Long.MAX_VALUE).setBit(63);
  }

  int width(Example example) {
    return example.widths().get(type);
  }

  Quantity withCost(int other) {
    return new Quantity(expr, type, other, fixesType, bits);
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
        fixesType,
        e -> value(function, this, e));
  }

  Quantity apply(Builtin function, Quantity right) {
    return new Quantity(
        new Expr.Call(function, List.of(expr, right.expr)),
        type,
        cost + right.cost + 1,
        fixesType || right.fixesType,
        e -> value(function, right, e));
  }

  private long value(Builtin function, Quantity right, Example e) {
    BigInteger a = unsigned(e);
    BigInteger b = function.arity() == 1 ? a : right.unsigned(e);
    // Any value will do for a division by zero, since the prover checks each learned formula.
    return function.isDivision() && b.signum() == 0
        ? 0
        : ConstantEvaluator.apply(function, width(e), a, b).longValue();
  }
}
