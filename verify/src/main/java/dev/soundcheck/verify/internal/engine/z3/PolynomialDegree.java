package dev.soundcheck.verify.internal.engine.z3;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Keeps from Z3's integer solver the conditions on which it ignores its time limit.
 *
 * <p>Z3 flattens nested products into monomials, so squaring a value 16 times gives a power of
 * 65,536. It then raises the value's bounds to that power, in multiplications of millions of bits
 * that no time-out, resource limit or interrupt can stop.
 */
final class PolynomialDegree {
  private static final int HIGHEST = 64;

  private PolynomialDegree() {}

  /** Returns whether a term of {@code condition} may become a polynomial of too high a degree. */
  static boolean isTooHigh(Term condition) {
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
        return true;
      }
      degrees.put(term, degree);
    }
    return false;
  }
}
