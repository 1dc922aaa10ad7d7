package dev.soundcheck.verify.internal.engine.preprocess;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Simplifies a conjunction by equality and unit propagation. The result is equisatisfiable with the
 * original.
 *
 * <p>A conjunct that fixes a variable lets it be substituted everywhere. Any other conjunct may be
 * taken as true inside the rest, and a term that a conjunct equates with a constant may be taken as
 * that constant. No conjunct is used inside itself, and a term is only ever replaced inside larger
 * terms, so by induction on size the new conjuncts imply the old.
 */
public final class ConjunctPropagation {
  private static final int MOST_ROUNDS = 24;
  private static final int NARROW = 12;

  private final Terms terms;
  private final Deque<Map<Term, Term>> eliminated = new ArrayDeque<>();
  private List<Term> conjuncts;

  public ConjunctPropagation(Terms terms, Term condition) {
    this.terms = terms;
    conjuncts = Dag.conjuncts(terms, condition);
    for (int round = 0; round < MOST_ROUNDS && !isFalse(); round++) {
      List<Term> before = conjuncts;
      if (!eliminateVariables()) {
        assumeParts();
      }
      if (conjuncts.equals(before)) {
        break;
      }
    }
  }

  public List<Term> conjuncts() {
    return conjuncts;
  }

  public boolean isFalse() {
    return conjuncts.contains(terms.bool(false));
  }

  /** Extends a model of the simplified parts to the variables that were replaced. */
  public Model complete(Model model) {
    Model result = model;
    for (Map<Term, Term> definitions : eliminated) {
      Map<Term, BigInteger> values = new HashMap<>();
      for (Map.Entry<Term, Term> definition : definitions.entrySet()) {
        values.put(definition.getKey(), result.value(definition.getValue()));
      }
      result = result.with(values);
    }
    return result;
  }

  private boolean eliminateVariables() {
    Map<Term, Term> definitions = new HashMap<>();
    Set<Term> used = new HashSet<>();
    for (Term part : conjuncts) {
      Term atom = part.op() == Op.NOT ? part.operand(0) : part;
      if (atom.op() == Op.VARIABLE) {
        define(definitions, used, atom, terms.bool(atom.equals(part)));
      } else if (part.op() == Op.EQ) {
        solve(definitions, used, part.operand(0), part.operand(1));
        solve(definitions, used, part.operand(1), part.operand(0));
      }
    }
    for (int i = 0; definitions.isEmpty() && i < conjuncts.size(); i++) {
      narrow(definitions, used, conjuncts.get(i));
    }
    if (definitions.isEmpty()) {
      return false;
    }
    eliminated.push(definitions);
    Substitution substitution = new Substitution(terms, definitions);
    replaceBy(conjuncts.stream().map(substitution::apply).toList());
    return true;
  }

  /** A term below a small bound is a narrower variable, extended. The bound itself stays. */
  private void narrow(Map<Term, Term> definitions, Set<Term> used, Term part) {
    Term atom = part.op() == Op.NOT ? part.operand(0) : part;
    int side = atom.equals(part) ? 0 : 1;
    if (atom.op() != Op.ULT || !atom.operand(1 - side).isConstant()) {
      return;
    }
    Term term = atom.operand(side);
    int bits =
        Math.max(
            1, atom.operand(1 - side).value().subtract(BigInteger.valueOf(1 - side)).bitLength());
    if (bits <= NARROW && bits < term.width()) {
      solve(definitions, used, term, terms.zext(terms.variable("low bits", bits), term.width()));
    }
  }

  /** Undoes the operators that lose nothing, down to a variable. */
  private void solve(Map<Term, Term> definitions, Set<Term> used, Term left, Term right) {
    Term term = left;
    Term value = right;
    while (term.op() != Op.VARIABLE) {
      Op op = term.op();
      if (op == Op.NOT) {
        value = terms.not(value);
      } else if ((op == Op.ADD || op == Op.SUB || op == Op.XOR) && term.operand(1).isConstant()) {
        value =
            terms.binary(
                op == Op.ADD ? Op.SUB : op == Op.SUB ? Op.ADD : op, value, term.operand(1));
      } else {
        return;
      }
      term = term.operand(0);
    }
    define(definitions, used, term, value);
  }

  /** The definitions of one round do not mention each other, so they can be put in at once. */
  private static void define(
      Map<Term, Term> definitions, Set<Term> used, Term variable, Term value) {
    if (definitions.containsKey(variable) || used.contains(variable)) {
      return;
    }
    List<Term> needed = value.isConstant() ? List.of() : Dag.variables(value);
    if (!needed.contains(variable) && Collections.disjoint(definitions.keySet(), needed)) {
      definitions.put(variable, value);
      used.addAll(needed);
    }
  }

  private void assumeParts() {
    Map<Term, Term> facts = new HashMap<>();
    Map<Term, Term> fixedBy = new HashMap<>();
    for (Term part : conjuncts) {
      Term atom = part.op() == Op.NOT ? part.operand(0) : part;
      Term value = terms.bool(atom.equals(part));
      if (!value.equals(facts.merge(atom, value, (old, unused) -> old))) {
        conjuncts = List.of(terms.bool(false));
        return;
      }
      if (part.op() == Op.EQ
          && part.operand(1).isConstant()
          && facts.putIfAbsent(part.operand(0), part.operand(1)) == null) {
        fixedBy.put(part, part.operand(0));
      }
    }
    Substitution substitution = new Substitution(terms, facts);
    List<Term> parts = new ArrayList<>();
    for (Term part : conjuncts) {
      Term fixed = fixedBy.get(part);
      if (fixed != null) {
        parts.add(terms.eq(substitution.applyBelow(fixed), part.operand(1)));
      } else {
        parts.add(
            part.op() == Op.NOT
                ? terms.not(substitution.applyBelow(part.operand(0)))
                : substitution.applyBelow(part));
      }
    }
    replaceBy(parts);
  }

  private void replaceBy(List<Term> parts) {
    Set<Term> flat = new LinkedHashSet<>();
    for (Term part : parts) {
      if (!part.isOnes()) {
        flat.addAll(Dag.conjuncts(terms, part));
      }
    }
    conjuncts = new ArrayList<>(flat);
  }
}
