package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.RegionGraphs;
import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.region.Traversal;
import dev.soundcheck.region.WholeRegions;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.RegionEdits;
import dev.soundcheck.suites.internal.Shrinking;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.internal.claim.structure.RegionOrder;
import dev.soundcheck.verify.internal.claim.structure.RegionOrder.Manner;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The traversals of region graphs, against their definitions. */
final class RegionSuite implements Suite {
  private static final String CLIMBS_ONE = "region-climbs-one-parent";
  private static final String SKIPS_LAST = "region-skips-last-region";
  private static final String CLAIMED_WHOLE = "region-rpo-claimed-whole";

  @Override
  public String name() {
    return "regions";
  }

  @Override
  public String description() {
    return "traversals of nested regions, on every small graph and then on random ones";
  }

  @Override
  public List<Flaw> flaws() {
    return List.of(
        new Flaw(CLIMBS_ONE, "an exit block looks only one region up for successors"),
        new Flaw(SKIPS_LAST, "a region without successors is never entered"),
        new Flaw(CLAIMED_WHOLE, "reverse post-order is taken to keep regions whole"));
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Traversal sound = Traversal.throughRegions();
    Traversal traversal =
        switch (flaw) {
          case CLIMBS_ONE -> RegionSuite::climbOneParent;
          case SKIPS_LAST ->
              (graph, node) ->
                  graph.onward(node).isEmpty() ? List.of() : sound.successors(graph, node);
          default -> sound;
        };
    Function<RegionGraph, List<Node>> whole =
        flaw.equals(CLAIMED_WHOLE) ? sound::reversePostOrder : WholeRegions::order;
    return Stream.of(
            Property.exhaustive("small-graphs", () -> RegionGraphs.all(5))
                .cases(Long.MAX_VALUE, 6000),
            Property.sampled("random-graphs", RegionGraphs.random(40))
                .cases(3000, 1000)
                .expecting(
                    "split by reverse post-order", "whole despite a cycle", "exit of an exit"))
        .<Property<?>>map(
            property ->
                property
                    .shrinking(Shrinking.bySteps(RegionEdits::smaller))
                    .recalling(
                        r ->
                            r.claim() instanceof RegionOrder c
                                ? Optional.of(c.graph())
                                : Optional.empty())
                    .check((graph, trial) -> check(graph, traversal, whole.apply(graph), trial)))
        .toList();
  }

  private static List<String> climbOneParent(RegionGraph graph, Node node) {
    if (node.isRegion()) {
      return List.of(node.entry());
    }
    boolean isExit = node.successors().isEmpty() && !node.parent().isEmpty();
    return (isExit ? graph.node(node.parent()) : node).successors();
  }

  private static void check(RegionGraph graph, Traversal traversal, List<Node> whole, Trial trial) {
    List<Node> reversed = traversal.reversePostOrder(graph);
    trial.check(
        claim(graph, Manner.DEPTH_FIRST, traversal.depthFirst(graph)), "Traversal.depthFirst");
    trial.check(claim(graph, Manner.POST_ORDER, traversal.postOrder(graph)), "Traversal.postOrder");
    trial.check(claim(graph, Manner.REVERSE_POST_ORDER, reversed), "Traversal.reversePostOrder");
    trial.check(claim(graph, Manner.WHOLE_REGIONS, whole), "the order that keeps regions whole");
    List<Node> predicted = WholeRegions.splitByReversePostOrder(graph);
    if (predicted.isEmpty() && !whole.equals(reversed)) {
      trial.fail("reverse post-order keeps regions whole here, but the whole order differs");
    }
    for (Node region : graph.nodes()) {
      if (!region.isRegion()) {
        continue;
      }
      List<Node> members = reversed.stream().filter(node -> holds(graph, region, node)).toList();
      boolean split = Collections.indexOfSubList(reversed, members) < 0;
      boolean cyclic =
          members.stream().anyMatch(n -> !n.equals(region) && hasEdgeBack(graph, n, reversed));
      if (split != predicted.contains(region) || (split && !cyclic)) {
        trial.fail("the condition for reverse post-order is wrong about " + region.name());
      }
      trial.saw(
          split
              ? "split by reverse post-order"
              : cyclic ? "whole despite a cycle" : "acyclic region");
      if (graph.node(region.exit()).isRegion()) {
        trial.saw("exit of an exit");
      }
    }
  }

  private static boolean hasEdgeBack(RegionGraph graph, Node node, List<Node> order) {
    return node.successors().stream()
        .anyMatch(s -> order.indexOf(graph.node(s)) <= order.indexOf(node));
  }

  private static boolean holds(RegionGraph graph, Node region, Node node) {
    return node.equals(region)
        || (!node.parent().isEmpty() && holds(graph, region, graph.node(node.parent())));
  }

  private static RegionOrder claim(RegionGraph graph, Manner manner, List<Node> order) {
    return new RegionOrder(graph, manner, order.stream().map(Node::name).toList());
  }
}
