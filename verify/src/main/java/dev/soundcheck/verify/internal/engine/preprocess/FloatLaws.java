package dev.soundcheck.verify.internal.engine.preprocess;

import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * What every floating-point operator obeys, said without its circuit: when the result is NaN,
 * infinite or zero, and how it is ordered against the operands. Rounding is monotonic and keeps
 * every float, so an order that holds for the exact result holds for the rounded one.
 */
final class FloatLaws {
  private final Terms terms;
  private final Term application;
  private final FloatSort from;
  private final FloatSort to;
  private final Term a;
  private final Term b;
  private final Term result;
  private final List<Term> operands;
  private final List<Term> laws = new ArrayList<>();

  private FloatLaws(Terms terms, Term application, List<Term> operands, Term result) {
    this.terms = terms;
    this.application = application;
    this.from = FloatSort.ofOperand(application);
    this.to = FloatSort.ofResult(application);
    this.operands = operands;
    this.a = operands.get(0);
    this.b = operands.get(Math.min(1, operands.size() - 1));
    this.result = result;
  }

  /** Returns what holds if {@code result} is {@code application}'s operator on {@code operands}. */
  static Term of(Terms terms, Term application, List<Term> operands, Term result) {
    FloatLaws writer = new FloatLaws(terms, application, operands, result);
    writer.write();
    return terms.all(writer.laws);
  }

  private void write() {
    switch (application.op()) {
      case FADD -> sum();
      case FDIFF -> distance();
      case FMUL -> product();
      case FDIV -> quotient();
      case FREM -> {
        Term valid = isNaNExactlyIf(nan(a), nan(b), infinite(a), zero(b));
        given(valid, terms.and(terms.ule(result, a), terms.ult(result, b)));
        given(terms.and(valid, terms.ult(a, b)), terms.eq(result, a));
        given(terms.eq(a, b), terms.or(terms.not(valid), zero(result)));
      }
      case FSQRT -> {
        Term valid = keepsZeroAndInfinity();
        given(valid, terms.eq(infinite(a), infinite(result)));
        given(valid, terms.or(between(a, one()), between(one(), a)));
      }
      case FTRUNC, FCEIL, FROUND, FROUND_EVEN -> integral();
      case FSCALE -> {
        Term valid = keepsZeroAndInfinity();
        given(terms.and(valid, terms.sle(b, terms.constant(b.width(), 0))), terms.ule(result, a));
        given(terms.and(valid, terms.not(terms.isNegative(b))), terms.ule(a, result));
      }
      case FCONVERT -> {
        Term valid = keepsZeroAndInfinity();
        if (to.includes(from)) {
          given(
              valid,
              terms.and(terms.eq(zero(a), zero(result)), terms.eq(infinite(a), infinite(result))));
        }
      }
      case FROM_UNSIGNED -> {
        laws.add(terms.ite(zero(a), zero(result), between(one(), power(a.width()))));
        laws.add(terms.eq(terms.is(a, 1), terms.eq(result, one())));
      }
      case TO_UNSIGNED ->
          given(terms.ult(a, terms.constant(a.width(), from.power(0))), zero(result));
      case FMA -> fused();
      default -> throw new IllegalArgumentException(application.op() + " has no such laws");
    }
  }

  private void sum() {
    Term valid = isNaNExactlyIf(nan(a), nan(b));
    Term larger = terms.ite(terms.ult(a, b), b, a);
    // Adding one to the exponent field at least doubles a magnitude.
    Term binade = terms.constant(a.width(), BigInteger.ONE.shiftLeft(to.fractionBits()));
    given(
        valid, terms.and(terms.ule(larger, result), terms.ule(terms.sub(result, larger), binade)));
    given(terms.and(valid, terms.or(zero(a), zero(b))), terms.eq(result, larger));
  }

  private void distance() {
    Term valid = isNaNExactlyIf(nan(a), nan(b), terms.and(infinite(a), infinite(b)));
    Term larger = terms.ite(terms.ult(a, b), b, a);
    given(valid, terms.and(terms.ule(result, larger), terms.eq(terms.eq(a, b), zero(result))));
    given(
        terms.and(valid, terms.any(List.of(zero(a), zero(b), infinite(larger)))),
        terms.eq(result, larger));
  }

  private void product() {
    Term valid =
        isNaNExactlyIf(
            nan(a), nan(b), terms.and(zero(a), infinite(b)), terms.and(infinite(a), zero(b)));
    for (Term[] pair : new Term[][] {{a, b}, {b, a}}) {
      scales(valid, pair[0], terms.ule(pair[1], one()), terms.ule(one(), pair[1]));
    }
  }

