package dev.soundcheck.ir.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A strongly connected component of a graph.
 *
 * @param members in the order in which the graph's nodes were given
 * @param isCyclic whether the component holds a cycle, as a single node need not
 */
public record StronglyConnected<T>(List<T> members, boolean isCyclic) {
  private static final int DONE = Integer.MAX_VALUE;

  /**
   * Returns a graph's components in topological order, by Tarjan's algorithm without recursion.
   *
   * @param edges gives a node's successors, of which any that is not among {@code nodes} is ignored
   */
  public static <T> List<StronglyConnected<T>> components(
      List<T> nodes, Function<T, ? extends Collection<? extends T>> edges) {
    int count = nodes.size();
    Map<T, Integer> numbers = new HashMap<>();
    nodes.forEach(node -> numbers.put(node, numbers.size()));
    int[][] successors = new int[count][];
    Arrays.setAll(
        successors,
        v ->
            edges.apply(nodes.get(v)).stream()
                .mapToInt(to -> numbers.getOrDefault(to, -1))
                .filter(w -> w >= 0)
                .toArray());
    int[] index = new int[count];
    int[] low = new int[count];
    int[] nextEdge = new int[count];
    int[] path = new int[count];
    int[] stack = new int[count];
    int numbered = 0;
    int stacked = 0;
    List<StronglyConnected<T>> components = new ArrayList<>();
    for (int root = 0; root < count; root++) {
      int depth = 0;
      if (index[root] == 0) {
        path[depth++] = root;
      }
      while (depth > 0) {
        int v = path[depth - 1];
        if (index[v] == 0) {
          index[v] = ++numbered;
          low[v] = index[v];
          stack[stacked++] = v;
        }
        if (nextEdge[v] < successors[v].length) {
          int w = successors[v][nextEdge[v]];
          if (index[w] == 0) {
            path[depth++] = w; // The edge is looked at again once w is finished.
          } else {
            low[v] = Math.min(low[v], low[w]);
            nextEdge[v]++;
          }
          continue;
        }
        depth--;
        if (low[v] == index[v]) {
          int end = stacked;
          do {
            low[stack[--stacked]] = DONE;
          } while (stack[stacked] != v);
          components.add(
              end - stacked == 1
                  ? new StronglyConnected<>(
                      List.of(nodes.get(v)), Arrays.stream(successors[v]).anyMatch(w -> w == v))
                  : new StronglyConnected<>(
                      Arrays.stream(stack, stacked, end).sorted().mapToObj(nodes::get).toList(),
                      true));
        }
      }
    }
    Collections.reverse(components);
    return components;
  }
}
