package dev.soundcheck.counterexamples.internal.format;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes graphs in Graphviz's language. */
public final class Dot {
  private static final String MARK = ", color=red, penwidth=2";

  private final StringBuilder text = new StringBuilder();
  private int clusters;

  private Dot() {}

  /** Returns one drawing that has the graphs side by side. */
  public static String of(List<Graph> graphs) {
    Dot dot = new Dot();
    for (int i = 0; i < graphs.size(); i++) {
      List<Graph.Edge> edges = new ArrayList<>();
      dot.frame(graphs.get(i), i + "/", "  ", edges);
      // An edge inside a frame would draw both its ends into that frame.
      for (Graph.Edge edge : edges) {
        dot.text.append("  " + quote(i + "/" + edge.from()) + " -> " + quote(i + "/" + edge.to()));
        dot.text.append(" [label=" + quote(edge.label()) + (edge.onPath() ? MARK : "") + "];\n");
      }
    }
    return "digraph counterexample {\n  node [shape=box, fontname=monospace];\n" + dot.text + "}\n";
  }

  private void frame(Graph graph, String prefix, String indent, List<Graph.Edge> edges) {
    text.append(indent + "subgraph cluster_" + clusters++ + " {\n");
    text.append(indent + "  label=" + quote(graph.title()) + ";\n");
    for (Graph.Node node : graph.nodes()) {
      String label =
          node.lines().stream().map(l -> escape(l) + "\\l").collect(Collectors.joining());
      text.append(indent + "  " + quote(prefix + node.id()));
      text.append(" [label=\"" + label + "\"" + (node.onPath() ? MARK : "") + "];\n");
    }
    graph.parts().forEach(part -> frame(part, prefix, indent + "  ", edges));
    text.append(indent + "}\n");
    edges.addAll(graph.edges());
  }

  private static String quote(String text) {
    return "\"" + escape(text) + "\"";
  }

  /** Graphviz reads backslashes and entities in a label, and names must stay text. */
  private static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("&", "&amp;")
        .replace('\n', ' ');
  }
}
