package dev.soundcheck.runner.internal.report;

import static dev.soundcheck.runner.internal.report.Markup.escape;

import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.verify.Refutation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The pictures of a witness, as HTML in which all text is escaped. */
public final class Drawings {
  private Drawings() {}

  /** Returns the witness's memory, or nothing if it has none. */
  public static String memory(Refutation refutation) {
    return MemoryDrawing.of(refutation);
  }

  /** Returns a section for each graph of more than one block, with the witness's path marked. */
  public static String paths(Refutation refutation) {
    StringBuilder html = new StringBuilder();
    for (Graph graph : Kinds.of(refutation).orElseThrow().graphs(refutation)) {
      if (!isOneBlock(graph)) {
        html.append("<section><h4>Path through " + escape(graph.title()) + "</h4>\n");
        html.append(Svg.of(graph)).append("</section>\n");
      }
    }
    return html.toString();
  }

  /** Returns the style sheet of the pictures, which also defines the colours of a page. */
  public static String style() {
    return resource("drawings.css");
  }

  static String resource(String name) {
    try (InputStream in = Drawings.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isOneBlock(Graph graph) {
    return graph.nodes().size() == 1 && graph.edges().isEmpty() && graph.parts().isEmpty();
  }
}
