package dev.soundcheck.verify.internal.engine.z3;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Bounds the degree of the polynomials that Z3's integer solver sees, so that it heeds its limit.
 *
 * <p>Z3 flattens nested products into monomials, so squaring a value five times gives a power of
 * 32. It then lists every way to split that monomial in two, and raises bounds to that power, in
 * steps that check no time limit. A term that is declared as a variable, and asserted equal to its
 * definition, means the same and has degree one.
 */
final class PolynomialDegree {
  /** A product of two terms has at most twice this degree. */
  private static final int HIGHEST = 4;

  private PolynomialDegree() {}

  /** Returns the terms of {@code condition} that must become variables. */
  static Set<Term> cuts(Term condition) {
    Set<Term> cuts = new HashSet<>();
    Map<Term, Integer> degrees = new HashMap<>();
    for (Term term : Dag.postOrder(condition)) {
      IntStream operands =
          term.operands().stream().mapToInt(t -> Objects.requireNonNull(degrees.get(t)));
      // A left shift is a product with a power of two.
      int degree =
          term.op() == Op.MUL || term.op() == Op.SHL
              ? operands.sum()
              : operands.max().orElse(term.isConstant() ? 0 : 1);
      if (degree > HIGHEST) {
        cuts.add(term);
      }
      degrees.put(term, degree > HIGHEST ? 1 : degree);
    }
    return cuts;
  }
}
