package dev.soundcheck.runner.internal.report;

import static dev.soundcheck.runner.internal.report.Markup.escape;

import dev.soundcheck.interpret.internal.ByteTable;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.internal.claim.refinement.witness.PairExplanation;
import dev.soundcheck.verify.internal.claim.value.ValueWitness;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Draws a witness's memory as strips of bytes, with an arrow for each argument. */
final class MemoryDrawing {
  private MemoryDrawing() {}

  /** Returns the drawing, which is empty if the witness has no memory. */
  static String of(Refutation refutation) {
    if (refutation instanceof ValueWitness witness) {
      return supplied(MemoryPicture.of(List.of(witness.claim().function()), witness.execution()));
    }
    if (!(refutation instanceof Mismatch mismatch)) {
      return "";
    }
    List<IrFunction> sides = List.of(mismatch.claim().source(), mismatch.claim().target());
    return supplied(MemoryPicture.of(sides, mismatch.witness()))
        + mismatch
            .kind()
            .filter(Mismatch.Kind.MEMORY::equals)
            .flatMap(
                kind ->
                    PairExplanation.difference(
                        sides.get(0), sides.get(1), mismatch.witness(), mismatch.steps()))
            .map(MemoryDrawing::difference)
            .orElse("");
  }

  private static String supplied(MemoryPicture picture) {
    if (picture.blocks().isEmpty()) {
      return "";
    }
    StringBuilder html =
        new StringBuilder("<h4>Memory at the start</h4>\n<div class=\"blocks\">\n");
    picture.blocks().forEach(box -> html.append(box(box)));
    html.append("</div>\n");
    picture.aliases().forEach(alias -> html.append("<p>").append(escape(alias)).append("</p>\n"));
    return html.toString();
  }

  /** The strip is cut at each byte that is shown and at each argument, which may lie outside. */
  private static String box(MemoryPicture.Box box) {
    Map<Long, String> cells = new HashMap<>();
    Set<Long> cuts = new TreeSet<>(List.of(0L, box.size()));
    for (ByteTable.Column column : box.bytes().columns()) {
      cells.put(column.from(), column.cells().get(0));
      cuts.addAll(List.of(column.from(), column.to()));
    }
    cuts.addAll(box.arguments().values());
    StringBuilder offsets = new StringBuilder();
    StringBuilder bytes = new StringBuilder();
    StringBuilder arrows = new StringBuilder();
    for (long offset : cuts) {
      offsets.append("<th>").append(offset < 0 ? "" : "+").append(offset);
      if (offset < 0 || offset >= box.size()) {
        bytes.append("<td class=\"outside\">");
      } else if (cells.containsKey(offset)) {
        bytes.append("<td>").append(escape(cells.get(offset)));
      } else {
        boolean one = cuts.contains(offset + 1) && !box.fill().isEmpty();
        bytes.append("<td class=\"rest\">").append(escape(box.fill())).append(one ? "" : " …");
      }
      arrows.append("<th>");
      box.arguments()
          .forEach(
              (name, at) -> arrows.append(at == offset ? "<div>↑ " + escape(name) + "</div>" : ""));
    }
    return ("<section><p><b>" + escape(box.name()) + "</b> <small>")
        + (escape(box.facts() + (box.rest().isEmpty() ? "" : ", " + box.rest())) + "</small></p>\n")
        + ("<table class=\"bytes\">\n<tr>" + offsets + "</tr>\n<tr>" + bytes + "</tr>\n")
        + ("<tr class=\"arrows\">" + arrows + "</tr>\n</table></section>\n");
  }

  private static String difference(PairExplanation.Divergence found) {
    ByteTable table = found.bytes();
    StringBuilder html =
        new StringBuilder("<h4>Where memory differs</h4>\n<section><table class=\"bytes\">\n");
    html.append("<tr><th><b>").append(escape(found.block())).append("</b>");
    table.columns().forEach(column -> html.append("<th>+").append(column.from()));
    for (int row = 0; row < table.titles().size(); row++) {
      html.append("</tr>\n<tr><th>").append(escape(table.titles().get(row)));
      for (ByteTable.Column column : table.columns()) {
        html.append(column.holds(found.offset()) ? "<td class=\"differs\">" : "<td>");
        html.append(escape(column.cells().get(row)));
      }
    }
    return html.append("</tr>\n</table></section>\n").toString();
  }
}
