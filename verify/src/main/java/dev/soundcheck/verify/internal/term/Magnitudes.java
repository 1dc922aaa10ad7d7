package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on the magnitudes of floats, in a normal form. No solver proves that rounding twice is
 * harmless, or that {@code x / 2} is {@code x * 0.5}, in reasonable time at {@code double}. Here
 * both sides of such a fold become the same term.
 *
 * <p>A result is exact, except that a NaN may be any NaN. The simplifier must keep every bit, which
 * is why these rules are not among its own.
 */
final class Magnitudes {
  private static final int DEEPEST = 8;

  private final Terms terms;
  private final FloatSort sort;

  Magnitudes(Terms terms, FloatSort sort) {
    this.terms = terms;
    this.sort = sort;
  }

  Term constant(BigInteger magnitude) {
    return terms.constant(sort.width() - 1, magnitude);
  }

  Term isNaN(Term a) {
    return isWidening(a)
        ? narrow(a).isNaN(a.operand(0))
        : producer(a) == Op.FROM_UNSIGNED
            ? terms.bool(false)
            : terms.ult(constant(sort.infinity()), a);
  }

  /** Compares two magnitudes. The answer is arbitrary if either is NaN. */
  Term below(Term a, Term b) {
    return compare(Op.ULT, a, b);
  }

  /** Compares two magnitudes. The answer is arbitrary if both are NaN. */
  Term same(Term a, Term b) {
    return compare(Op.EQ, a, b);
  }

  private Term compare(Op op, Term a, Term b) {
    Term widened = isWidening(a) ? a : b;
    List<Term> narrow = isWidening(widened) ? narrow(widened).exactly(sort, List.of(a, b)) : null;
    if (narrow != null) {
      return narrow(widened).compare(op, narrow.get(0), narrow.get(1));
    }
    Term onIntegers = onIntegers(a, b, (m, n) -> terms.binary(op, m, n));
    return onIntegers != null ? onIntegers : terms.binary(op, a, b);
  }

  Term add(Term a, Term b) {
    if (a.isZero() || b.isZero()) {
      return a.isZero() ? b : a;
    }
    if (a.equals(b)) {
      return multiply(a, constant(sort.power(1)));
    }
    Term sum = onIntegers(a, b, terms::add);
    return sum != null ? fromUnsigned(sum) : make(Op.FADD, a, b);
  }

  /** Returns {@code |a - b|}. */
  Term distance(Term a, Term b) {
    if (a.isZero() || b.isZero()) {
      return a.isZero() ? b : a;
    }
    Term gap =
        onIntegers(a, b, (m, n) -> terms.ite(terms.ult(m, n), terms.sub(n, m), terms.sub(m, n)));
    return gap != null ? fromUnsigned(gap) : make(Op.FDIFF, a, b);
  }

  Term multiply(Term a, Term b) {
    if (a.isConstant() && !b.isConstant()) {
      return multiply(b, a);
    }
    Term product = onIntegers(a, b, terms::mul);
    if (product != null) {
      return fromUnsigned(product);
    }
    Integer exponent = logarithm(b);
    return exponent != null ? scale(a, terms.constant(32, exponent)) : make(Op.FMUL, a, b);
  }

  Term divide(Term a, Term b) {
    Integer exponent = logarithm(b);
    return exponent != null ? scale(a, terms.constant(32, -exponent)) : make(Op.FDIV, a, b);
  }

  /** A remainder is exact, so it is found in the narrowest format that holds the operands. */
  Term remainder(Term a, Term b) {
    Term widened = isWidening(a) ? a : b;
    List<Term> x = isWidening(widened) ? narrow(widened).exactly(sort, List.of(a, b)) : null;
    return x == null
        ? make(Op.FREM, a, b)
        : convert(narrow(widened).sort, narrow(widened).remainder(x.get(0), x.get(1)));
  }

  /** Multiplies by two to the power of a signed integer. */
  Term scale(Term a, Term by) {
    return by.isZero() ? a : make(Op.FSCALE, a, terms.sext(by, Math.max(32, by.width())));
  }

  /** Applies one of the operators that round to an integer. */
  Term integral(Op op, Term a) {
    Op producer = producer(a);
    if (producer != null && (producer == Op.FROM_UNSIGNED || producer.roundsToIntegral())) {
      return a;
    }
    // Every float too large to have a fraction is an integer, so the narrow result is exact.
    return isWidening(a) && narrow(a).sort.bias() >= narrow(a).sort.precision()
        ? convert(narrow(a).sort, narrow(a).integral(op, a.operand(0)))
        : make(op, a);
  }

  Term make(Op op, Term... operands) {
    return terms.make(op, sort.width() - 1, sort.to(sort), List.of(operands));
  }

  /** Rounds an unsigned integer to this format. */
  Term fromUnsigned(Term value) {
    Term needed = terms.zext(value, Math.max(1, length(value)));
    return terms.make(Op.FROM_UNSIGNED, sort.width() - 1, sort.to(sort), List.of(needed));
  }

  /** Returns the integer part, or anything if that does not fit {@code width} bits. */
  Term toUnsigned(Term a, int width) {
    Term integer = asInteger(a);
    if (integer != null || producer(a) == Op.FTRUNC) {
      return integer != null ? terms.zext(integer, width) : toUnsigned(a.operand(0), width);
    }
    return isWidening(a)
        ? narrow(a).toUnsigned(a.operand(0), width)
        : terms.make(Op.TO_UNSIGNED, width, sort.to(sort), List.of(a));
  }

  /** Rounds a magnitude of the format {@code from} to this one. */
  Term convert(FloatSort from, Term a) {
    return convert(from, a, DEEPEST);
  }

