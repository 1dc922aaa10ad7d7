package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Identifies terms that are the same polynomial, which settles what follows from associativity and
 * distributivity. The first term made for a polynomial stands for it. Terms are not rebuilt in a
 * normal form, as that would lose the sharing between a sum and its overflow check.
 */
final class Polynomials {
  private final Terms terms;
  private final TermTable table;
  private final Simplifier log;
  private final Set<Term> cancelling = new HashSet<>();
  private final Map<Term, Polynomial> byTerm = new HashMap<>();
  private final Map<Polynomial, Term> byPolynomial = new HashMap<>();
  private final Map<Polynomial, Term> equalitiesByDifference = new HashMap<>();

  Polynomials(Terms terms, TermTable table, Simplifier log) {
    this.terms = terms;
    this.table = table;
    this.log = log;
  }

  /** Returns the term that stands for {@code term}, which may be itself. */
  Term representative(Term term) {
    if (term.op() == Op.EQ) {
      return equality(term);
    }
    Polynomial polynomial = term.width() == 1 ? null : expand(term);
    if (polynomial == null || !polynomial.isSmall()) {
      return term;
    }
    BigInteger value = polynomial.asConstant();
    Term other = value != null ? terms.constant(term.width(), value) : polynomial.asAtom();
    if (other == null) {
      other =
          losesNothing(term, polynomial)
              ? byPolynomial.putIfAbsent(polynomial, term)
              : byPolynomial.get(polynomial);
    }
    if (other == null || other.equals(term)) {
      byTerm.put(term, polynomial);
      return term;
    }
    return log.by(Simplification.SAME_POLYNOMIAL, other);
  }

  private Term equality(Term term) {
    Polynomial a = of(term.operand(0));
    Polynomial b = of(term.operand(1));
    Polynomial difference = a.minus(b);
    BigInteger value = difference.asConstant();
    Term other =
        value != null ? terms.bool(value.signum() == 0) : equalitiesByDifference.get(difference);
    if (other != null) {
      return log.by(Simplification.SAME_DIFFERENCE, other);
    }
    if (losesNothing(term, difference)) {
      equalitiesByDifference.put(difference, term);
      equalitiesByDifference.put(b.minus(a), term);
    }
    return term;
  }

  /**
   * A term in which a variable cancels must not represent other terms, or they would gain that
   * variable.
   */
  private boolean losesNothing(Term term, Polynomial polynomial) {
    Set<Term> kept = polynomial.factors();
    // A shift's amount lives on in its power.
    for (Term operand : term.op() == Op.SHL ? List.of(term.operand(0)) : term.operands()) {
      if (cancelling.contains(operand) || !kept.containsAll(of(operand).factors())) {
        cancelling.add(term);
        return false;
      }
    }
    return true;
  }

  private @Nullable Polynomial expand(Term term) {
    int width = term.width();
    Term a = term.operand(0);
    Term b = term.operand(term.operands().size() - 1);
    return switch (term.op()) {
      case NOT -> Polynomial.constant(width, Bits.mask(width)).minus(of(a));
      case ADD -> of(a).plus(of(b));
      case SUB -> of(a).minus(of(b));
      case MUL -> of(a).times(of(b));
      // With no bit in common there is no carry.
      case OR, XOR ->
          a.known().max(width).andNot(b.known().zeros()).signum() == 0 ? of(a).plus(of(b)) : null;
      // An oversized shift gives zero, and so does the power.
      case SHL -> of(a).times(Polynomial.atom(power(b)));
      // Also for a zero divisor, where the remainder is the dividend.
      case UREM -> of(a).minus(of(terms.binary(Op.UDIV, a, b)).times(of(b)));
      case SREM -> of(a).minus(of(terms.binary(Op.SDIV, a, b)).times(of(b)));
      default -> null;
    };
  }

  private Term power(Term exponent) {
    Term one = terms.constant(exponent.width(), 1);
    return exponent.isConstant()
        ? terms.binary(Op.SHL, one, exponent)
        : table.node(new TermRequest(Op.SHL, one.width(), 0, List.of(one, exponent)));
  }

  private Polynomial of(Term term) {
    Polynomial polynomial = byTerm.get(term);
    return polynomial != null ? polynomial : Polynomial.atom(term);
  }
}
