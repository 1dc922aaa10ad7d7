package dev.soundcheck.region;

import java.util.List;

/**
 * A block or a region of a {@link RegionGraph}. Nodes refer to each other by name.
 *
 * @param name of ASCII letters, digits and {@code _.$}, and unique in its graph
 * @param parent the region that holds this node, or empty at the top level
 * @param entry the member at which a region starts, or empty for a block
 * @param exit the member at which a region ends, or empty for a block
 * @param successors nodes with the same parent, in the order that a traversal tries them
 */
public record Node(String name, String parent, String entry, String exit, List<String> successors) {
  /** Copies the list. Only {@link RegionGraph#of} checks the names. */
  public Node {
    successors = List.copyOf(successors);
  }

  /** Returns a block at the top level. */
  public static Node block(String name, String... successors) {
    return new Node(name, "", "", "", List.of(successors));
  }

  /** Returns a region at the top level. */
  public static Node region(String name, String entry, String exit, String... successors) {
    return new Node(name, "", entry, exit, List.of(successors));
  }

  /** Returns this node as a member of {@code region}. */
  public Node in(String region) {
    return new Node(name, region, entry, exit, successors);
  }

  /** Returns this node with other successors. */
  public Node withSuccessors(List<String> others) {
    return new Node(name, parent, entry, exit, others);
  }

  /** Returns whether this node holds others. */
  public boolean isRegion() {
    return !entry.isEmpty();
  }

  /** Returns a line such as {@code region inner in outer from head to tail -> next}. */
  @Override
  public String toString() {
    return (isRegion() ? "region " : "block ")
        + name
        + (parent.isEmpty() ? "" : " in " + parent)
        + (isRegion() ? " from " + entry + " to " + exit : "")
        + (successors.isEmpty() ? "" : " -> " + String.join(" ", successors));
  }
}
