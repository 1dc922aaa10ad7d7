package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.region.Traversal;
import dev.soundcheck.region.WholeRegions;
import dev.soundcheck.verify.internal.claim.structure.RegionOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A region graph, and an order of its nodes that is not what it was claimed to be. */
final class RegionGraphKind implements Kind<RegionOrder.Disorder> {
  @Override
  public String name() {
    return "region graph";
  }

  @Override
  public Class<RegionOrder.Disorder> type() {
    return RegionOrder.Disorder.class;
  }

  @Override
  public String extension() {
    return ".txt";
  }

  @Override
  public String write(RegionOrder.Disorder wrong, Header header) {
    header.add("claim", wrong.claim().manner().claim());
    header.add("witness", String.join(" ", wrong.claim().order()));
    return wrong.claim().graph().toString();
  }

  @Override
  public RegionOrder.Disorder read(Document entry) {
    Document.Field claim = entry.field("claim");
    RegionOrder.Manner manner =
        Stream.of(RegionOrder.Manner.values())
            .filter(known -> known.claim().equals(claim.value()))
            .findFirst()
            .orElseThrow(() -> claim.error("this is no claim about an order"));
    RegionGraph graph;
    try {
      graph = RegionGraph.parse(entry.body().text());
    } catch (IllegalArgumentException invalid) {
      throw entry.error("the body is no region graph: " + invalid.getMessage());
    }
    List<String> order =
        entry
            .field("witness")
            .parse(
                text ->
                    Stream.of(text.split("\\s+", -1))
                        .filter(name -> !name.isEmpty())
                        .map(name -> graph.node(name).name())
                        .toList());
    return new RegionOrder.Disorder(new RegionOrder(graph, manner, order));
  }

  /** Each region is a frame, and each node that the order has is marked with its place in it. */
  @Override
  public List<Graph> graphs(RegionOrder.Disorder wrong) {
    RegionOrder claim = wrong.claim();
    Map<String, Graph> frames = new HashMap<>();
    Graph whole = frame(claim.manner().claim());
    for (Node node : WholeRegions.order(claim.graph())) {
      Graph frame = frames.getOrDefault(node.parent(), whole);
      if (node.isRegion()) {
        Graph inner = frame(node.name());
        frame.parts().add(inner);
        frames.put(node.name(), inner);
        frame = inner;
      }
      int place = claim.order().indexOf(node.name()) + 1;
      String label = (place > 0 ? place + ": " : "missing: ") + node.name();
      frame.nodes().add(new Graph.Node(node.name(), List.of(label), place > 0));
      for (String next : Traversal.throughRegions().successors(claim.graph(), node)) {
        whole.edges().add(new Graph.Edge(node.name(), next, "", false));
      }
    }
    return List.of(whole);
  }

  private static Graph frame(String title) {
    return new Graph(title, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }
}
