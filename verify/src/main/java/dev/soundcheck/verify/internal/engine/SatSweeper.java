package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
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
 * SAT sweeping: merges equal operands of multiplies and divides, so that the operations merge too,
 * and drops the arms of choices that are never taken. Terms that agree on a few random inputs are
 * candidates, and a BDD proves each pair equal.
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
    Set<Term> tests = new HashSet<>();
    Map<Term, Term> cuts = new HashMap<>();
    for (Term term : order) {
      if (term.op().isMultiplicative()) {
        operands.addAll(term.operands());
        if (!term.operand(1).isConstant()) {
          cuts.put(term, terms.variable("cut", term.width()));
        }
      } else if (term.op() == Op.ITE) {
        tests.add(term.operand(0));
      }
    }
    List<Model> samples = samples(Dag.variables(condition), seed);
    Map<List<BigInteger>, Term> first = new HashMap<>();
    for (Term truth : List.of(terms.bool(false), terms.bool(true))) {
      first.put(signature(truth, samples), truth);
    }
    // What holds whatever the products are, holds for their true values.
    Substitution linear = new Substitution(terms, cuts);
    Map<Term, Term> same = new HashMap<>();
    int proofs = 0;
    for (Term term : order) {
      if ((term.op() == Op.VARIABLE && term.width() == 1)
          || !(term.width() == 1 ? tests : operands).contains(term)) {
        continue;
      }
      List<BigInteger> signature = signature(term, samples);
      Term earlier = term.width() == 1 ? first.get(signature) : first.putIfAbsent(signature, term);
      if (earlier != null && proofs++ < MOST_PROOFS) {
        Substitution known = new Substitution(terms, same);
        Term differ = terms.ne(known.apply(earlier), known.apply(term));
        Term weaker = linear.apply(differ);
        if (isFalse(terms, weaker)
            || (term.width() > 1 && !weaker.equals(differ) && isFalse(terms, differ))) {
          same.put(term, known.apply(earlier));
        }
      }
    }
    return terms.substitute(condition, same);
  }

  private static List<BigInteger> signature(Term term, List<Model> samples) {
    return samples.stream().map(model -> model.value(term).setBit(term.width())).toList();
  }

  private static boolean isFalse(Terms terms, Term condition) {
    return condition.isZero()
        || BddEngine.solve(terms, condition, List.of(), BUDGET) instanceof Answer.Unsat;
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
