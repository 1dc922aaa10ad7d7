package dev.soundcheck.runner.internal.report;

import static dev.soundcheck.runner.internal.report.Markup.escape;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.PassTable;
import dev.soundcheck.verify.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The part of a page that shows a pipeline: the table by pass, and for each function a strip of its
 * steps. A step is a link to its difference, which the style sheet shows while it is the target.
 */
final class PassStrips {
  /** More would make a page that browsers cannot show. Proved steps may fill half. */
  private static final int MOST_CHARACTERS = 24 << 20;

  private static final int MOST_STEPS = 50_000;

  private record Strip(StringBuilder links, StringBuilder differences) {}

  private final PassTable table = new PassTable();
  private final Map<Origin, Strip> strips = new LinkedHashMap<>();
  private long characters;
  private int steps;

  /** Returns whether an item is about a step. */
  static boolean shows(Item item) {
    return item.fields().containsKey("step");
  }

  void add(Item item) {
    table.accept(item);
    if (++steps > MOST_STEPS) {
      return;
    }
    Strip strip =
        strips.computeIfAbsent(
            item.origin(), unused -> new Strip(new StringBuilder(), new StringBuilder()));
    String verdict = item.verdict().toString();
    String pass = escape(String.valueOf(item.fields().get("pass")));
    strip
        .links()
        .append(
            "<a class=\""
                + verdict
                + "\" href=\"#step-"
                + steps
                + "\" title=\""
                + verdict
                + "\">"
                + pass
                + "</a>\n");
    boolean fits =
        characters < (item.verdict() == Verdict.PROVED ? MOST_CHARACTERS / 2 : MOST_CHARACTERS);
    String lines =
        fits ? listing(item.difference()) : "<p>The page has no room for this difference.</p>";
    characters += lines.length();
    strip
        .differences()
        .append(
            "<div class=\"step\" id=\"step-"
                + steps
                + "\"><p><b class=\""
                + verdict
                + "\">"
                + verdict
                + "</b> ")
        .append(escape(item.qualifier() + (item.reason().isEmpty() ? "" : ": " + item.reason())))
        .append("</p>" + lines + "</div>\n");
  }

  /** Returns the sections, or nothing if there was no step. */
  String html() {
    if (steps == 0) {
      return "";
    }
    StringBuilder html = new StringBuilder("<h2>Steps by pass</h2>\n<table>\n<tr><th>Pass");
    table.columns().forEach(column -> html.append("<th class=\"number\">" + escape(column)));
    html.append("<th>Commonest reasons</tr>\n");
    for (PassTable.Row row : table.rows()) {
      html.append("<tr><td>" + escape(row.pass()));
      row.counts().forEach(count -> html.append("<td class=\"number\">" + count));
      html.append(
          "<td>"
              + row.reasons().stream().map(Markup::escape).collect(Collectors.joining("<br>"))
              + "</tr>\n");
    }
    html.append(
        "</table>\n<h2>Steps by function</h2>\n<p>Choose a step to see what it changed.</p>\n");
    strips.forEach(
        (origin, strip) ->
            html.append("<article>\n<h3>" + escape(origin.name()))
                .append(" <small>" + escape(origin.position()) + "</small></h3>\n")
                .append(
                    "<nav class=\"strip\">\n"
                        + strip.links()
                        + "</nav>\n"
                        + strip.differences()
                        + "</article>\n"));
    return html
        + (steps > MOST_STEPS
            ? "<p>" + (steps - MOST_STEPS) + " more steps are in the run's output.</p>\n"
            : "");
  }

  private static String listing(List<String> difference) {
    StringBuilder html = new StringBuilder();
    for (String line : difference) {
      String tag =
          line.startsWith("+")
              ? "ins"
              : line.startsWith("-") ? "del" : line.startsWith("@") ? "small" : "";
      html.append(tag.isEmpty() ? escape(line) : "<" + tag + ">" + escape(line) + "</" + tag + ">")
          .append('\n');
    }
    return difference.isEmpty() ? "" : "<pre>" + html + "</pre>";
  }
}
