package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Instantiates a verification condition: fills in its placeholders and closed forms, given the
 * goals that are assumed.
 */
final class View {
  private final VcContext context;
  private final Terms terms;
  private final Effort effort;
  private final Predicate<Goal> assumed;
  private final Predicate<StateKey> included;
  private final long mostIterations;
  private final Map<Term, Term> done = new HashMap<>();

  /**
   * Makes a view.
   *
   * @param included the state that is related to the previous iteration
   * @param mostIterations 0, or a limit on every counter, which suits only the search for a witness
   */
  View(
      VcContext context,
      Effort effort,
      Predicate<Goal> assumed,
      Predicate<StateKey> included,
      long mostIterations) {
    this.included = included;
    this.context = context;
    this.terms = context.terms;
    this.effort = effort;
    this.assumed = assumed;
    this.mostIterations = mostIterations;
  }

  Effort effort() {
    return effort;
  }

  boolean includes(StateKey key) {
    return included.test(key);
  }

  long mostIterations() {
    return mostIterations;
  }

  /** Returns a view with the closed forms alone, in which no placeholder says anything. */
  static View bare(VcContext context) {
    View view = new View(context, Effort.QUICK, goal -> false, key -> false, 0);
    context
        .placeholders
        .keySet()
        .forEach(placeholder -> view.done.put(placeholder, context.terms.bool(true)));
    return view;
  }

  /** Returns that the assumed goals hold at a point. */
  Term assumedAt(AssertionPoint point) {
    return terms.not(
        terms.any(
            point.goals().stream()
                .filter(goal -> goal.suits(effort) && assumed.test(goal))
                .map(point::broken)
                .toList()));
  }

  /** Returns {@code root} with every placeholder and closed form filled in. */
  Term apply(Term root) {
    for (Term term : Dag.postOrder(List.of(root), done::containsKey)) {
      if (!done.containsKey(term)) {
        done.put(term, filled(term));
      }
    }
    return Objects.requireNonNull(done.get(root));
  }

  private Term filled(Term term) {
    Function<View, Term> placeholder = context.placeholders.get(term);
    Term encoder = placeholder == null ? context.closedForms.get(term) : placeholder.apply(this);
    if (encoder != null) {
      return apply(encoder);
    }
    List<Term> operands = term.operands().stream().map(done::get).toList();
    return operands.equals(term.operands()) ? term : terms.rebuild(term, operands);
  }
}
