package dev.soundcheck.verify.internal.engine.algebra;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lifts each term to an integer polynomial that equals it modulo two to its width. Wrapping is put
 * off until an operator reads the high bits. A term of one bit lifts to exactly 0 or 1.
 */
final class IntegerLifting {
  private static final int MOST_MONOMIALS = 96;
  private static final int MOST_MONOMIALS_OF_A_BIT = 12;
  private static final int HIGHEST_DEGREE = 8;
  private static final int MOST_MASK_EDGES = 8;
  private static final Interval SIGN_MASK = new Interval(ONE.negate(), ZERO);
  private static final IntPolynomial TRUE = IntPolynomial.of(ONE);

  private final Terms terms;
  private final IntegerAlgebra algebra;
  private final Map<Term, IntPolynomial> lifted = new HashMap<>();

  /** Other liftings of the terms that facts have bounded. The one with tighter bounds is used. */
  private final Map<Term, IntPolynomial> bounded = new HashMap<>();

  IntegerLifting(Terms terms, IntegerAlgebra algebra) {
    this.terms = terms;
    this.algebra = algebra;
  }

  /** Makes each term be lifted again, with all that has been assumed by now. */
  void restart() {
    lifted.clear();
  }

  /** Returns a polynomial that two terms of one width share only if they are equal. */
  IntPolynomial normalForm(Term term) {
    return lift(term).modulo(power(term.width()));
  }

  /** Returns whether {@link #assume} takes this condition. */
  static boolean isFact(Term condition) {
    return switch ((condition.op() == Op.NOT ? condition.operand(0) : condition).op()) {
      case EQ, ULT, SLT, UMUL_OVERFLOW, SMUL_OVERFLOW -> true;
      default -> false;
    };
  }

  /** From now on, liftings need be right only where {@code fact} holds. */
  void assume(Term fact) {
    boolean holds = fact.op() != Op.NOT;
    Term atom = holds ? fact : fact.operand(0);
    IntPolynomial truth = lift(atom);
    Term a = atom.operand(0);
    Term b = atom.operand(1);
    switch (atom.op()) {
      case EQ -> assumeEquality(holds, a, b);
      case ULT, SLT -> assumeOrder(atom.op() == Op.SLT, holds ? a : b, holds ? b : a, holds);
      default -> {
        if (!holds) {
          boolean signed = atom.op() == Op.SMUL_OVERFLOW;
          IntPolynomial exact = algebra.product(read(a, signed), read(b, signed));
          prefer(terms.mul(a, b), algebra.within(exact, Interval.ofWidth(a.width(), signed)));
        }
      }
    }
    algebra.assumeZero(holds ? not(truth) : truth);
  }

  private void assumeEquality(boolean holds, Term a, Term b) {
    if (holds) {
      algebra.assumeZero(gap(a, b, false));
      algebra.within(gap(a, b, true), Interval.of(ZERO));
      if (b.isZero() && a.operands().size() == 2 && a.operand(1).isConstant()) {
        BigInteger constant = a.operand(1).value();
        // The bits that the shift or the mask keeps are clear, and all others may be set.
        if (a.op() == Op.LSHR) {
          assumeAtMost(a.operand(0), Bits.mask(Bits.amount(constant, a.width())));
        } else if (a.op() == Op.AND) {
          assumeAtMost(a.operand(0), Bits.mask(a.width()).xor(constant));
        }
      }
    } else {
      algebra.assumeNonzero(gap(a, b, false));
      algebra.assumeNonzero(gap(a, b, true));
    }
  }

  private void assumeOrder(boolean signed, Term low, Term high, boolean strict) {
    Interval apart = new Interval(strict ? ONE : ZERO, power(low.width()));
    IntPolynomial x = read(low, signed);
    IntPolynomial y = read(high, signed);
    algebra.within(y.minus(x), apart);
    prefer(low, algebra.within(x, algebra.bounds(y).plus(apart.negated())));
    prefer(high, algebra.within(y, algebra.bounds(x).plus(apart)));
    if (!signed && low.op() == Op.OR) {
      assumeAtMost(low, algebra.bounds(x).greatest());
    }
  }

  /** An or is no less than its operands, which is how one test often bounds two values. */
  private void assumeAtMost(Term term, BigInteger most) {
    List<Term> parts = new ArrayList<>(List.of(term));
    parts.addAll(term.op() == Op.OR ? term.operands() : List.of());
    for (Term part : parts) {
      prefer(part, algebra.within(read(part, false), new Interval(ZERO, most)));
    }
  }

