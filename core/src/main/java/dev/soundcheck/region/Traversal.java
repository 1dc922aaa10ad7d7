package dev.soundcheck.region;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A way through a {@link RegionGraph}, given by the nodes that follow each node. The orders list
 * regions as well as blocks, and take time in proportion to the graph's size at any depth.
 */
@FunctionalInterface
public interface Traversal {
  /** Enters each region at its entry, and leaves each block for {@link RegionGraph#onward}. */
  static Traversal throughRegions() {
    // A region's own successors need no edge here: its entry leads to its exit, which has them.
    return (graph, node) -> node.isRegion() ? List.of(node.entry()) : graph.onward(node);
  }

  /** Returns the names of the nodes that follow {@code node}, in the order to try them. */
  List<String> successors(RegionGraph graph, Node node);

  /** Returns the nodes as a depth-first search first meets them. */
  default List<Node> depthFirst(RegionGraph graph) {
    return new DepthFirstSearch(graph, graph.entry(), this).met();
  }

  /** Returns the nodes as a depth-first search finishes them. */
  default List<Node> postOrder(RegionGraph graph) {
    return new DepthFirstSearch(graph, graph.entry(), this).finished();
  }

  /**
   * Returns the post-order backwards. This may leave a region and come back to it: see {@link
   * WholeRegions}.
   */
  default List<Node> reversePostOrder(RegionGraph graph) {
    List<Node> order = new ArrayList<>(postOrder(graph));
    Collections.reverse(order);
    return Collections.unmodifiableList(order);
  }
}
