package dev.soundcheck.verify.internal.engine.algebra;

import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges the terms of a conjunction that have one normal form over the integers. That settles
 * products built from parts, remainders by summed chunks, and divisions done at another width.
 */
public final class IntegerSweeper {
  private static final int MOST_TERMS = 1500;

  /** A fact may bound a term only once a later fact has simplified it. */
  private static final int PASSES = 2;

  private IntegerSweeper() {}

  /**
   * Returns a condition with the same value as {@code condition}. Its conjuncts that are
   * comparisons are assumed while the rest is rewritten, and so are themselves kept as they are.
   */
  public static Term of(Terms terms, Term condition, Deadline deadline) {
    List<Term> order = Dag.postOrder(condition);
    if (order.size() > MOST_TERMS) {
      return condition;
    }
    List<Term> conjuncts = Dag.conjuncts(terms, condition);
    List<Term> facts = conjuncts.stream().filter(IntegerLifting::isFact).toList();
    try {
      IntegerLifting lifting = new IntegerLifting(terms, new IntegerAlgebra());
      for (int pass = 0; pass <= (facts.size() > 1 ? PASSES : 0); pass++) {
        lifting.restart();
        for (Term fact : facts) {
          if (deadline.hasPassed()) {
            return condition;
          }
          lifting.assume(fact);
        }
      }
      Map<Term, Term> merged = merge(terms, lifting, Dag.postOrder(conjuncts, term -> false));
      List<Term> parts = new ArrayList<>();
      for (Term conjunct : conjuncts) {
        parts.add(IntegerLifting.isFact(conjunct) ? conjunct : merged.get(conjunct));
      }
      return parts.equals(conjuncts) ? condition : terms.all(parts);
    } catch (IntegerAlgebra.Contradiction e) {
      return terms.bool(false);
    }
  }

  private static Map<Term, Term> merge(Terms terms, IntegerLifting lifting, List<Term> order) {
    Map<List<?>, Term> byForm = new HashMap<>();
    Map<Term, Term> merged = new HashMap<>();
    for (Term term : order) {
      IntPolynomial form = lifting.normalForm(term);
      merged.put(
          term,
          form.isConstant()
              ? terms.constant(term.width(), form.constant())
              : byForm.computeIfAbsent(
                  List.of(form, term.width()),
                  unused ->
                      terms.rebuild(term, term.operands().stream().map(merged::get).toList())));
    }
    return merged;
  }
}
