package dev.soundcheck.region;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Orders in which each region is whole: the region, then all that it holds, with nothing between.
 *
 * <p>Reverse post-order is not always one. If a loop's header branches to its body first and its
 * exit second, the search finishes the body before it meets what follows the region, and so the
 * body is listed after that.
 */
public final class WholeRegions {
  private WholeRegions() {}

  /**
   * Returns an order that keeps every region whole: each level in reverse post-order, with each
   * region followed at once by its own level. It equals {@link Traversal#reversePostOrder} whenever
   * that keeps regions whole.
   */
  public static List<Node> order(RegionGraph graph) {
    List<Node> order = new ArrayList<>();
    Deque<Node> pending = new ArrayDeque<>();
    pushLevel(graph, graph.entry(), pending);
    while (!pending.isEmpty()) {
      Node node = pending.pop();
      order.add(node);
      if (node.isRegion()) {
        pushLevel(graph, graph.node(node.entry()), pending);
      }
    }
    return Collections.unmodifiableList(order);
  }

  /**
   * Returns the regions that reverse post-order splits, outer ones first.
   *
   * <p>A region stays whole exactly when the search walks straight through it, or has met all that
   * follows it before entering. The walk is straight if taking the first new successor at each step
   * arrives at the exit, as it does in a region without a cycle. Nodes outside the region are
   * finished just before its last block is, so they come between its members if and only if there
   * is such a node, and some member was finished earlier.
   */
  public static List<Node> splitByReversePostOrder(RegionGraph graph) {
    List<Node> met = Traversal.throughRegions().depthFirst(graph);
    Map<String, Integer> rank = new HashMap<>();
    met.forEach(node -> rank.put(node.name(), rank.size()));
    Set<String> straight = new HashSet<>();
    for (int i = met.size() - 1; i >= 0; i--) {
      if (!met.get(i).isRegion() || walksStraight(graph, met.get(i), straight)) {
        straight.add(met.get(i).name());
      }
    }
    Map<String, Integer> lastFollower = new HashMap<>();
    List<Node> split = new ArrayList<>();
    for (Node node : met) {
      int last = node.successors().isEmpty() ? lastFollower.getOrDefault(node.parent(), -1) : -1;
      for (String successor : node.successors()) {
        last = Math.max(last, rank.getOrDefault(successor, -1));
      }
      lastFollower.put(node.name(), last);
      if (!straight.contains(node.name()) && last > rank.getOrDefault(node.name(), -1)) {
        split.add(node);
      }
    }
    return Collections.unmodifiableList(split);
  }

  private static boolean walksStraight(RegionGraph graph, Node region, Set<String> straight) {
    Set<String> seen = new HashSet<>();
    Optional<String> at = Optional.of(region.entry());
    while (at.isPresent() && straight.contains(at.get())) {
      if (at.get().equals(region.exit())) {
        return true;
      }
      seen.add(at.get());
      at = graph.node(at.get()).successors().stream().filter(s -> !seen.contains(s)).findFirst();
    }
    return false;
  }

  private static void pushLevel(RegionGraph graph, Node entry, Deque<Node> pending) {
    new DepthFirstSearch(graph, entry, (unused, node) -> node.successors())
        .finished()
        .forEach(pending::push);
  }
}
