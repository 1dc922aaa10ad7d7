package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces products and quotients by variables, so that an induction step is linear arithmetic.
 * Every model of a condition extends to a model of its abstraction, in which each new variable has
 * the value that it stands for. So the abstraction can only add failures.
 *
 * <p>A closed form has the product {@code k * step}, and the iteration before it has {@code (k - 1)
 * * step}. These become P and {@code P - step}, which is all that the step of a recurrence needs. A
 * trip count needs {@link ProductLaws} too.
 */
final class ProductAbstraction {
  /** A constant factor of at most this many bits costs a solver little. */
  private static final int SMALL_FACTOR = 4;

  /** What a new variable stands for. The operands may have earlier new variables in them. */
  record Hidden(String operation, Term a, Term b) {}

  /**
   * The new variables. Queries that share them also share their terms. They are made as addresses
   * are, since both stand in many sums and comparisons, which are far quicker over the integers.
   */
  static final class Variables {
    private final Terms terms;
    final Map<Hidden, Term> known = new LinkedHashMap<>();

    Variables(Terms terms) {
      this.terms = terms;
    }

    /** Returns the variable for an operation, which has a name of its own, on two operands. */
    Term of(String operation, int width, Term a, Term b) {
      return known.computeIfAbsent(
          new Hidden(operation, a, b), unused -> terms.address(operation, width));
    }
  }

  /** The low bits of a counter, plus a constant. */
  private record Iteration(Term counter, BigInteger offset) {}

  private final Terms terms;
  private final Variables variables;
  private final Set<Term> counters;
  private final boolean hidesAll;
  private final boolean ordered;
  private final ProductLaws laws;

  /**
   * Prepares to abstract one query.
   *
   * @param hidesAll whether to hide every product and quotient of two unknowns, and not only the
   *     products of a counter
   * @param ordered whether to hide those with a constant too, and to add all the laws
   */
  ProductAbstraction(Variables variables, Set<Term> counters, boolean hidesAll, boolean ordered) {
    this.terms = variables.terms;
    this.variables = variables;
    this.counters = counters;
    this.hidesAll = hidesAll;
    this.ordered = ordered;
    this.laws = new ProductLaws(terms, variables);
  }

  /** Replaces each condition by its abstraction. */
  <K> void weaken(Map<K, Term> conditions) {
    Map<Term, Term> done = new HashMap<>();
    for (Term term : Dag.postOrder(conditions.values(), unused -> false)) {
      List<Term> operands = term.operands().stream().map(done::get).toList();
      Term hidden =
          term.op().isMultiplicative() ? hide(term, operands.get(0), operands.get(1)) : null;
      if (hidden == null) {
        hidden = operands.equals(term.operands()) ? term : terms.rebuild(term, operands);
      }
      done.put(term, hidden);
      if (counters.contains(term)) {
        laws.addCounter(term);
      }
    }
    Term known = ordered ? laws.all() : laws.atZero();
    conditions.replaceAll(
        (key, condition) -> terms.and(known, Objects.requireNonNull(done.get(condition))));
  }

  /** Returns what stands for {@code term} with the operands a and b, or null if it stays. */
  private @Nullable Term hide(Term term, Term a, Term b) {
    if (!ordered && (a.isConstant() || b.isConstant())) {
      return null;
    }
    if (term.op() == Op.MUL && b.isOnes()) {
      return null;
    }
    Iteration left = iteration(a);
    Iteration at = left != null ? left : iteration(b);
    Term step = left != null ? b : a;
    if (at != null && term.op() == Op.MUL) {
      return laws.stepped(at.counter, at.offset, step);
    }
    if (at != null && ordered && term.op() == Op.UMUL_OVERFLOW) {
      Term overflows = laws.overflows(at.counter, at.offset, step);
      if (overflows != null) {
        return overflows;
      }
    }
    if (!ordered) {
      return hidesAll ? variables.of(term.op().name(), term.width(), a, b) : null;
    }
    return switch (term.op()) {
      case MUL -> product(a, b);
      case UMUL_OVERFLOW -> laws.product(term.op(), a, b);
      case UDIV, UREM -> laws.division(term.op(), a, b);
      case SDIV, SREM ->
          terms.ite(
              terms.or(terms.isNegative(a), terms.isNegative(b)),
              variables.of(term.op().name(), term.width(), a, b),
              laws.division(term.op() == Op.SDIV ? Op.UDIV : Op.UREM, a, b));
      default -> variables.of(term.op().name(), term.width(), a, b);
    };
  }

  private Term product(Term a, Term b) {
    Term low = laws.product(Op.MUL, a, b);
    if (b.isConstant() && Bits.signed(b.value(), b.width()).bitLength() <= SMALL_FACTOR) {
      laws.add(terms.eq(low, terms.mul(a, b)));
    }
    return low;
  }

  /** Returns the counter and the constant whose sum has the bits of {@code term}, if any do. */
  private @Nullable Iteration iteration(Term term) {
    BigInteger offset = BigInteger.ZERO;
    Term rest = term;
    while (!counters.contains(rest)) {
      if ((rest.op() == Op.ADD || rest.op() == Op.SUB) && rest.operand(1).isConstant()) {
        BigInteger more = rest.operand(1).value();
        offset = rest.op() == Op.ADD ? offset.add(more) : offset.subtract(more);
      } else if (rest.op() != Op.EXTRACT || rest.low() != 0) {
        return null;
      }
      rest = rest.operand(0);
    }
    return new Iteration(rest, offset);
  }
}
