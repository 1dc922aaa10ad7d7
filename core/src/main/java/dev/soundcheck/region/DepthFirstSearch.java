package dev.soundcheck.region;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** One depth-first search, with a stack of its own so that any depth is fine. */
final class DepthFirstSearch {
  private record Frame(Node node, Iterator<String> rest) {}

  private final List<Node> met = new ArrayList<>();
  private final List<Node> finished = new ArrayList<>();

  DepthFirstSearch(RegionGraph graph, Node start, Traversal traversal) {
    Set<String> seen = new HashSet<>(List.of(start.name()));
    Deque<Frame> stack = new ArrayDeque<>();
    met.add(start);
    stack.push(new Frame(start, traversal.successors(graph, start).iterator()));
    while (!stack.isEmpty()) {
      Iterator<String> rest = stack.element().rest();
      if (!rest.hasNext()) {
        finished.add(stack.pop().node());
        continue;
      }
      Node next = graph.node(rest.next());
      if (seen.add(next.name())) {
        met.add(next);
        stack.push(new Frame(next, traversal.successors(graph, next).iterator()));
      }
    }
  }

  List<Node> met() {
    return Collections.unmodifiableList(met);
  }

  List<Node> finished() {
    return Collections.unmodifiableList(finished);
  }
}