  /** A range check is often written {@code x + c < n}, which bounds x as well. */
  private void prefer(Term term, IntPolynomial value) {
    if (term.isConstant() || term.width() == 1) {
      return;
    }
    bounded.merge(term, value, this::tighter);
    if (term.op() == Op.ADD && term.operand(1).isConstant()) {
      bounded.merge(term.operand(0), value.minus(lift(term.operand(1))), this::tighter);
    }
  }

  /** The first wins a tie. */
  private IntPolynomial tighter(IntPolynomial a, IntPolynomial b) {
    return algebra.bounds(b).span().compareTo(algebra.bounds(a).span()) < 0 ? b : a;
  }

  IntPolynomial lift(Term root) {
    if (!lifted.containsKey(root)) {
      for (Term term : Dag.postOrder(List.of(root), lifted::containsKey)) {
        IntPolynomial value = apply(term);
        if (value.size() > (term.width() == 1 ? MOST_MONOMIALS_OF_A_BIT : MOST_MONOMIALS)
            || value.degree() > HIGHEST_DEGREE
            || algebra.bounds(value).magnitude().bitLength() > HIGHEST_DEGREE * term.width() + 64) {
          value = opaque(term);
        }
        if (term.width() == 1 && !algebra.bounds(value).isWithin(Interval.BIT)) {
          value = algebra.modulo(value, BigInteger.TWO);
        }
        lifted.put(term, tighter(value, bounded.getOrDefault(term, value)));
      }
    }
    return Objects.requireNonNull(lifted.get(root));
  }

  private IntPolynomial apply(Term term) {
    int width = term.width();
    if (term.operands().isEmpty()) {
      return term.isConstant()
          ? IntPolynomial.of(width == 1 ? term.value() : Bits.signed(term.value(), width))
          : algebra.named(List.of(term), Interval.ofWidth(width, false));
    }
    Term a = term.operand(0);
    Term b = term.operand(term.operands().size() - 1);
    return switch (term.op()) {
      case NOT -> width == 1 ? not(lift(a)) : lift(a).negated().plus(ONE.negate());
      case ADD -> algebra.sum(lift(a), lift(b));
      case SUB -> algebra.difference(lift(a), lift(b));
      case MUL -> algebra.product(lift(a), factor(b));
      case AND, OR, XOR -> bitwise(term.op(), a, b);
      case UDIV, SDIV -> quotient(term.op() == Op.SDIV, a, b);
      case UREM -> algebra.remainder(read(a, false), read(b, false));
      case SREM -> algebra.remainder(read(a, true), read(b, true));
      case SHL, LSHR, ASHR -> b.isConstant() ? shift(term.op(), a, b) : opaque(term);
      case EQ -> isEqual(a, b);
      case ULT, SLT -> algebra.isNegative(gap(a, b, term.op() == Op.SLT));
      case UMUL_OVERFLOW, SMUL_OVERFLOW -> overflows(term.op() == Op.SMUL_OVERFLOW, a, b);
      case ITE -> algebra.choice(lift(a), lift(term.operand(1)), lift(b));
      case EXTRACT -> algebra.floor(lift(a), power(term.low()));
      case CONCAT -> algebra.sum(algebra.product(read(a, false), power(b.width())), read(b, false));
      case ZEXT, SEXT -> read(a, term.op() == Op.SEXT);
      default -> opaque(term);
    };
  }

  /** A constant factor just above the sign bit is more likely large than negative. */
  private IntPolynomial factor(Term term) {
    return term.isConstant()
            && Bits.signed(term.value(), term.width()).bitLength() > term.width() / 2
        ? IntPolynomial.of(term.value())
        : lift(term);
  }

  /** Returns the unsigned value of a term, of which only that equal operands give it is known. */
  private IntPolynomial opaque(Term term) {
    List<Object> name = new ArrayList<>(List.of(term.op().name(), term.width(), term.low()));
    for (Term operand : term.operands()) {
      name.add(operand.width());
      name.add(normalForm(operand));
    }
    return algebra.named(
        term.operands().isEmpty() ? List.of(term, "whole") : name,
        new Interval(term.value(), term.known().max(term.width())));
  }

  /** Returns the very number that a term's bits stand for. */
  private IntPolynomial read(Term term, boolean signed) {
    int width = term.width();
    IntPolynomial value = lift(term);
    if (signed && algebra.bounds(value).isWithin(Interval.ofWidth(width, true))) {
      return value;
    }
    IntPolynomial unsigned =
        algebra.within(
            algebra.modulo(value, power(width)),
            new Interval(term.value(), term.known().max(width)));
    if (!signed) {
      return unsigned;
    }
    IntPolynomial sign = algebra.floor(unsigned, power(width - 1));
    return algebra.within(
        algebra.difference(unsigned, algebra.product(sign, power(width))),
        Interval.ofWidth(width, true));
  }

