package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Unconstrained-term elimination (Brummayer and Biere), under quantifiers.
 *
 * <p>If a choice d occurs only in {@code d + t}, the sum can take any value, and a new choice can
 * stand for it. That needs t to be fixed before d is chosen: the target chooses before the source,
 * so a choice of the target cannot absorb a choice of the source. The new formula is
 * equisatisfiable with the old, though its models say nothing of the old choices.
 */
final class UnconstrainedTerms {
  private static final int MOST_ROUNDS = 64;

  private final Terms terms;
  private final Set<Term> source;
  private final Set<Term> target;
  private Term condition;

  /**
   * @param source the choices for all values of which the condition must hold
   * @param target choices for some values of which it must
   */
  UnconstrainedTerms(
      Terms terms, Term condition, Collection<Term> source, Collection<Term> target) {
    this.terms = terms;
    this.source = new HashSet<>(source);
    this.target = new HashSet<>(target);
    this.condition = condition;
    Map<Term, Term> step = replacements();
    for (int round = 0; round < MOST_ROUNDS && !step.isEmpty(); round++, step = replacements()) {
      this.condition = terms.substitute(this.condition, step);
    }
  }

  Term condition() {
    return condition;
  }

  /** Returns the source's choices in {@link #condition}. */
  List<Term> bound() {
    return Dag.variables(condition).stream().filter(source::contains).toList();
  }

  /**
   * No replaced term lies inside another term that is replaced in the same round, which would keep
   * its variables alive.
   */
  private Map<Term, Term> replacements() {
    List<Term> order = Dag.postOrder(condition);
    Map<Term, Integer> uses = new HashMap<>();
    order.forEach(term -> term.operands().forEach(operand -> uses.merge(operand, 1, Integer::sum)));
    Set<Term> late = new HashSet<>();
    Set<Term> changing = new HashSet<>();
    Map<Term, Term> replacements = new HashMap<>();
    for (Term term : order) {
      if (source.contains(term) || term.operands().stream().anyMatch(late::contains)) {
        late.add(term);
      }
      if (term.operands().stream().anyMatch(changing::contains)) {
        changing.add(term);
        continue;
      }
      for (int i = 0; i < term.operands().size() && !changing.contains(term); i++) {
        Term choice = term.operand(i);
        Set<Term> owner =
            source.contains(choice)
                ? source
                : target.contains(choice) && !late.contains(term) ? target : null;
        Term replacement =
            owner != null && uses.getOrDefault(choice, 0) == 1 ? steer(term, i, owner) : null;
        if (replacement != null) {
          replacements.put(term, replacement);
          changing.add(term);
        }
      }
    }
    return replacements;
  }

  /**
   * Returns a term with the values that {@code term} takes as its operand at {@code index} varies.
   */
  private @Nullable Term steer(Term term, int index, Set<Term> owner) {
    Term other = term.operand(term.operands().size() - 1 - index);
    return switch (term.op()) {
      case NOT, XOR, ADD, SUB, EQ, EXTRACT -> fresh(term, owner);
      // An order can always be made false, and true unless the other side is at the far end.
      case ULT, SLT -> {
        BigInteger least = term.op() == Op.SLT ? Bits.signBit(other.width()) : BigInteger.ZERO;
        yield terms.and(
            fresh(term, owner),
            terms.ne(
                other, terms.constant(other.width(), least.subtract(BigInteger.valueOf(index)))));
      }
      default -> null;
    };
  }

  private Term fresh(Term like, Set<Term> owner) {
    Term variable = terms.variable("free", like.width());
    owner.add(variable);
    return variable;
  }
}
