package dev.soundcheck.verify.internal.engine.preprocess;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Abstracts each wide product and quotient by a variable, of which only some simple laws are
 * assumed. Every real result obeys those laws, so if the abstraction is unsatisfiable, so is the
 * original. This settles the folds that move selects and casts around a multiply without
 * bit-blasting it.
 */
public final class NonlinearAbstraction {
  private static final int NARROWEST = 7;
  private static final int MOST_PAIRS = 400;

  /** An operator, its new operands, and the variable that stands for its result. */
  private record Application(Op op, Term a, Term b, Term result) {}

  private final Terms terms;
  private final List<Application> applications = new ArrayList<>();
  private final List<Term> laws = new ArrayList<>();

  private NonlinearAbstraction(Terms terms) {
    this.terms = terms;
  }

  /** Returns whether the condition has a multiply or divide that is hard to turn into bits. */
  public static boolean isWorthwhile(Term condition) {
    return Dag.postOrder(condition).stream().anyMatch(NonlinearAbstraction::isHard);
  }

  /** Returns whether the condition multiplies or divides two wide terms, neither a constant. */
  public static boolean hasWideProduct(Term condition) {
    return !wideProducts(condition).isEmpty();
  }

  /** Returns the products and quotients of two wide terms, neither a constant. */
  public static List<Term> wideProducts(Term condition) {
    List<Term> products = Dag.postOrder(condition);
    products.removeIf(
        term ->
            !isHard(term) || term.operand(1).isConstant() || term.operand(0).width() <= Byte.SIZE);
    return products;
  }

  private static boolean isHard(Term term) {
    if (!term.op().isMultiplicative() || term.operand(0).width() < NARROWEST) {
      return false;
    }
    Term factor = term.operand(1);
    return !factor.isConstant()
        || term.op().isDivision()
        || Bits.signed(factor.value(), factor.width()).bitLength() > 4;
  }

  public static Term of(Terms terms, Term condition) {
    NonlinearAbstraction abstraction = new NonlinearAbstraction(terms);
    Map<Term, Term> done = new HashMap<>();
    for (Term term : Dag.postOrder(condition)) {
      List<Term> operands = term.operands().stream().map(done::get).toList();
      done.put(
          term,
          isHard(term)
              ? abstraction.apply(term.op(), operands.get(0), operands.get(1))
              : terms.rebuild(term, operands));
    }
    abstraction.relatePairs();
    return terms.and(terms.all(abstraction.laws), Objects.requireNonNull(done.get(condition)));
  }

  private Term apply(Op op, Term a, Term b) {
    int width = a.width();
    boolean check = op == Op.UMUL_OVERFLOW || op == Op.SMUL_OVERFLOW;
    Term result = terms.variable(op.name(), check ? 1 : width);
    applications.add(new Application(op, a, b, result));
    // With a constant operand, the operator itself simplifies to something cheap.
    for (int value : new int[] {0, 1}) {
      Term constant = terms.constant(width, value);
      if (check) {
        laws.add(
            terms.implies(
                terms.or(terms.eq(a, constant), terms.eq(b, constant)), terms.not(result)));
      } else if (op == Op.MUL) {
        given(terms.eq(a, constant), result, terms.mul(constant, b));
        given(terms.eq(b, constant), result, terms.mul(a, constant));
      }
    }
    Term minusOne = terms.constant(width, -1);
    if (op == Op.MUL) {
      given(terms.eq(a, minusOne), result, terms.neg(b));
      given(terms.eq(b, minusOne), result, terms.neg(a));
      laws.add(
          terms.eq(
              terms.extract(result, 0, 1),
              terms.and(terms.extract(a, 0, 1), terms.extract(b, 0, 1))));
    } else if (op.isDivision()) {
      divisionLaws(op, a, b, result);
    }
    if (!check && !b.isConstant()) {
      powerLaws(op, a, b, result);
    }
    return result;
  }

