package dev.soundcheck.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tarjan's strongly connected components, without recursion. */
final class Components {
  private static final int DONE = Integer.MAX_VALUE;

  private Components() {}

  /** Returns the components that hold a cycle, in a graph given as each node's successors. */
  static List<int[]> cyclic(int[][] successors) {
    int count = successors.length;
    int[] index = new int[count];
    int[] low = new int[count];
    int[] nextEdge = new int[count];
    int[] path = new int[count];
    int[] stack = new int[count];
    int numbered = 0;
    int stacked = 0;
    List<int[]> components = new ArrayList<>();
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
          if (end - stacked > 1 || Arrays.stream(successors[v]).anyMatch(w -> w == v)) {
            components.add(Arrays.copyOfRange(stack, stacked, end));
          }
        }
      }
    }
    return components;
  }
}
