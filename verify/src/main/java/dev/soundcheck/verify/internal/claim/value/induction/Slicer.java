package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Weakens a hypothesis by leaving out the atoms that speak of irrelevant variables. The result is
 * implied by the hypothesis, so what follows from the result is true. In a large function, most of
 * a path's condition has no bearing on any one statement.
 */
final class Slicer {
  private final Terms terms;
  private final Map<Term, List<Term>> variables = new HashMap<>();
  private final Map<Term, Term> selectors = new HashMap<>();
  private final Set<Term> freed = new HashSet<>();

  Slicer(Terms terms) {
    this.terms = terms;
  }

  /**
   * Returns a way to weaken conditions, which keeps only the atoms whose variables are all
   * relevant.
   */
  UnaryOperator<Term> keeping(Predicate<Term> relevant) {
    Map<Term, Bounds> done = new HashMap<>();
    return root -> {
      for (Term term :
          Dag.postOrder(List.of(root), each -> done.containsKey(each) || !isConnective(each))) {
        if (!done.containsKey(term) && isConnective(term)) {
          done.put(
              term,
              combined(
                  term,
                  term.operands().stream()
                      .map(operand -> bounds(operand, done, relevant))
                      .toList()));
        }
      }
      return bounds(root, done, relevant).weaker;
    };
  }

  /**
   * Returns a way to give each if-then-else whose condition is irrelevant a new variable for it. A
   * phi outside a loop merges values by conditions on the whole path. Without this, {@link
   * #keeping} would drop every atom that mentions the phi, such as the test of a loop that it
   * bounds.
   */
  UnaryOperator<Term> freeingSelectors(Predicate<Term> relevant) {
    Map<Term, Term> done = new HashMap<>();
    Set<Term> irrelevant = new HashSet<>();
    return root -> {
      for (Term term : Dag.postOrder(List.of(root), done::containsKey)) {
        List<Term> operands = new ArrayList<>(term.operands().stream().map(done::get).toList());
        if (term.op() == Op.ITE && irrelevant.contains(term.operand(0))) {
          operands.set(
              0,
              selectors.computeIfAbsent(term.operand(0), unused -> terms.variable("selector", 1)));
          freed.add(operands.get(0));
        }
        boolean foreign =
            term.op() == Op.VARIABLE
                ? !relevant.test(term)
                : term.operands().stream()
                    .skip(term.op() == Op.ITE ? 1 : 0)
                    .anyMatch(irrelevant::contains);
        if (foreign) {
          irrelevant.add(term);
        }
        done.put(term, operands.equals(term.operands()) ? term : terms.rebuild(term, operands));
      }
      return Objects.requireNonNull(done.get(root));
    };
  }

  /**
   * Returns a condition with a new variable for each term that lies more than {@code depth}
   * operators below it. That is satisfiable whenever the condition is.
   */
  Term shallow(Term condition, int depth) {
    Set<Term> seen = new HashSet<>(List.of(condition));
    List<Term> level = List.of(condition);
    for (int i = 0; i < depth; i++) {
      level = level.stream().flatMap(term -> term.operands().stream()).filter(seen::add).toList();
    }
    Map<Term, Term> cut = new HashMap<>();
    for (Term term : level) {
      if (!term.operands().isEmpty()) {
        cut.put(term, terms.variable("cut", term.width()));
      }
    }
    return new Substitution(terms, cut).apply(condition);
  }

  /** A condition that a term implies, and one that implies the term. Negation swaps them. */
  private record Bounds(Term weaker, Term stronger) {}

  private Bounds bounds(Term term, Map<Term, Bounds> done, Predicate<Term> relevant) {
    return done.computeIfAbsent(
        term,
        atom ->
            variables.computeIfAbsent(atom, Dag::variables).stream()
                    .allMatch(relevant.or(freed::contains))
                ? new Bounds(atom, atom)
                : new Bounds(terms.bool(true), terms.bool(false)));
  }

  private Bounds combined(Term connective, List<Bounds> parts) {
    if (connective.op() == Op.NOT) {
      return new Bounds(terms.not(parts.get(0).stronger), terms.not(parts.get(0).weaker));
    }
    return new Bounds(
        terms.rebuild(connective, parts.stream().map(Bounds::weaker).toList()),
        terms.rebuild(connective, parts.stream().map(Bounds::stronger).toList()));
  }

  private static boolean isConnective(Term term) {
    return term.width() == 1 && (term.op() == Op.AND || term.op() == Op.OR || term.op() == Op.NOT);
  }
}
