package dev.soundcheck.verify.internal.term;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The rules for arithmetic, shifts and comparisons. */
final class ArithmeticRules {
  private final Terms terms;
  private final Simplifier log;

  ArithmeticRules(Terms terms, Simplifier log) {
    this.terms = terms;
    this.log = log;
  }

  @Nullable Term apply(TermRequest node) {
    if (node.operands().size() < 2) {
      return null;
    }
    Op op = node.op();
    Term a = node.a();
    Term b = node.b();
    Term logic = a.width() == 1 ? oneBit(op, a, b) : null;
    if (logic != null) {
      return log.by(Simplification.ONE_BIT, logic);
    }
    Op unsigned = unsigned(op);
    if (unsigned != null && isNotNegative(a) && (op == Op.ASHR || isNotNegative(b))) {
      return log.by(Simplification.NOT_NEGATIVE, terms.binary(unsigned, a, b));
    }
    return switch (op) {
      case SHL, LSHR, ASHR -> b.isZero() ? log.by(Simplification.SHIFT_BY_ZERO, a) : null;
      case MUL -> product(a, b);
      case UDIV, UREM -> division(op, a, b);
      case UMUL_OVERFLOW, SMUL_OVERFLOW -> overflow(op == Op.SMUL_OVERFLOW, a, b);
      case EQ, ULT, SLT -> comparison(op, a, b);
      default -> null;
    };
  }

  private @Nullable Term oneBit(Op op, Term a, Term b) {
    return switch (op) {
      case ADD, SUB -> terms.xor(a, b);
      case MUL -> terms.and(a, b);
      case EQ -> terms.not(terms.xor(a, b));
      case ULT -> terms.and(terms.not(a), b);
      case SLT -> terms.and(a, terms.not(b));
      default -> null;
    };
  }

  private static @Nullable Op unsigned(Op op) {
    return switch (op) {
      case SDIV -> Op.UDIV;
      case SREM -> Op.UREM;
      case ASHR -> Op.LSHR;
      case SLT -> Op.ULT;
      default -> null;
    };
  }

  private @Nullable Term product(Term a, Term b) {
    if (isPowerOfTwo(b)) {
      return log.by(Simplification.POWER_OF_TWO, terms.binary(Op.SHL, a, logarithm(b)));
    }
    Term choice = Simplifier.isChoiceOfConstants(a) ? a : b;
    if (Simplifier.isChoiceOfConstants(choice)) {
      Term other = choice.equals(a) ? b : a;
      return log.by(
          Simplification.PRODUCT_OF_CHOICE,
          terms.ite(
              choice.operand(0),
              terms.mul(other, choice.operand(1)),
              terms.mul(other, choice.operand(2))));
    }
    return null;
  }

  private @Nullable Term division(Op op, Term a, Term b) {
    int width = a.width();
    if (isPowerOfTwo(b)) {
      return log.by(
          Simplification.POWER_OF_TWO,
          op == Op.UDIV
              ? terms.binary(Op.LSHR, a, logarithm(b))
              : terms.and(a, terms.constant(width, b.value().subtract(ONE))));
    }
    int filled = Math.max(filled(a), filled(b));
    if (filled >= width) {
      return null;
    }
    Term divisor = terms.zext(b, filled);
    Term narrow = terms.zext(terms.binary(op, terms.zext(a, filled), divisor), width);
    return log.by(
        Simplification.NARROW_DIVISION,
        op == Op.UREM
            ? narrow
            : terms.ite(terms.is(divisor, 0), terms.constant(width, -1), narrow));
  }

