package dev.soundcheck.verify.internal.claim.value.induction;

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
 * Which parts of the loops' state some goals depend on. A query may leave out what is known of the
 * other parts: knowing less proves nothing false, and solvers are far quicker without it.
 */
final class ConeOfInfluence {
  private final VcContext context;
  private final VcGenerator main;
  private final Map<Key, Set<Key>> sources = new HashMap<>();
  private final Map<Goal, Set<Key>> reads = new HashMap<>();
  private final Set<Key> steering = new HashSet<>();

  ConeOfInfluence(VcGenerator main) {
    this.context = main.context;
    this.main = main;
    List<Term> reaches = new ArrayList<>(List.of(main.ends()));
    for (HavockedIteration visit : main.visits) {
      for (Edge edge : Stream.concat(visit.entries().stream(), visit.backs().stream()).toList()) {
        reaches.add(edge.reach());
        edge.values()
            .forEach(
                (key, value) -> {
                  sources
                      .computeIfAbsent(key, unused -> new HashSet<>())
                      .addAll(keysIn(value.terms()));
                  if (key instanceof Key.Count || key instanceof Key.Overflowed) {
                    steering.add(key);
                  }
                });
      }
    }
    steering.addAll(keysIn(reaches));
  }

  /** Returns the state that a goal reads where it is checked. */
  Set<Key> reads(Goal goal) {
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
  Set<Key> of(Collection<Goal> goals) {
    Set<Key> relevant = new HashSet<>();
    Deque<Key> work = new ArrayDeque<>(steering);
    goals.forEach(goal -> work.addAll(reads(goal)));
    while (!work.isEmpty()) {
      Key key = work.pop();
      if (relevant.add(key)) {
        work.addAll(sources.getOrDefault(key, Set.of()));
      }
    }
    return relevant;
  }

  private Set<Key> keysIn(List<Term> roots) {
    return Dag.variables(roots).stream()
        .map(context.owners::get)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }
}
