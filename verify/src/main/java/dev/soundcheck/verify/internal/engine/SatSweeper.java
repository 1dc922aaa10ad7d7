package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * SAT sweeping: merges equal operands of multiplies and divides, so that the operations merge too.
 * Terms that agree on a few random inputs are candidates, and a BDD proves each pair equal.
 */
final class SatSweeper {
  private static final int SAMPLES = 6;
  private static final int MOST_PROOFS = 24;
  private static final long BUDGET = 30_000;

  private SatSweeper() {}

  /** Returns a condition with the same value as {@code condition}. */
  static Term of(Terms terms, Term condition, long seed) {
    List<Term> order = Dag.postOrder(condition);
    Set<Term> operands = new HashSet<>();
    order.stream()
        .filter(term -> term.op().isMultiplicative())
        .forEach(term -> operands.addAll(term.operands()));
    List<Model> samples = samples(Dag.variables(condition), seed);
    Map<List<BigInteger>, Term> first = new HashMap<>();
    Map<Term, Term> same = new HashMap<>();
    int proofs = 0;
    for (Term term : order) {
      if (term.width() == 1 || !operands.contains(term)) {
        continue;
      }
      Term earlier =
          first.putIfAbsent(
              samples.stream().map(model -> model.value(term).setBit(term.width())).toList(), term);
      if (earlier != null && proofs++ < MOST_PROOFS) {
        Substitution known = new Substitution(terms, same);
        Term differ = terms.ne(known.apply(earlier), known.apply(term));
        if (differ.isZero()
            || BddEngine.solve(terms, differ, List.of(), BUDGET) instanceof Answer.Unsat) {
          same.put(term, known.apply(earlier));
        }
      }
    }
    return terms.substitute(condition, same);
  }

  private static List<Model> samples(List<Term> variables, long seed) {
    Random random = new Random(seed);
    List<Model> samples = new ArrayList<>();
    for (int i = 0; i < SAMPLES; i++) {
      Map<Term, BigInteger> values = new HashMap<>();
      for (Term variable : variables) {
        values.put(
            variable,
            new BigInteger(i < 2 ? Math.min(3, variable.width()) : variable.width(), random));
      }
      samples.add(new Model(values));
    }
    return samples;
  }
}
