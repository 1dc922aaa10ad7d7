package dev.soundcheck.region;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable graph of blocks and nested single-entry, single-exit regions.
 *
 * <p>Edges join nodes of the same region. Every node can be reached from the graph's entry, every
 * member of a region can reach the region's exit, and that exit has no successor of its own.
 */
public final class RegionGraph {
  private static final Pattern NAME = Pattern.compile("[\\w.$]+");
  private static final Pattern LINE =
      Pattern.compile(
          "(block|region) (\\S+)(?: in (\\S+))?(?: from (\\S+) to (\\S+))?(?: -> (.+))?");

  private final List<Node> nodes;
  private final Map<String, Node> byName = new HashMap<>();
  private final Map<String, List<String>> onward = new HashMap<>();

  private RegionGraph(List<Node> nodes) {
    this.nodes = List.copyOf(nodes);
    require(!nodes.isEmpty(), () -> "a graph needs a node");
    for (Node node : nodes) {
      require(NAME.matcher(node.name()).matches(), () -> "'" + node.name() + "' is not a name");
      require(byName.put(node.name(), node) == null, () -> node.name() + " is defined twice");
    }
    require(entry().parent().isEmpty(), () -> "the first node must be at the top level");
    nodes.forEach(this::checkLinks);
    checkPaths();
  }

  /**
   * Returns the graph of {@code nodes}, whose first is the entry.
   *
   * @throws IllegalArgumentException if they do not form a graph as described above
   */
  public static RegionGraph of(List<Node> nodes) {
    return new RegionGraph(nodes);
  }

  /**
   * Reads what {@link #toString} writes.
   *
   * @throws IllegalArgumentException if the text is not a valid graph
   */
  public static RegionGraph parse(String text) {
    List<Node> nodes = new ArrayList<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isBlank()) {
        continue;
      }
      Matcher line = LINE.matcher(lines.get(i).strip().replaceAll("\\s+", " "));
      if (!line.matches() || line.group(1).equals("region") == (line.group(4) == null)) {
        throw new IllegalArgumentException(
            "line "
                + (i + 1)
                + ": expected 'block NAME [in REGION] [-> NAME...]' or"
                + " 'region NAME [in REGION] from ENTRY to EXIT [-> NAME...]'");
      }
      nodes.add(
          new Node(
              line.group(2),
              Objects.requireNonNullElse(line.group(3), ""),
              Objects.requireNonNullElse(line.group(4), ""),
              Objects.requireNonNullElse(line.group(5), ""),
              line.group(6) == null ? List.of() : List.of(line.group(6).split(" ", -1))));
    }
    return of(nodes);
  }

  /** Returns every block and region, the entry first. */
  public List<Node> nodes() {
    return nodes;
  }

  /** Returns the node at which traversals start. */
  public Node entry() {
    return nodes.get(0);
  }

  /**
   * Returns the node called {@code name}.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Node node(String name) {
    Node node = byName.get(name);
    if (node == null) {
      throw new IllegalArgumentException("there is no node called '" + name + "'");
    }
    return node;
  }

  /**
   * Returns where control goes when it leaves {@code node}: to its own successors, or for an exit,
   * to those of the nearest enclosing region that has any.
   *
   * @throws IllegalArgumentException if the graph has no node of that name
   */
  public List<String> onward(Node node) {
    return Objects.requireNonNull(onward.get(node(node.name()).name()));
  }

  private void checkLinks(Node node) {
    if (!node.parent().isEmpty()) {
      require(node(node.parent()).isRegion(), () -> node.parent() + " is not a region");
    }
    for (String successor : node.successors()) {
      require(
          node(successor).parent().equals(node.parent()),
          () -> node.name() + " -> " + successor + " crosses the border of a region");
    }
    if (node.isRegion() || !node.exit().isEmpty()) {
      for (String end : List.of(node.entry(), node.exit())) {
        require(node(end).parent().equals(node.name()), () -> end + " is not in " + node.name());
      }
      require(
          node(node.exit()).successors().isEmpty(),
          () -> node.exit() + " is an exit, so its successors belong on " + node.name());
    }
  }

  private void checkPaths() {
    Map<String, List<String>> predecessors = new HashMap<>();
    Set<String> reachesExit = new HashSet<>();
    Deque<String> forward = new ArrayDeque<>(List.of(entry().name()));
    Deque<String> backward = new ArrayDeque<>();
    while (!forward.isEmpty()) {
      Node node = node(forward.pop());
      if (onward.containsKey(node.name())) {
        continue;
      }
      // A member is reached only through its region, whose answer is therefore ready.
      boolean climbs = node.successors().isEmpty() && !node.parent().isEmpty();
      onward.put(node.name(), climbs ? onward(node(node.parent())) : node.successors());
      for (String successor : node.successors()) {
        forward.push(successor);
        predecessors.computeIfAbsent(successor, name -> new ArrayList<>()).add(node.name());
      }
      if (node.isRegion()) {
        forward.push(node.entry());
        backward.push(node.exit());
      }
    }
    while (!backward.isEmpty()) {
      String name = backward.pop();
      if (reachesExit.add(name)) {
        backward.addAll(predecessors.getOrDefault(name, List.of()));
      }
    }
    for (Node node : nodes) {
      require(onward.containsKey(node.name()), () -> node.name() + " cannot be reached");
      require(
          node.parent().isEmpty() || reachesExit.contains(node.name()),
          () -> node.name() + " cannot reach the exit of " + node.parent());
    }
  }

  private static void require(boolean condition, Supplier<String> problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem.get());
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RegionGraph graph && nodes.equals(graph.nodes);
  }

  @Override
  public int hashCode() {
    return nodes.hashCode();
  }

  /** Returns one line for each node. */
  @Override
  public String toString() {
    return nodes.stream().map(node -> node + "\n").collect(Collectors.joining());
  }
}
