package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.FloatChoice;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Skolem functions for the source's floating-point choices, such as the bits of a NaN and the sign
 * of a zero. Without them the search would learn one combination at a time. As with every Skolem
 * candidate, a poor one costs only time.
 */
final class FloatSkolems {
  private static final Map<Integer, FloatSort> BY_WIDTH =
      Map.of(
          16, new FloatSort(5, 11),
          32, new FloatSort(8, 24),
          64, new FloatSort(11, 53),
          79, new FloatSort(15, 64),
          128, new FloatSort(15, 113));

  /** At how many of the floats that it reaches a choice is aimed, one in each instance. */
  private static final int MOST_GOALS = 4;

  /** What makes a choice of the source the counterpart of one of the target. */
  private record Role(FloatChoice.Kind kind, int width, Term operation, @Nullable Term payload) {}

  private final Terms terms;
  private final List<Choice> source;
  private final Substitution clean;
  private final Map<Role, List<Choice>> target = new HashMap<>();
  private final Map<Term, Integer> occurrence = new HashMap<>();

  /**
   * @param clean fixes all choices, so that the same operation is the same term on both sides
   */
  FloatSkolems(Terms terms, List<Choice> source, List<Choice> target, Substitution clean) {
    this.terms = terms;
    this.source = source.stream().filter(choice -> choice.floating() != null).toList();
    this.clean = clean;
    for (Choice choice : this.source.isEmpty() ? List.<Choice>of() : target) {
      if (choice.floating() != null) {
        this.target.computeIfAbsent(role(choice), unused -> new ArrayList<>()).add(choice);
      }
    }
    Map<List<Object>, Integer> counts = new HashMap<>();
    for (Choice choice : this.source) {
      occurrence.put(
          choice.variable(),
          counts.merge(List.of(role(choice), choice.site()), 1, Integer::sum) - 1);
    }
  }

  private Role role(Choice choice) {
    FloatChoice what = what(choice);
    boolean payload =
        what.kind() == FloatChoice.Kind.PROPAGATE || what.kind() == FloatChoice.Kind.STAY_SIGNALING;
    return new Role(
        what.kind(),
        choice.variable().width(),
        clean.apply(what.operation()),
        payload ? clean.apply(what.detail()) : null);
  }

  /** Returns what the target chooses in the same operation, or zero if it has no such operation. */
  Term mirror(Choice choice, Set<Term> seen) {
    List<Choice> alike =
        target.getOrDefault(role(choice), List.of()).stream()
            .filter(
                other ->
                    choice.isFrozen()
                        ? other.isFrozen()
                        : !other.isFrozen() && seen.contains(other.variable()))
            .toList();
    List<Choice> atSite =
        alike.stream().filter(other -> other.site().equals(choice.site())).toList();
    List<Choice> best = atSite.isEmpty() ? alike : atSite;
    return best.isEmpty()
        ? terms.constant(choice.variable().width(), 0)
        : best.get(Math.min(best.size() - 1, occurrence.getOrDefault(choice.variable(), 0)))
            .variable();
  }

  /**
   * Returns choices that aim at the float which {@code failure} compares the source's with: each
   * NaN takes that float's payload if it can, and each open sign is that float's, or the opposite.
   *
   * @param first terms for all of the source's choices in the failure
   * @return nothing if no choice is open, or if {@code first} plainly succeeds
   */
  List<Map<Term, Term>> aimedAt(Term failure, Map<Term, Term> first) {
    if (source.isEmpty() || terms.substitute(failure, first).isZero()) {
      return List.of();
    }
    Map<Term, List<Term>> goals = goals(failure, first.keySet());
    int most = goals.values().stream().mapToInt(List::size).max().orElse(0);
    List<Map<Term, Term>> instances = new ArrayList<>();
    for (int i = 0; i < 2 * Math.min(most, MOST_GOALS); i++) {
      Map<Term, Term> instance = new HashMap<>(first);
      for (Choice choice : source) {
        List<Term> own = goals.getOrDefault(choice.variable(), List.of());
        Term aim =
            own.isEmpty() ? null : aim(choice, own.get(i / 2 % own.size()), terms.bool(i % 2 == 1));
        if (aim != null) {
          instance.put(choice.variable(), terms.substitute(aim, instance));
        }
      }
      instances.add(instance);
    }
    return instances;
  }

  /**
   * Returns, for each choice, the target's side of each equality of whole words that it reaches.
   */
  private Map<Term, List<Term>> goals(Term failure, Set<Term> chosen) {
    Set<Term> tainted = new HashSet<>(chosen);
    Map<Term, List<Term>> goals = new HashMap<>();
    for (Term term : Dag.postOrder(failure)) {
      if (Collections.disjoint(term.operands(), tainted)) {
        continue;
      }
      tainted.add(term);
      for (int side = 0; term.op() == Op.EQ && side < 2; side++) {
        Term goal = term.operand(1 - side);
        if (!tainted.contains(goal)
            && (BY_WIDTH.containsKey(goal.width()) || isOfASourceSort(goal))) {
          for (Term variable : Dag.variables(term.operand(side))) {
            goals.computeIfAbsent(variable, unused -> new ArrayList<>()).add(goal);
          }
        }
      }
    }
    goals.keySet().retainAll(occurrence.keySet());
    goals.keySet().retainAll(chosen);
    return goals;
  }

  private boolean isOfASourceSort(Term goal) {
    return source.stream().anyMatch(choice -> what(choice).sort().width() == goal.width());
  }

  private @Nullable Term aim(Choice choice, Term goal, Term opposite) {
    FloatChoice what = what(choice);
    FloatSort sort =
        what.sort().width() == goal.width()
            ? what.sort()
            : BY_WIDTH.getOrDefault(goal.width(), what.sort());
    if (sort.width() != goal.width()) {
      return null;
    }
    Term sign = terms.xor(terms.floats(sort).sign(goal), opposite);
    Term magnitude = terms.floats(sort).magnitude(goal);
    Term quiet = terms.extract(magnitude, sort.fractionBits() - 1, 1);
    return switch (what.kind()) {
      case NAN_SIGN -> sign;
      case ZERO_SIGN -> terms.xor(sign, what.detail());
      case STAY_SIGNALING -> terms.not(quiet);
      case PROPAGATE -> {
        int ours = what.sort().fractionBits() - 1;
        int common = Math.min(ours, sort.fractionBits() - 1);
        Term same =
            terms.eq(
                terms.extract(what.detail(), ours - common, common),
                terms.extract(magnitude, sort.fractionBits() - 1 - common, common));
        yield terms.and(same, terms.implies(terms.extract(what.detail(), ours, 1), quiet));
      }
      case ARBITRARY -> goal.width() == choice.variable().width() ? goal : null;
      case UNFUSE, FLUSH -> opposite;
      case IGNORE_SIGNAL -> terms.not(terms.floats(sort).isNaN(goal));
    };
  }

  private static FloatChoice what(Choice choice) {
    return Objects.requireNonNull(choice.floating());
  }
}
