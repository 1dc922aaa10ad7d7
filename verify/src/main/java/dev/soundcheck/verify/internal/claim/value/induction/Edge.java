package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A way into a block.
 *
 * @param guard tells this edge from the others of the same iteration, and holds no placeholder
 * @param reach when the execution takes it, with nothing undefined so far
 * @param values the block's phis and ghosts
 */
record Edge(String to, Term guard, Term reach, Map<Key, ValueTerms> values) {
  /** Returns the edge that is whichever of {@code edges} is taken. They go to one block. */
  static Edge any(Terms terms, List<Edge> edges) {
    Edge merged = edges.get(edges.size() - 1);
    for (Edge edge : edges.subList(0, edges.size() - 1)) {
      Map<Key, ValueTerms> values = new LinkedHashMap<>(merged.values);
      values.replaceAll(
          (key, other) ->
              Objects.requireNonNull(edge.values.get(key)).orElse(terms, edge.guard, other));
      merged =
          new Edge(
              edge.to,
              terms.or(edge.guard, merged.guard),
              terms.or(edge.reach, merged.reach),
              values);
    }
    return merged;
  }

  /** Returns when the execution takes one of {@code edges}. */
  static Term reachOf(Terms terms, List<Edge> edges) {
    return terms.any(edges.stream().map(Edge::reach).toList());
  }

  static Term guardOf(Terms terms, List<Edge> edges) {
    return terms.any(edges.stream().map(Edge::guard).toList());
  }

  Edge with(Term otherGuard, Term otherReach) {
    return new Edge(to, otherGuard, otherReach, values);
  }
}
