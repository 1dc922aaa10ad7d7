package dev.soundcheck.suites.internal;

import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.region.Traversal;
import dev.soundcheck.region.WholeRegions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The steps by which a region graph shrinks. */
public final class RegionEdits {
  private RegionEdits() {}

  /** Returns valid graphs with fewer nodes or edges, and last the same graph with plainer names. */
  public static Stream<RegionGraph> smaller(RegionGraph graph) {
    List<Supplier<List<Node>>> edits = new ArrayList<>();
    for (Node node : graph.nodes()) {
      if (node.isRegion()) {
        edits.add(
            () -> with(graph, new Node(node.name(), node.parent(), "", "", node.successors())));
        edits.add(() -> dissolve(graph, node));
      }
    }
    for (Node node : graph.nodes()) {
      for (int i = 0; i < node.successors().size(); i++) {
        List<String> fewer = new ArrayList<>(node.successors());
        String successor = fewer.remove(i);
        edits.add(() -> with(graph, node.withSuccessors(fewer)));
        if (!successor.equals(node.name())) {
          edits.add(() -> renamed(without(graph.nodes(), node), Map.of(node.name(), successor)));
          edits.add(() -> absorb(graph, node, graph.node(successor)));
        }
      }
    }
    edits.add(() -> plainlyNamed(graph));
    return edits.stream().flatMap(edit -> valid(edit.get(), graph).stream());
  }

  private static List<Node> with(RegionGraph graph, Node changed) {
    return graph.nodes().stream().map(n -> n.name().equals(changed.name()) ? changed : n).toList();
  }

  /** Drops a node and makes orphans of its members. A region's entry stays first in the list. */
  private static List<Node> without(List<Node> nodes, Node gone) {
    return nodes.stream()
        .filter(node -> !node.name().equals(gone.name()) && !node.parent().equals(gone.name()))
        .toList();
  }

  /** Gives a node the successors of one of its own, which goes. */
  private static List<Node> absorb(RegionGraph graph, Node node, Node gone) {
    List<Node> nodes = with(graph, node.withSuccessors(gone.successors()));
    return renamed(without(nodes, gone), Map.of(gone.name(), node.name()));
  }

  /** Puts a region's members in its place. */
  private static List<Node> dissolve(RegionGraph graph, Node region) {
    List<Node> nodes = new ArrayList<>();
    for (Node node : WholeRegions.order(graph)) {
      Node moved = node.parent().equals(region.name()) ? node.in(region.parent()) : node;
      if (node.name().equals(region.exit())) {
        moved = moved.withSuccessors(region.successors());
      }
      if (node.exit().equals(region.name())) {
        moved =
            new Node(node.name(), node.parent(), node.entry(), region.exit(), node.successors());
      }
      if (!node.equals(region)) {
        nodes.add(moved);
      }
    }
    return renamed(nodes, Map.of(region.name(), region.entry()));
  }

  private static List<Node> plainlyNamed(RegionGraph graph) {
    List<Node> order = Traversal.throughRegions().depthFirst(graph);
    Map<String, String> names = new HashMap<>();
    order.forEach(
        node -> names.put(node.name(), (node.isRegion() ? "r" : "b") + (names.size() + 1)));
    return renamed(order, names);
  }

  private static List<Node> renamed(List<Node> nodes, Map<String, String> names) {
    UnaryOperator<String> to = name -> names.getOrDefault(name, name);
    return nodes.stream()
        .map(
            n ->
                new Node(
                    to.apply(n.name()),
                    to.apply(n.parent()),
                    to.apply(n.entry()),
                    to.apply(n.exit()),
                    n.successors().stream().map(to).toList()))
        .toList();
  }

  /** Keeps what the first node reaches, and returns that if it is a graph, and another one. */
  private static Optional<RegionGraph> valid(List<Node> nodes, RegionGraph old) {
    Map<String, Node> byName = new HashMap<>();
    nodes.forEach(node -> byName.put(node.name(), node));
    Set<Node> reached = new HashSet<>();
    Deque<Node> pending = new ArrayDeque<>(nodes.subList(0, Math.min(1, nodes.size())));
    while (!pending.isEmpty()) {
      Node node = pending.pop();
      if (reached.add(node)) {
        Stream.concat(Stream.of(node.entry()), node.successors().stream())
            .filter(byName::containsKey)
            .forEach(name -> pending.add(Objects.requireNonNull(byName.get(name))));
      }
    }
    try {
      return Optional.of(RegionGraph.of(nodes.stream().filter(reached::contains).toList()))
          .filter(graph -> !graph.equals(old));
    } catch (IllegalArgumentException invalid) {
      return Optional.empty();
    }
  }
}
