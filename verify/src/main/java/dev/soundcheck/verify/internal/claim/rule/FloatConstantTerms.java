package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.FloatTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;

/** Turns the constant expressions and tests that {@link FloatConstants} defines into terms. */
final class FloatConstantTerms {
  private final Terms terms;

  FloatConstantTerms(Terms terms) {
    this.terms = terms;
  }

  /** Applies a function whose argument or result is a float. */
  Term apply(Builtin function, Type from, Type to, Term a, Term b) {
    if (!(from instanceof Type.Floating)) {
      return floats(to).fromInteger(a, function == Builtin.SITOFP);
    }
    FloatTerms in = floats(from);
    return switch (function) {
      case NEG -> in.negate(a);
      case ABS -> in.withSign(a, terms.bool(false));
      case ADD -> canonical(in, in.add(a, b));
      case SUB -> canonical(in, in.add(a, in.negate(b)));
      case MUL -> canonical(in, in.multiply(a, b));
      case SDIV -> canonical(in, in.divide(a, b));
      case SREM -> canonical(in, in.remainder(a, b));
      case FPEXT, FPTRUNC -> canonical(floats(to), floats(to).convert(in, a));
      case FPTOSI, FPTOUI -> saturate(in, a, to.width(), function == Builtin.FPTOSI);
      default -> throw new IllegalArgumentException(function + " takes no float");
    };
  }

  Term compare(Comparison comparison, Type type, Term a, Term b) {
    FloatTerms in = floats(type);
    return switch (comparison) {
      case EQ -> in.equal(a, b);
      case NE -> terms.not(in.equal(a, b));
      case SLT -> in.less(a, b);
      case SGT -> in.less(b, a);
      case SLE -> terms.or(in.less(a, b), in.equal(a, b));
      case SGE -> terms.or(in.less(b, a), in.equal(a, b));
      case UGT, UGE, ULT, ULE -> throw new IllegalArgumentException("no float is unsigned");
    };
  }

  Term property(Predicate predicate, Type type, Term a, Term b) {
    FloatTerms in = floats(type);
    return switch (predicate) {
      case NOT_NEGATIVE_ZERO -> terms.not(terms.and(in.isZero(a), in.sign(in.numeric(a))));
      case FP_IDENTICAL ->
          terms.or(
              terms.and(in.isNaN(a), in.isNaN(b)),
              terms.and(in.equal(a, b), terms.eq(in.sign(in.numeric(a)), in.sign(in.numeric(b)))));
      case FP_INTEGER -> terms.or(in.isNaN(a), in.equal(a, in.integral(a, Op.FTRUNC, Op.FTRUNC)));
      default -> throw new IllegalArgumentException(predicate + " is no test of floats");
    };
  }

  private Term saturate(FloatTerms in, Term x, int width, boolean signed) {
    Term least =
        terms.constant(width, signed ? BigInteger.ONE.shiftLeft(width - 1) : BigInteger.ZERO);
    Term limit = terms.ite(in.sign(x), least, terms.not(least));
    Term outside = terms.ite(in.isNaN(x), terms.constant(width, 0), limit);
    return terms.ite(in.fitsInteger(x, width, signed), in.toInteger(x, width), outside);
  }

  private static Term canonical(FloatTerms floats, Term x) {
    return floats.withNaN(floats.numeric(x), floats.constant(floats.sort().quietNaN()));
  }

  private FloatTerms floats(Type type) {
    Type.Floating format = (Type.Floating) type;
    return terms.floats(new FloatSort(format.exponentBits(), format.precision()));
  }
}
