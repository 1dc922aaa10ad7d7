package dev.soundcheck.verify.internal.engine.eval;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Evaluates a condition on a batch of inputs at once, with one array for each term. Each operator
 * is then a loop without branches, which the JIT compiler turns into vector instructions. Every
 * term must have at most 64 bits.
 */
final class BatchEvaluator {
  private final List<Term> steps = new ArrayList<>();
  private final List<long[][]> arrays = new ArrayList<>();
  private final Map<Term, long[]> byTerm = new HashMap<>();
  private final long[] result;

  /**
   * @param order the condition's terms, each after its operands
   */
  BatchEvaluator(List<Term> order, int batch) {
    Map<Term, Term> lastUser = new HashMap<>();
    for (Term term : order) {
      for (Term operand : term.operands()) {
        lastUser.put(operand, term);
      }
    }
    // Arrays are used again once their term is dead, so that they stay in the cache.
    Deque<long[]> free = new ArrayDeque<>();
    for (Term term : order) {
      long[] out = term.operands().isEmpty() || free.isEmpty() ? new long[batch] : free.pop();
      byTerm.put(term, out);
      if (term.isConstant()) {
        Arrays.fill(out, term.value().longValue());
      } else if (!term.operands().isEmpty()) {
        long[][] used = {out, out, out, out};
        for (int i = 0; i < term.operands().size(); i++) {
          Term operand = term.operand(i);
          used[i + 1] = of(operand);
          if (!operand.operands().isEmpty() && lastUser.remove(operand, term)) {
            free.push(used[i + 1]);
          }
        }
        steps.add(term);
        arrays.add(used);
      }
    }
    result = of(order.get(order.size() - 1));
  }

  static boolean supports(List<Term> order) {
    for (Term term : order) {
      if (!Kernels.handles(term)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the array of a variable, for the caller to fill. */
  long[] of(Term term) {
    return Objects.requireNonNull(byTerm.get(term));
  }

  /** Returns the first position in the batch at which the condition holds, or -1. */
  int firstHit() {
    for (int i = 0; i < steps.size(); i++) {
      long[][] used = arrays.get(i);
      Kernels.run(steps.get(i), used[0], used[1], used[2], used[3]);
    }
    return Kernels.firstSet(result);
  }

  /** Returns at how many positions in the batch the condition holds. */
  int countHits() {
    long count = 0;
    for (int i = firstHit(); i >= 0 && i < result.length; i++) {
      count += result[i];
    }
    return (int) count;
  }

  Model model(List<Term> variables, int position) {
    Map<Term, BigInteger> values = new HashMap<>();
    for (Term variable : variables) {
      values.put(variable, Bits.unsigned(of(variable)[position]));
    }
    return new Model(values);
  }
}