  private Term convert(FloatSort from, Term a, int depth) {
    if (from.equals(sort)) {
      return a;
    }
    Magnitudes wide = new Magnitudes(terms, from);
    if (wide.isWidening(a)) {
      return convert(FloatSort.ofOperand(a), a.operand(0), depth);
    }
    if (a.op() == Op.ITE && depth > 0) {
      return terms.ite(
          a.operand(0),
          convert(from, a.operand(1), depth - 1),
          convert(from, a.operand(2), depth - 1));
    }
    Term integer = a.isConstant() ? null : wide.asInteger(a);
    if (integer != null) {
      return fromUnsigned(integer);
    }
    Term once = roundedOnce(from, a);
    return once != null
        ? once
        : terms.make(Op.FCONVERT, sort.width() - 1, from.to(sort), List.of(a));
  }

  /**
   * Does a wide operation on values of this format in this format. Rounding twice is harmless if
   * the wide precision is at least 2p + 2 (Figueroa, 1995), and the wide format neither overflows
   * nor underflows where this one does not (Roux, 2014).
   */
  private @Nullable Term roundedOnce(FloatSort wide, Term a) {
    boolean roomy =
        wide.precision() >= 2 * sort.precision() + 2
            && wide.bias() >= sort.bias() + sort.precision() + 2;
    if (new Magnitudes(terms, wide).producer(a) == null || !roomy) {
      return null;
    }
    List<Term> x =
        switch (a.op()) {
          case FADD, FDIFF, FMUL, FDIV, FSQRT -> exactly(wide, a.operands());
          case FSCALE -> exactly(wide, a.operands().subList(0, 1));
          default -> null;
        };
    if (x == null) {
      return null;
    }
    return switch (a.op()) {
      case FADD -> add(x.get(0), x.get(1));
      case FDIFF -> distance(x.get(0), x.get(1));
      case FMUL -> multiply(x.get(0), x.get(1));
      case FDIV -> divide(x.get(0), x.get(1));
      case FSCALE -> scale(x.get(0), a.operand(1));
      default -> make(a.op(), x.toArray(Term[]::new));
    };
  }

  /**
   * Returns wide magnitudes in this format, or null unless each is known to be one of its values.
   */
  private @Nullable List<Term> exactly(FloatSort wide, List<Term> magnitudes) {
    Magnitudes original = new Magnitudes(terms, wide);
    List<Term> narrow = new ArrayList<>();
    for (Term a : magnitudes) {
      boolean fits =
          a.isConstant()
              ? original.convert(sort, convert(wide, a)).equals(a)
              : original.isWidening(a)
                  ? sort.includes(FloatSort.ofOperand(a))
                  : original.asInteger(a) != null && holdsIntegers(length(a.operand(0)));
      if (!fits) {
        return null;
      }
      narrow.add(convert(wide, a));
    }
    return narrow;
  }

  /** Applies an integer operation, wide enough for a product, if both are known to be integers. */
  private @Nullable Term onIntegers(Term a, Term b, BinaryOperator<Term> operation) {
    if (producer(a) != Op.FROM_UNSIGNED && producer(b) != Op.FROM_UNSIGNED) {
      return null;
    }
    Term m = asInteger(a);
    Term n = asInteger(b);
    if (m == null || n == null) {
      return null;
    }
    int width = m.width() + n.width();
    return operation.apply(terms.zext(m, width), terms.zext(n, width));
  }

  /** Returns the integer that a magnitude is known to equal, or null. */
  private @Nullable Term asInteger(Term a) {
    if (a.isConstant() && a.value().compareTo(sort.power(sort.precision())) < 0) {
      Term whole = terms.make(Op.TO_UNSIGNED, sort.precision(), sort.to(sort), List.of(a));
      return fromUnsigned(whole).equals(a) ? terms.zext(whole, Math.max(1, length(whole))) : null;
    }
    return producer(a) == Op.FROM_UNSIGNED && holdsIntegers(length(a.operand(0)))
        ? a.operand(0)
        : null;
  }

  private boolean holdsIntegers(int bits) {
    return bits <= Math.min(sort.precision(), sort.bias() + 1);
  }

  private static int length(Term integer) {
    return integer.known().max(integer.width()).bitLength();
  }

  /** Returns k if the magnitude is the constant 2^k, and otherwise null. */
  private @Nullable Integer logarithm(Term a) {
    if (!a.isConstant() || a.isZero() || a.value().compareTo(sort.infinity()) >= 0) {
      return null;
    }
    int field = a.value().shiftRight(sort.fractionBits()).intValue();
    int k = (field > 0 ? field : a.value().bitLength() - sort.fractionBits()) - sort.bias();
    return sort.power(k).equals(a.value()) ? k : null;
  }

  /**
   * Returns the operator that computed {@code a} in this format, or null. A bitcast between {@code
   * half} and {@code bfloat} keeps the term, whose operator then says nothing of the value.
   */
  @Nullable Op producer(Term a) {
    boolean magnitude = a.op().isFloat() && a.op() != Op.TO_UNSIGNED && a.op() != Op.FMA;
    return magnitude && FloatSort.ofResult(a).equals(sort) ? a.op() : null;
  }

  /** Returns whether {@code a} is an exact conversion from another format. */
  private boolean isWidening(Term a) {
    return producer(a) == Op.FCONVERT && sort.includes(FloatSort.ofOperand(a));
  }

  private Magnitudes narrow(Term widening) {
    return new Magnitudes(terms, FloatSort.ofOperand(widening));
  }
}
