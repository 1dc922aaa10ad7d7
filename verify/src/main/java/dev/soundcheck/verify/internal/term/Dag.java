package dev.soundcheck.verify.internal.term;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Walks terms without recursion. */
public final class Dag {
  private Dag() {}

  /** Returns the terms under {@code root}, itself last, each after its operands. */
  public static List<Term> postOrder(Term root) {
    return postOrder(List.of(root), term -> false);
  }

  /** Returns the terms under the roots, each after its operands, not entering any that is done. */
  public static List<Term> postOrder(Collection<Term> roots, Predicate<Term> done) {
    List<Term> order = new ArrayList<>();
    BitSet entered = new BitSet();
    BitSet listed = new BitSet();
    Deque<Term> stack = new ArrayDeque<>(roots);
    while (!stack.isEmpty()) {
      Term term = stack.peek();
      if (entered.get(term.id())) {
        stack.pop();
        if (!listed.get(term.id())) {
          listed.set(term.id());
          order.add(term);
        }
      } else if (done.test(term)) {
        stack.pop();
      } else {
        entered.set(term.id());
        for (int i = term.operands().size() - 1; i >= 0; i--) {
          if (!entered.get(term.operand(i).id())) {
            stack.push(term.operand(i));
          }
        }
      }
    }
    return order;
  }

  /** Returns the variables under the roots, oldest first. */
  public static List<Term> variables(Collection<Term> roots) {
    List<Term> variables = postOrder(roots, term -> false);
    variables.removeIf(term -> term.op() != Op.VARIABLE);
    variables.sort(Term.BY_ID);
    return variables;
  }

  /** Returns the variables under {@code root}, oldest first. */
  public static List<Term> variables(Term root) {
    return variables(List.of(root));
  }

  /** Returns conditions, none a conjunction, that all hold exactly when {@code condition} does. */
  public static List<Term> conjuncts(Terms terms, Term condition) {
    return flatten(terms, condition, Op.AND, Op.OR);
  }

  /**
   * Returns conditions, none a disjunction, one of which holds exactly when {@code condition} does.
   */
  public static List<Term> disjuncts(Terms terms, Term condition) {
    return flatten(terms, condition, Op.OR, Op.AND);
  }

  private static List<Term> flatten(Terms terms, Term condition, Op op, Op dual) {
    List<Term> parts = new ArrayList<>();
    Set<Term> seen = new HashSet<>();
    Deque<Term> stack = new ArrayDeque<>(List.of(condition));
    while (!stack.isEmpty()) {
      Term term = stack.pop();
      if (!seen.add(term)) {
        continue;
      }
      if (term.op() == op) {
        stack.push(term.operand(1));
        stack.push(term.operand(0));
      } else if (term.op() == Op.NOT && term.operand(0).op() == dual) {
        stack.push(terms.not(term.operand(0).operand(1)));
        stack.push(terms.not(term.operand(0).operand(0)));
      } else {
        parts.add(term);
      }
    }
    return parts;
  }
}
