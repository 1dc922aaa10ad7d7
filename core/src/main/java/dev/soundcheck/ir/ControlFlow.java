package dev.soundcheck.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A function's control-flow graph: the order of its blocks, and who dominates whom.
 *
 * <p>Dominators are found by Lengauer and Tarjan's semidominators with the nearest-common-ancestor
 * step of Georgiadis (Semi-NCA). No walk recurses, so graphs of any depth are fine.
 */
public final class ControlFlow {
  private final Map<String, Integer> preorder = new HashMap<>();
  private final Map<String, List<String>> predecessors = new HashMap<>();
  private final List<Block> blocks = new ArrayList<>();
  private final List<Block> reversePostOrder = new ArrayList<>();
  private final int[] rank;
  private final int[] dominator;
  private final int[] treeStart;
  private final int[] treeSize;

  /**
   * Analyses {@code function}, none of whose blocks may be empty.
   *
   * @throws IllegalArgumentException if a reachable branch names no block
   */
  public ControlFlow(IrFunction function) {
    for (Block block : function.blocks()) {
      for (String successor : new LinkedHashSet<>(block.successors())) {
        predecessors.computeIfAbsent(successor, label -> new ArrayList<>()).add(block.label());
      }
    }
    int[] parent = search(function);
    int count = blocks.size();
    rank = new int[count];
    for (int i = 0; i < count; i++) {
      rank[number(reversePostOrder.get(i).label())] = i;
    }
    dominator = dominators(parent);
    treeSize = new int[count];
    for (int v = count - 1; v >= 0; v--) {
      treeSize[v]++;
      if (v > 0) {
        treeSize[dominator[v]] += treeSize[v];
      }
    }
    treeStart = new int[count];
    int[] used = new int[count];
    for (int v = 1; v < count; v++) {
      treeStart[v] = treeStart[dominator[v]] + 1 + used[dominator[v]];
      used[dominator[v]] += treeSize[v];
    }
  }

  /** Returns the reachable blocks, each before its successors except along a retreating edge. */
  public List<Block> reversePostOrder() {
    return Collections.unmodifiableList(reversePostOrder);
  }

  /** Returns the blocks that branch to {@code label}, once each, unreachable ones too. */
  public List<String> predecessors(String label) {
    return Collections.unmodifiableList(predecessors.getOrDefault(label, List.of()));
  }

  /** Returns whether a path leads from the entry to {@code label}. */
  public boolean isReachable(String label) {
    return preorder.containsKey(label);
  }

  /** Returns whether every path to {@code b} passes {@code a}, as all do if there is none. */
  public boolean dominates(String a, String b) {
    if (!isReachable(a) || !isReachable(b)) {
      return !isReachable(b);
    }
    int offset = treeStart[number(b)] - treeStart[number(a)];
    return offset >= 0 && offset < treeSize[number(a)];
  }

  /** Returns the nearest strict dominator, which the entry and unreachable blocks lack. */
  public Optional<String> immediateDominator(String label) {
    int v = preorder.getOrDefault(label, 0);
    return v == 0 ? Optional.empty() : Optional.of(blocks.get(dominator[v]).label());
  }

  /**
   * Returns whether an edge from a reachable block closes a cycle. Every cycle has such an edge.
   */
  public boolean isRetreating(String from, String to) {
    return isReachable(from) && isReachable(to) && rank[number(to)] <= rank[number(from)];
  }

  /** Returns whether some reachable block can be entered twice. */
  public boolean hasCycle() {
    return blocks.stream()
        .anyMatch(
            from -> from.successors().stream().anyMatch(to -> isRetreating(from.label(), to)));
  }

  private int number(String label) {
    return Objects.requireNonNull(preorder.get(label));
  }

  /** Numbers the blocks depth first, and returns each one's parent in that search. */
  private int[] search(IrFunction function) {
    int[] parent = new int[function.blocks().size()];
    int[] nextEdge = new int[parent.length];
    blocks.add(function.entry());
    preorder.put(function.entry().label(), 0);
    int v = 0;
    parent[0] = -1;
    while (v >= 0) {
      List<String> successors = blocks.get(v).successors();
      if (nextEdge[v] == successors.size()) {
        reversePostOrder.add(blocks.get(v));
        v = parent[v];
        continue;
      }
      String successor = successors.get(nextEdge[v]++);
      if (preorder.putIfAbsent(successor, blocks.size()) == null) {
        parent[blocks.size()] = v;
        v = blocks.size();
        blocks.add(function.block(successor));
      }
    }
    Collections.reverse(reversePostOrder);
    return parent;
  }

  private int[] dominators(int[] parent) {
    int count = blocks.size();
    int[] semi = new int[count];
    Arrays.setAll(semi, v -> v);
    int[] least = semi.clone();
    int[] ancestor = parent.clone();
    int[] path = new int[count];
    for (int w = count - 1; w > 0; w--) {
      for (String label : predecessors(blocks.get(w).label())) {
        if (!isReachable(label)) {
          continue;
        }
        int v = number(label);
        // Blocks past w are linked into a forest; compress v's path in it, keeping the least semi.
        int length = 0;
        for (int u = v; u > w && ancestor[u] > w; u = ancestor[u]) {
          path[length++] = u;
        }
        while (length > 0) {
          int u = path[--length];
          least[u] = Math.min(least[u], least[ancestor[u]]);
          ancestor[u] = ancestor[ancestor[u]];
        }
        semi[w] = Math.min(semi[w], least[v]);
      }
      least[w] = semi[w];
    }
    int[] result = Arrays.copyOf(parent, count);
    for (int w = 1; w < count; w++) {
      while (result[w] > semi[w]) {
        result[w] = result[result[w]];
      }
    }
    return result;
  }
}