  private IntPolynomial gap(Term a, Term b, boolean signed) {
    return algebra.difference(read(a, signed), read(b, signed));
  }

  private IntPolynomial isEqual(Term a, Term b) {
    IntPolynomial gap = lift(a).minus(lift(b)).modulo(power(a.width()));
    if (gap.isConstant()) {
      return IntPolynomial.of(gap.constant().signum() == 0 ? ONE : ZERO);
    }
    if (algebra.isNonzero(gap(a, b, false))) {
      return IntPolynomial.of(ZERO);
    }
    IntPolynomial upright = gap.startsNegative() ? gap.negated().modulo(power(a.width())) : gap;
    return algebra.named(List.of("=", upright, a.width()), Interval.BIT);
  }

  private IntPolynomial overflows(boolean signed, Term a, Term b) {
    IntPolynomial exact = algebra.product(read(a, signed), read(b, signed));
    Interval room = Interval.ofWidth(a.width(), signed);
    IntPolynomial below = algebra.isNegative(exact.plus(room.least().negate()));
    IntPolynomial above = algebra.isNegative(exact.negated().plus(room.greatest()));
    return algebra.within(below.plus(above), Interval.BIT);
  }

  /** A zero divisor gives -1, or 1 if the dividend is negative. */
  private IntPolynomial quotient(boolean signed, Term a, Term b) {
    IntPolynomial x = read(a, signed);
    IntPolynomial y = read(b, signed);
    IntPolynomial quotient = algebra.quotient(x, y);
    if (algebra.isNonzero(y)) {
      return quotient;
    }
    IntPolynomial byZero = algebra.product(algebra.isNegative(x), BigInteger.TWO).minus(TRUE);
    return algebra.sum(
        quotient, algebra.product(algebra.named(List.of("is 0", y), Interval.BIT), byZero));
  }

  private IntPolynomial shift(Op op, Term a, Term amount) {
    BigInteger factor = power(Bits.amount(amount.value(), a.width()));
    return op == Op.SHL
        ? algebra.product(lift(a), factor)
        : algebra.floor(read(a, op == Op.ASHR), factor);
  }

  /** A sum counts each bit of the or once, and each bit of the and once more. */
  private IntPolynomial bitwise(Op op, Term a, Term b) {
    IntPolynomial both = and(a, b);
    if (op == Op.AND) {
      return both;
    }
    IntPolynomial result =
        algebra.difference(
            algebra.sum(lift(a), lift(b)),
            op == Op.OR ? both : algebra.product(both, BigInteger.TWO));
    return a.width() == 1 ? algebra.within(result, Interval.BIT) : result;
  }

  private IntPolynomial and(Term a, Term b) {
    int width = a.width();
    BigInteger possible = a.known().max(width).and(b.known().max(width));
    if (possible.signum() == 0) {
      return IntPolynomial.of(ZERO);
    }
    IntPolynomial x = lift(a);
    IntPolynomial y = lift(b);
    if (b.isConstant() && b.value().xor(b.value().shiftLeft(1)).bitCount() <= MOST_MASK_EDGES) {
      return algebra.within(masked(x, b.value()), new Interval(ZERO, possible));
    }
    if (algebra.bounds(x).hull(algebra.bounds(y)).isWithin(Interval.BIT)) {
      return algebra.product(x, y);
    }
    if (algebra.bounds(x).isWithin(SIGN_MASK) || algebra.bounds(y).isWithin(SIGN_MASK)) {
      return algebra.product(x, y).negated();
    }
    return algebra.named(
        List.of("&", new HashSet<>(List.of(normalForm(a), normalForm(b))), width),
        new Interval(ZERO, possible));
  }

  /** Each run of ones in the mask keeps one field of bits. */
  private IntPolynomial masked(IntPolynomial value, BigInteger mask) {
    IntPolynomial sum = IntPolynomial.of(ZERO);
    for (int low = mask.getLowestSetBit(), end = low; low >= 0 && low < mask.bitLength(); low++) {
      if (low >= end && mask.testBit(low)) {
        end = low + mask.shiftRight(low).not().getLowestSetBit();
        IntPolynomial field = algebra.modulo(algebra.floor(value, power(low)), power(end - low));
        sum = algebra.sum(sum, algebra.product(field, power(low)));
      }
    }
    return sum;
  }

  private static IntPolynomial not(IntPolynomial bit) {
    return TRUE.minus(bit);
  }

  private static BigInteger power(int exponent) {
    return ONE.shiftLeft(exponent);
  }
}
