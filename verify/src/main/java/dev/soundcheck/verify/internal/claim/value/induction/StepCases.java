package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Builds the queries of an induction: for each goal, the condition that it is the first to fail.
 */
final class StepCases {
  private final ProofState state;
  private final VcContext context;
  private final Terms terms;
  private final ConeOfInfluence cone;
  private final ProductAbstraction.Variables hidden;

  StepCases(ProofState state, ConeOfInfluence cone) {
    this.state = state;
    this.context = state.context;
    this.terms = state.terms;
    this.cone = cone;
    this.hidden = new ProductAbstraction.Variables(terms);
  }

  /**
   * Returns when each goal is the first to fail.
   *
   * @param mutual whether the live goals serve as induction hypotheses
   */
  Map<Goal, Term> failures(
      Set<Goal> live, boolean mutual, Effort effort, Continuation continuation) {
    Predicate<StateKey> included = effort.looksFar() ? key -> true : cone.of(live)::contains;
    Predicate<Goal> known =
        goal -> state.proved.contains(goal) && cone.reads(goal).stream().allMatch(included);
    View settled = new View(context, effort, known, included, 0);
    return failures(
        live,
        mutual ? new View(context, effort, known.or(live::contains), included, 0) : settled,
        settled,
        continuation);
  }

  /**
   * Returns when each goal is the first to fail. Every live goal may be assumed before a point, as
   * the induction hypothesis. At the point and after it, only proved goals may be assumed.
   */
  Map<Goal, Term> failures(Set<Goal> live, View past, View settled, Continuation continuation) {
    Map<Goal, Term> failures = new LinkedHashMap<>();
    live.forEach(goal -> failures.put(goal, terms.bool(false)));
    Predicate<Term> relevant =
        context.slices && !settled.effort().looksFar() ? relevantTo(live) : null;
    UnaryOperator<Term> free =
        relevant == null ? UnaryOperator.identity() : state.slicer.freeingSelectors(relevant);
    UnaryOperator<Term> slice =
        relevant == null ? UnaryOperator.identity() : state.slicer.keeping(relevant);
    for (AssertionPoint point : state.main.points) {
      List<Goal> here = point.goals().stream().filter(live::contains).toList();
      if (here.isEmpty()) {
        continue;
      }
      Term possible = terms.and(past.apply(point.reach()), settled.apply(settled.assumedAt(point)));
      if (settled.effort().looksAhead()) {
        possible = terms.and(possible, settled.apply(continuation.after(point)));
      }
      possible = slice.apply(free.apply(possible));
      for (Goal goal : here) {
        failures.merge(
            goal, terms.and(possible, free.apply(settled.apply(point.broken(goal)))), terms::or);
      }
    }
    if (settled.effort().products() != Effort.Products.EXACT) {
      boolean ordered = settled.effort().products() == Effort.Products.ORDERED;
      boolean hidesAll =
          context.slices || (settled.effort() == Effort.QUICK && !context.loops.isEmpty());
      new ProductAbstraction(hidden, context.counters, hidesAll, ordered).weaken(failures);
    }
    return failures;
  }

  private Predicate<Term> relevantTo(Set<Goal> live) {
    Set<String> registers = cone.registers(live);
    Set<StateKey> keys = cone.of(live);
    return variable -> {
      StateKey owner = context.owners.get(variable);
      String name =
          owner instanceof StateKey.Named phi
              ? phi.name()
              : owner instanceof Ghost.Count count
                  ? count.header()
                  : owner instanceof Ghost.Overflowed flag
                      ? flag.header()
                      : context.origins.get(variable);
      return name != null
          ? registers.contains(name)
          : owner == null ? variable.width() > 1 : keys.contains(owner);
    };
  }
}