  private void quotient() {
    Term valid =
        isNaNExactlyIf(nan(a), nan(b), terms.and(terms.eq(a, b), terms.or(zero(a), infinite(a))));
    scales(valid, a, terms.ule(one(), b), terms.ule(b, one()));
    given(terms.and(valid, zero(b)), infinite(result));
    given(terms.and(valid, infinite(b)), zero(result));
    given(terms.and(valid, terms.ule(a, b)), terms.ule(result, one()));
    given(terms.and(valid, terms.ule(b, a)), terms.ule(one(), result));
  }

  /** The result is {@code x} times a factor, which may be known to shrink it or to grow it. */
  private void scales(Term valid, Term x, Term shrinks, Term grows) {
    given(terms.and(valid, terms.or(zero(x), shrinks)), terms.ule(result, x));
    given(terms.and(valid, terms.or(infinite(x), grows)), terms.ule(x, result));
  }

  private void integral() {
    Term valid = keepsZeroAndInfinity();
    Term whole = power(to.fractionBits());
    given(valid, terms.ite(terms.ult(a, whole), terms.ule(result, whole), terms.eq(result, a)));
    given(valid, terms.or(zero(result), terms.ule(one(), result)));
    if (application.op() == Op.FTRUNC || application.op() == Op.FCEIL) {
      given(valid, application.op() == Op.FTRUNC ? terms.ule(result, a) : terms.ule(a, result));
    }
  }

  private void fused() {
    int top = to.width() - 1;
    List<Term> sizes = operands.stream().map(x -> terms.extract(x, 0, top)).toList();
    Term x = sizes.get(0);
    Term y = sizes.get(1);
    Term z = sizes.get(2);
    Term size = terms.extract(result, 0, top);
    Term sign = terms.extract(result, top, 1);
    Term productSign = terms.extract(terms.xor(a, b), top, 1);
    Term addendSign = terms.extract(operands.get(2), top, 1);
    Term alike = terms.eq(productSign, addendSign);
    Term noProduct = terms.or(zero(x), zero(y));
    Term hugeProduct = terms.or(infinite(x), infinite(y));
    Term clash = terms.or(noProduct, terms.and(infinite(z), terms.not(alike)));
    Term invalid = terms.any(List.of(nan(x), nan(y), nan(z), terms.and(hugeProduct, clash)));
    Term valid = terms.not(invalid);
    laws.add(
        terms.ite(
            invalid,
            terms.eq(result, terms.constant(top + 1, to.quietNaN())),
            terms.not(nan(size))));
    given(terms.and(valid, alike), terms.and(terms.eq(sign, addendSign), terms.ule(z, size)));
    given(terms.and(valid, hugeProduct), terms.and(infinite(size), terms.eq(sign, productSign)));
    given(
        terms.and(valid, terms.or(noProduct, infinite(z))),
        terms.and(
            terms.eq(size, z),
            terms.eq(sign, terms.and(addendSign, terms.or(alike, terms.not(zero(z)))))));
  }

  private Term keepsZeroAndInfinity() {
    Term valid = isNaNExactlyIf(nan(a));
    given(zero(a), zero(result));
    given(infinite(a), infinite(result));
    return valid;
  }

  /** Says when the result is NaN, and returns the condition that it is not. */
  private Term isNaNExactlyIf(Term... causes) {
    Term invalid = terms.any(List.of(causes));
    laws.add(
        terms.ite(
            invalid,
            terms.eq(result, terms.constant(result.width(), to.quietNaN())),
            terms.ule(result, terms.constant(result.width(), to.infinity()))));
    return terms.not(invalid);
  }

  private Term between(Term low, Term high) {
    return terms.and(terms.ule(low, result), terms.ule(result, high));
  }

  private Term nan(Term magnitude) {
    return terms.ult(infinity(magnitude), magnitude);
  }

  private Term infinite(Term magnitude) {
    return terms.eq(magnitude, infinity(magnitude));
  }

  private Term infinity(Term magnitude) {
    return terms.constant(magnitude.width(), (magnitude.equals(result) ? to : from).infinity());
  }

  private Term zero(Term value) {
    return terms.is(value, 0);
  }

  private Term one() {
    return power(0);
  }

  private Term power(int k) {
    return terms.constant(to.width() - 1, to.power(k));
  }

  private void given(Term condition, Term law) {
    laws.add(terms.implies(condition, law));
  }
}