  private void divisionLaws(Op op, Term a, Term b, Term result) {
    int width = a.width();
    boolean signed = op == Op.SDIV || op == Op.SREM;
    Term zero = terms.constant(width, 0);
    Term x = signed ? magnitude(a) : a;
    Term y = signed ? magnitude(b) : b;
    Term negative =
        !signed
            ? terms.bool(false)
            : op == Op.SREM
                ? terms.isNegative(a)
                : terms.xor(terms.isNegative(a), terms.isNegative(b));
    // The signed result is the unsigned one for the magnitudes, negated or not.
    Term size = terms.ite(negative, terms.neg(result), result);
    Term proper = terms.ne(y, zero);
    Term once = terms.and(terms.ule(y, x), terms.ult(terms.sub(x, y), y));
    if (op == Op.UDIV || op == Op.SDIV) {
      laws.add(terms.implies(proper, terms.ule(size, x)));
      laws.add(terms.eq(terms.ult(x, y), terms.eq(size, zero)));
      given(once, size, terms.constant(width, 1));
      given(terms.is(y, 1), size, x);
    } else {
      laws.add(terms.and(terms.ule(size, x), terms.implies(proper, terms.ult(size, y))));
      given(terms.ult(x, y), size, x);
      given(once, size, terms.sub(x, y));
    }
  }

  private void powerLaws(Op op, Term a, Term b, Term result) {
    if (op == Op.UREM) {
      given(isPowerOfTwo(b), result, terms.and(a, terms.sub(b, terms.constant(b.width(), 1))));
    }
  }

  private Term isPowerOfTwo(Term b) {
    return terms.and(
        terms.not(terms.is(b, 0)),
        terms.is(terms.and(b, terms.sub(b, terms.constant(b.width(), 1))), 0));
  }

  private void relatePairs() {
    int pairs = 0;
    for (int i = 0; i < applications.size(); i++) {
      for (int j = 0; j < i && pairs < MOST_PAIRS; j++) {
        Application p = applications.get(i);
        Application q = applications.get(j);
        if (p.a().width() == q.a().width()) {
          relate(p, q);
          pairs++;
        }
      }
    }
  }

  private void relate(Application p, Application q) {
    Term same = terms.and(terms.eq(p.a(), q.a()), terms.eq(p.b(), q.b()));
    if (p.op() == q.op()) {
      given(same, p.result(), q.result());
      if (p.op().isCommutative()) {
        given(terms.and(terms.eq(p.a(), q.b()), terms.eq(p.b(), q.a())), p.result(), q.result());
      }
      if (p.op() == Op.MUL) {
        signsOfProducts(p, q.a(), q.b(), q.result());
        signsOfProducts(p, q.b(), q.a(), q.result());
      }
    }
    boolean quotients = isQuotient(p) && isQuotient(q);
    if (p.op().isDivision()
        && q.op().isDivision()
        && isQuotient(p) == isQuotient(q)
        && (isSigned(p) || isSigned(q))) {
      Term alike =
          terms.and(
              terms.eq(size(p, p.a()), size(q, q.a())), terms.eq(size(p, p.b()), size(q, q.b())));
      given(alike, unsignedResult(p, quotients), unsignedResult(q, quotients));
    }
  }

  private void signsOfProducts(Application p, Term a, Term b, Term result) {
    Term oppositeA = terms.eq(p.a(), terms.neg(a));
    Term oppositeB = terms.eq(p.b(), terms.neg(b));
    given(terms.and(oppositeA, oppositeB), p.result(), result);
    given(
        terms.or(
            terms.and(oppositeA, terms.eq(p.b(), b)), terms.and(terms.eq(p.a(), a), oppositeB)),
        p.result(),
        terms.neg(result));
  }

  private Term unsignedResult(Application p, boolean quotient) {
    if (!isSigned(p)) {
      return p.result();
    }
    Term negative =
        quotient
            ? terms.xor(terms.isNegative(p.a()), terms.isNegative(p.b()))
            : terms.isNegative(p.a());
    return terms.ite(negative, terms.neg(p.result()), p.result());
  }

  private Term size(Application p, Term operand) {
    return isSigned(p) ? magnitude(operand) : operand;
  }

  private static boolean isQuotient(Application p) {
    return p.op() == Op.UDIV || p.op() == Op.SDIV;
  }

  private static boolean isSigned(Application p) {
    return p.op() == Op.SDIV || p.op() == Op.SREM;
  }

  private Term magnitude(Term a) {
    return terms.ite(terms.isNegative(a), terms.neg(a), a);
  }

  private void given(Term condition, Term a, Term b) {
    laws.add(terms.implies(condition, terms.eq(a, b)));
  }
}
