package dev.soundcheck.verify.internal.term;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Groups terms that are linked by shared variables. */
public final class IndependentGroups {
  private IndependentGroups() {}

  /** Returns the finest groups in which no two share a variable that {@code links}, in order. */
  public static List<List<Term>> of(List<Term> roots, Predicate<Term> links) {
    // Each term that has a linking variable beneath it joins the set of its operands that do.
    Map<Term, Term> parents = new HashMap<>();
    for (Term term : Dag.postOrder(roots, unused -> false)) {
      if (term.op() == Op.VARIABLE && links.test(term)) {
        parents.put(term, term);
      }
      Term leader = null;
      for (Term operand : term.operands()) {
        if (parents.containsKey(operand)) {
          Term other = find(parents, operand);
          leader = leader == null ? other : leader;
          parents.put(other, leader);
          parents.put(term, leader);
        }
      }
    }
    Map<Term, List<Term>> groups = new LinkedHashMap<>();
    for (Term root : roots) {
      groups
          .computeIfAbsent(
              parents.containsKey(root) ? find(parents, root) : root, unused -> new ArrayList<>())
          .add(root);
    }
    return new ArrayList<>(groups.values());
  }

  private static Term find(Map<Term, Term> parents, Term term) {
    Term at = term;
    for (Term parent = parents.getOrDefault(at, at);
        !parent.equals(at);
        parent = parents.getOrDefault(at, at)) {
      Term grandparent = parents.getOrDefault(parent, parent);
      parents.put(at, grandparent);
      at = grandparent;
    }
    return at;
  }
}
