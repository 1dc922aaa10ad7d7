package dev.soundcheck.verify.internal.claim.structure;

import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The claim that {@code order} lists the nodes of {@code graph}, by name, in the manner given. It
 * is checked by a plain recursive search that shares nothing with {@code core}'s traversals.
 */
public record RegionOrder(RegionGraph graph, Manner manner, List<String> order) implements Claim {
  /** The checker is recursive and quadratic, so it takes only small graphs. */
  private static final int MAX_NODES = 1000;

  /** What is claimed of an order. */
  public enum Manner {
    DEPTH_FIRST("is depth first"),
    POST_ORDER("is the post-order"),
    REVERSE_POST_ORDER("is the reverse post-order"),
    /** Each node comes once, and each region is followed at once by all that it holds. */
    WHOLE_REGIONS("keeps each region whole");

    private final String words;

    Manner(String words) {
      this.words = words;
    }

    /** Returns the claim in words. */
    public String claim() {
      return "the order " + words;
    }
  }

  public RegionOrder {
    order = List.copyOf(order);
  }

  @Override
  public Result checkWith(Verifier verifier) {
    if (graph.nodes().size() > MAX_NODES) {
      return Result.unknown("orders are checked on at most " + MAX_NODES + " nodes");
    }
    return fault()
        .map(reason -> Result.refuted("definition", reason, new Disorder(this)))
        .orElseGet(() -> Result.proved("definition"));
  }

  private Optional<String> fault() {
    for (Node node : graph.nodes()) {
      int count = Collections.frequency(order, node.name());
      if (count != 1) {
        return Optional.of(node.name() + (count == 0 ? " is never visited" : " is visited again"));
      }
    }
    if (order.size() > graph.nodes().size()) {
      return Optional.of("the order has a name that the graph lacks");
    }
    if (manner == Manner.WHOLE_REGIONS) {
      return graph.nodes().stream().flatMap(node -> splitIn(node).stream()).findFirst();
    }
    List<String> preorder = new ArrayList<>();
    List<String> postorder = new ArrayList<>();
    search(graph.entry(), preorder, postorder);
    if (manner == Manner.REVERSE_POST_ORDER) {
      Collections.reverse(postorder);
    }
    List<String> expected = manner == Manner.DEPTH_FIRST ? preorder : postorder;
    return order.equals(expected)
        ? Optional.empty()
        : Optional.of("the order should be " + String.join(" ", expected));
  }

  private void search(Node node, List<String> preorder, List<String> postorder) {
    preorder.add(node.name());
    Node outer = node;
    while (outer.successors().isEmpty() && !outer.parent().isEmpty()) {
      outer = graph.node(outer.parent());
    }
    List<String> successors = new ArrayList<>(outer.successors());
    if (node.isRegion()) {
      successors.add(0, node.entry());
    }
    for (String successor : successors) {
      if (!preorder.contains(successor)) {
        search(graph.node(successor), preorder, postorder);
      }
    }
    postorder.add(node.name());
  }

  private Optional<String> splitIn(Node region) {
    List<String> members = order.stream().filter(name -> holds(region, name)).toList();
    int start = order.indexOf(region.name());
    if (!members.get(0).equals(region.name())) {
      return Optional.of(members.get(0) + " comes before its region " + region.name());
    }
    for (int i = 0; i < members.size(); i++) {
      if (!order.get(start + i).equals(members.get(i))) {
        return Optional.of(
            region.name()
                + " is split: "
                + order.get(start + i)
                + " comes before its member "
                + members.get(i));
      }
    }
    return Optional.empty();
  }

  private boolean holds(Node region, String name) {
    String at = name;
    while (!at.isEmpty() && !at.equals(region.name())) {
      at = graph.node(at).parent();
    }
    return !at.isEmpty();
  }

  /** A witness, which is the order itself. */
  public record Disorder(RegionOrder claim) implements Refutation {
    @Override
    public Map<String, String> inputs() {
      return Map.of("order", String.join(" ", claim.order()));
    }

    @Override
    public int instructions() {
      return claim.graph().nodes().size();
    }

    @Override
    public Optional<String> reproduce() {
      return claim.graph().nodes().size() > MAX_NODES ? Optional.empty() : claim.fault();
    }

    @Override
    public List<String> explain() {
      List<String> lines = new ArrayList<>();
      for (Node node : claim.graph().nodes()) {
        lines.add((lines.isEmpty() ? "graph    " : "         ") + node);
      }
      lines.add("order    " + String.join(" ", claim.order()));
      return lines;
    }
  }
}
