package dev.soundcheck.analysis;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Interval arithmetic on ranges. Each operand is split into spans that do not wrap. The operation
 * is bounded over the unbounded integers for each pair of spans, and the results are wrapped and
 * joined.
 */
final class RangeArithmetic {
  private RangeArithmetic() {}

  /** Returns the results of an add, sub, mul or shl; those that break a flag are poison. */
  static Range wrapping(Opcode opcode, Set<Flag> flags, Range a, Range b) {
    Range result =
        switch (opcode) {
          case ADD -> a.add(b);
          case SUB -> a.subtract(b);
          default -> Range.full(a.width());
        };
    for (boolean signed : new boolean[] {false, true}) {
      Span all = Span.all(a.width(), signed);
      if (flags.contains(signed ? Flag.NSW : Flag.NUW)) {
        result = result.intersect(join(a, exact(opcode, signed, a, b), s -> s.intersect(all)));
      } else if (opcode == Opcode.MUL || opcode == Opcode.SHL) {
        result = result.intersect(join(a, exact(opcode, signed, a, b), s -> s));
      }
    }
    return result;
  }

  /** Returns the results of an add, sub, mul or shl that stops at the limits. */
  static Range saturating(Opcode opcode, boolean signed, Range a, Range b) {
    Span all = Span.all(a.width(), signed);
    UnaryOperator<BigInteger> clamp = value -> value.max(all.min()).min(all.max());
    return join(
        a, exact(opcode, signed, a, b), s -> new Span(clamp.apply(s.min()), clamp.apply(s.max())));
  }

  /** Returns whether an add, sub, mul or shl overflows, as a range of i1. */
  static Range overflows(Opcode opcode, boolean signed, Range a, Range b) {
    Span all = Span.all(a.width(), signed);
    List<Span> results = exact(opcode, signed, a, b);
    return truth(
        results.stream().anyMatch(span -> !span.intersect(all).isEmpty()),
        results.stream().anyMatch(span -> !all.contains(span)));
  }

  /** Returns whether no members make an add, sub, mul or shl overflow. */
  static boolean neverOverflows(Opcode opcode, boolean signed, Range a, Range b) {
    return !overflows(opcode, signed, a, b).contains(ONE);
  }

  /** Returns a range of i1. */
  static Range truth(boolean mayBeFalse, boolean mayBeTrue) {
    return Range.between(1, mayBeFalse ? 0 : 1, mayBeTrue ? 1 : 0);
  }

  /** A divisor of zero, and a quotient that does not fit, are undefined and so are left out. */
  static Range divide(boolean signed, Range a, Range b) {
    Span all = Span.all(a.width(), signed);
    return join(
        a,
        pairs(a.pieces(signed), nonZero(b, signed), (x, y) -> x.corners(y, BigInteger::divide)),
        span -> span.intersect(all));
  }

  /**
   * A remainder has the sign of the dividend, and its magnitude depends only on the operands'
   * magnitudes.
   */
  static Range remainder(boolean signed, Range a, Range b) {
    return join(
        a,
        pairs(
            bySign(a, signed),
            nonZero(b, signed),
            (x, y) -> {
              Span size = remainder(magnitude(x), magnitude(y));
              return x.min().signum() < 0 ? new Span(ZERO, ZERO).minus(size) : size;
            }),
        span -> span);
  }

  static Range shiftRight(boolean signed, Range a, Range amount) {
    return monotone(a, a.pieces(signed), amounts(amount), (x, y) -> x.shiftRight(y.intValue()));
  }

  /** Bounds an operation that is monotone in each operand while the other is held still. */
  static Range monotone(
      Range like, List<Span> a, List<Span> b, BinaryOperator<BigInteger> operation) {
    return join(like, pairs(a, b, (x, y) -> x.corners(y, operation)), span -> span);
  }

  /** Returns the union of what {@code operation} makes of each span, at the width of a range. */
  static Range join(Range like, List<Span> spans, UnaryOperator<Span> operation) {
    List<Range> parts = new ArrayList<>(spans.size());
    for (Span span : spans) {
      parts.add(operation.apply(span).wrap(like.width()));
    }
    return parts.size() == 1 ? parts.get(0) : Range.union(like.width(), parts);
  }

  static List<Span> pairs(List<Span> a, List<Span> b, BinaryOperator<Span> operation) {
    List<Span> results = new ArrayList<>();
    for (Span x : a) {
      for (Span y : b) {
        results.add(operation.apply(x, y));
      }
    }
    return results;
  }

  /** Splits a range into spans that are each all negative or all non-negative. */
  static List<Span> bySign(Range range, boolean signed) {
    return splitAtZero(range, signed, ZERO);
  }

  /** Returns the absolute values of a span that does not cross zero. */
  static Span magnitude(Span span) {
    return Span.around(span.min().abs(), span.max().abs());
  }

  private static List<Span> exact(Opcode opcode, boolean signed, Range a, Range b) {
    return switch (opcode) {
      case ADD -> pairs(a.pieces(signed), b.pieces(signed), Span::plus);
      case SUB -> pairs(a.pieces(signed), b.pieces(signed), Span::minus);
      case MUL -> pairs(a.pieces(signed), b.pieces(signed), Span::times);
      case SHL ->
          pairs(
              a.pieces(signed),
              amounts(b),
              (x, y) -> x.corners(y, (value, by) -> value.shiftLeft(by.intValue())));
      default -> throw new IllegalArgumentException(opcode + " cannot overflow");
    };
  }

  private static Span remainder(Span a, Span b) {
    BigInteger quotient = a.min().divide(b.max());
    if (quotient.equals(a.max().divide(b.min()))) {
      return a.minus(b.times(new Span(quotient, quotient)));
    }
    return new Span(ZERO, a.max().min(b.max().subtract(ONE)));
  }

  /** Returns the shift amounts that do not give poison. */
  private static List<Span> amounts(Range range) {
    Span legal = new Span(ZERO, BigInteger.valueOf(range.width() - 1L));
    return range.pieces(false).stream().map(legal::intersect).filter(s -> !s.isEmpty()).toList();
  }

  private static List<Span> nonZero(Range range, boolean signed) {
    return splitAtZero(range, signed, ONE);
  }

  private static List<Span> splitAtZero(Range range, boolean signed, BigInteger leastAbove) {
    List<Span> spans = new ArrayList<>();
    for (Span span : range.pieces(signed)) {
      spans.add(new Span(span.min(), span.max().min(ONE.negate())));
      spans.add(new Span(span.min().max(leastAbove), span.max()));
    }
    spans.removeIf(Span::isEmpty);
    return spans;
  }
}
