package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the phis and ghost variables on which some goals depend. A query may leave out the
 * invariants of all other state: fewer hypotheses prove nothing false, and solvers are far quicker
 * without them.
 */
final class ConeOfInfluence {
  private final VcContext context;
  private final Havoc main;
  private final Map<StateKey, Set<StateKey>> sources = new HashMap<>();
  private final Map<Goal, Set<StateKey>> reads = new HashMap<>();
  private final Set<StateKey> steering = new HashSet<>();

  ConeOfInfluence(Havoc main) {
    this.context = main.context;
    this.main = main;
    List<Term> reaches = new ArrayList<>(List.of(main.ends()));
    for (HavockedIteration iteration : main.iterations) {
      for (State edge :
          Stream.concat(iteration.entries().stream(), iteration.backs().stream()).toList()) {
        reaches.add(edge.guard());
        for (StateKey key : edge.registers().keySet()) {
          sources
              .computeIfAbsent(key, unused -> new HashSet<>())
              .addAll(keysIn(edge.value(key).terms()));
          if (key instanceof Ghost.Count || key instanceof Ghost.Overflowed) {
            steering.add(key);
          }
        }
      }
    }
    steering.addAll(keysIn(reaches));
  }

  /** Returns the state that a goal reads where it is checked. */
  Set<StateKey> reads(Goal goal) {
    return reads.computeIfAbsent(
        goal,
        unused ->
            keysIn(
                main.points.stream()
                    .filter(point -> point.has(goal))
                    .map(point -> point.broken(goal))
                    .toList()));
  }

  /** Returns the state that the goals or the branches depend on, through any number of steps. */
  Set<StateKey> of(Collection<Goal> goals) {
    Set<StateKey> relevant = new HashSet<>();
    Deque<StateKey> work = new ArrayDeque<>(steering);
    goals.forEach(goal -> work.addAll(reads(goal)));
    while (!work.isEmpty()) {
      StateKey key = work.pop();
      if (relevant.add(key)) {
        work.addAll(sources.getOrDefault(key, Set.of()));
      }
    }
    return relevant;
  }

  private Set<StateKey> keysIn(List<Term> roots) {
    return Dag.variables(roots).stream()
        .map(context.owners::get)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }
}