  private @Nullable Term overflow(boolean signed, Term a, Term b) {
    int width = a.width();
    BigInteger greatest = Bits.mask(signed ? width - 1 : width);
    if (magnitude(a, signed).multiply(magnitude(b, signed)).compareTo(greatest) <= 0) {
      return log.by(Simplification.SMALL_PRODUCT, terms.bool(false));
    }
    if (!b.isConstant()) {
      return null;
    }
    if (!signed) {
      return log.by(
          Simplification.OVERFLOW_BY_CONSTANT,
          terms.ult(terms.constant(width, greatest.divide(b.value())), a));
    }
    // Division rounds towards zero, which is inwards at both bounds. Only least / -1 is too large.
    BigInteger factor = Bits.signed(b.value(), width);
    BigInteger one = greatest.divide(factor);
    BigInteger other = greatest.not().divide(factor).min(greatest);
    return log.by(
        Simplification.OVERFLOW_BY_CONSTANT,
        terms.or(
            terms.slt(a, terms.constant(width, one.min(other))),
            terms.slt(terms.constant(width, one.max(other)), a)));
  }

  private @Nullable Term comparison(Op op, Term a, Term b) {
    if (a.equals(b)) {
      return log.by(Simplification.SETTLED_COMPARISON, terms.bool(op == Op.EQ));
    }
    Term result = op == Op.EQ ? equality(a, b) : order(op == Op.SLT, a, b);
    if (result != null) {
      return result;
    }
    boolean extended = a.op() == Op.SEXT || (a.op() == Op.ZEXT && op != Op.SLT);
    if (extended && b.op() == a.op() && a.operand(0).width() == b.operand(0).width()) {
      return log.by(Simplification.NARROW_COMPARISON, terms.binary(op, a.operand(0), b.operand(0)));
    }
    return null;
  }

  private @Nullable Term equality(Term a, Term b) {
    BigInteger clash =
        a.known().ones().and(b.known().zeros()).or(a.known().zeros().and(b.known().ones()));
    return clash.signum() != 0
        ? log.by(Simplification.SETTLED_COMPARISON, terms.bool(false))
        : null;
  }

  private @Nullable Term order(boolean signed, Term a, Term b) {
    if (greatest(a, signed).compareTo(least(b, signed)) < 0) {
      return log.by(Simplification.SETTLED_COMPARISON, terms.bool(true));
    }
    if (least(a, signed).compareTo(greatest(b, signed)) >= 0) {
      return log.by(Simplification.SETTLED_COMPARISON, terms.bool(false));
    }
    int width = a.width();
    if (a.isConstant()) {
      // The comparison is not settled, so the constant is not the greatest, and has a successor.
      Term next = terms.constant(width, a.value().add(ONE));
      return log.by(
          Simplification.CONSTANT_ON_THE_RIGHT,
          terms.not(signed ? terms.slt(b, next) : terms.ult(b, next)));
    }
    if (!b.isConstant()) {
      return null;
    }
    BigInteger first = signed ? Bits.signBit(width) : BigInteger.ZERO;
    if (b.equals(terms.constant(width, first.add(ONE)))) {
      return log.by(Simplification.COMPARISON_AT_EDGE, terms.eq(a, terms.constant(width, first)));
    }
    if (b.equals(terms.constant(width, first.subtract(ONE)))) {
      return log.by(Simplification.COMPARISON_AT_EDGE, terms.ne(a, b));
    }
    return null;
  }

  private static BigInteger least(Term term, boolean signed) {
    return signed ? term.known().signedMin(term.width()) : term.known().ones();
  }

  private static BigInteger greatest(Term term, boolean signed) {
    return signed ? term.known().signedMax(term.width()) : term.known().max(term.width());
  }

  private static BigInteger magnitude(Term term, boolean signed) {
    Term inner = signed && term.op() == Op.SEXT ? term.operand(0) : term;
    return least(inner, signed).abs().max(greatest(inner, signed).abs());
  }

  private static int filled(Term term) {
    return Math.max(1, term.known().max(term.width()).bitLength());
  }

  private static boolean isNotNegative(Term term) {
    return term.known().zeros().testBit(term.width() - 1);
  }

  private static boolean isPowerOfTwo(Term term) {
    return term.isConstant() && term.value().bitCount() == 1;
  }

  private Term logarithm(Term power) {
    return terms.constant(power.width(), power.value().getLowestSetBit());
  }
}
