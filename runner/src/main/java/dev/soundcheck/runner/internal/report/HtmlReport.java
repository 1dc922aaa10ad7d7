package dev.soundcheck.runner.internal.report;

import static dev.soundcheck.runner.internal.report.Markup.escape;

import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Totals;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One page that needs no other file and runs no script. */
final class HtmlReport implements Report {
  /** More entries or rows than these would make a page that browsers cannot show. */
  private static final int MOST_ENTRIES = 2000;

  private static final int MOST_ROWS = 5000;

  /** Part of the page, which holds a bounded number of results and counts the rest. */
  private static final class Section {
    final StringBuilder html = new StringBuilder();
    final int limit;
    long count;

    Section(int limit) {
      this.limit = limit;
    }

    void add(Item item, Function<Item, String> form) {
      if (count++ < limit) {
        html.append(form.apply(item));
      }
    }

    String text(String heading, String open, String close) {
      String more =
          count > limit ? "<p>" + (count - limit) + " more are in the run's output.</p>\n" : "";
      return count == 0 ? "" : "<h2>" + heading + "</h2>\n" + open + html + close + more;
    }
  }

  private final Section summaries = new Section(MOST_ENTRIES);
  private final Section counterexamples = new Section(MOST_ENTRIES);
  private final Section errors = new Section(MOST_ENTRIES);
  private final Section coverage = new Section(MOST_ENTRIES);
  private final Section undecided = new Section(MOST_ROWS);
  private final Section held = new Section(MOST_ROWS);
  private final PassStrips strips = new PassStrips();

  @Override
  public void add(Item item) {
    if (!item.coverage().isEmpty()) {
      coverage.add(item, HtmlReport::coverage);
    }
    if (item.isSummary()) {
      summaries.add(item, HtmlReport::entry);
      item.undecided().forEach(this::add);
      return;
    }
    if (PassStrips.shows(item)) {
      strips.add(item);
      if (item.verdict() == Verdict.PROVED) {
        return;
      }
    }
    switch (item.verdict()) {
      case REFUTED -> counterexamples.add(item, HtmlReport::entry);
      case ERROR -> errors.add(item, HtmlReport::entry);
      case UNKNOWN, UNSUPPORTED -> undecided.add(item, HtmlReport::row);
      case PROVED, PASSED -> held.add(item, HtmlReport::row);
    }
  }

  @Override
  public String text(String title, Totals totals, String incomplete) {
    StringBuilder counts = new StringBuilder();
    totals
        .counts()
        .forEach(
            (label, count) ->
                counts.append(
                    "<li class=\""
                        + escape(label)
                        + "\"><b>"
                        + count
                        + "</b> "
                        + escape(label)
                        + "</li>"));
    String table = "<table>\n<tr><th>Verdict<th>Name<th>Place<th>Grounds<th>Seconds</tr>\n";
    return """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        """
        + ("<title>"
            + (incomplete.isEmpty() ? "" : "Incomplete: ")
            + escape(title)
            + "</title>\n<style>\n"
            + Drawings.style()
            + Drawings.resource("report.css")
            + "</style>\n</head>\n")
        + ("<body>\n<h1>" + escape(title) + "</h1>\n")
        + (incomplete.isEmpty()
            ? ""
            : "<p class=\"incomplete\"><b>This report is incomplete:</b> "
                + escape(incomplete)
                + ". It shows only what was checked until then.</p>\n")
        + (totals.items() == 0
            ? "<p>No results.</p>\n"
            : "<ul class=\"totals\">" + counts + "</ul>\n")
        + summaries.text("Campaign", "", "")
        + counterexamples.text("Counterexamples", "", "")
        + errors.text("Errors", "", "")
        + strips.html()
        + undecided.text("Undecided", table, "</table>\n")
        + coverage.text("What the generators covered", "<div class=\"cards\">\n", "</div>\n")
        + held.text("Proved or passed", table, "</table>\n")
        + "</body>\n</html>\n";
  }

  private static String entry(Item item) {
    StringBuilder html = new StringBuilder("<article>\n<h3>").append(verdict(item));
    html.append(' ').append(escape(item.title()));
    String place =
        Stream.of(item.origin().position(), item.qualifier())
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    html.append(" <small>").append(escape(place)).append("</small></h3>\n");
    html.append("<p>").append(escape(item.reason())).append("</p>\n");
    html.append(listing(item.details())).append(listing(item.notes()));
    item.evidence().ifPresent(evidence -> html.append(evidence(evidence)));
    return html.append("</article>\n").toString();
  }

  private static String evidence(Evidence evidence) {
    StringBuilder html = new StringBuilder();
    if (!evidence.explanation().isEmpty()) {
      html.append("<h4>Shrunk to</h4>\n").append(listing(evidence.explanation()));
    }
    evidence.refutation().ifPresent(refutation -> html.append(drawing(refutation)));
    String stored = evidence.storedAt().isEmpty() ? "" : ", stored as " + evidence.storedAt();
    html.append("<details><summary>The entry").append(escape(stored)).append("</summary>\n");
    return html.append(listing(evidence.text().lines().toList())).append("</details>\n").toString();
  }

  private static String drawing(Refutation refutation) {
    try {
      StringBuilder html = new StringBuilder(Drawings.memory(refutation));
      String paths = Drawings.paths(refutation);
      // The execution of a single block, which is shown already, lists each instruction.
      if (refutation.claim() instanceof Refinement && paths.isEmpty()) {
        return html.toString();
      }
      html.append("<div class=\"sides\">\n");
      Sides.of(refutation.claim())
          .forEach((heading, text) -> html.append(side(heading, listing(text.lines().toList()))));
      return html + "</div>\n<div class=\"sides\">\n" + paths + "</div>\n";
    } catch (RuntimeException e) {
      // This runs on the thread that takes every result, so throwing would lose those to come.
      return side("A fault in soundcheck", listing(List.of("cannot draw this: " + e)));
    }
  }

  private static String side(String heading, String html) {
    return "<section><h4>" + escape(heading) + "</h4>\n" + html + "</section>\n";
  }

  private static String row(Item item) {
    List<String> grounds = new ArrayList<>(List.of(item.reason(), item.qualifier()));
    grounds.add(item.engine().equals("none") ? "" : "by " + item.engine());
    grounds.addAll(item.notes());
    grounds.removeIf(String::isEmpty);
    // Zero means that the item was not timed.
    String seconds = item.seconds() == 0 ? "" : String.format(Locale.ROOT, "%.2f", item.seconds());
    return ("<tr><td>" + verdict(item) + "<td>" + escape(item.title()))
        + ("<td>" + escape(item.origin().position()) + "<td>" + escape(String.join("; ", grounds)))
        + (item.details().isEmpty() || item.verdict() == Verdict.PASSED
            ? ""
            : "<details><summary>Details</summary>" + listing(item.details()) + "</details>")
        + ("<td class=\"number\">" + seconds + "</tr>\n");
  }

  private static String coverage(Item item) {
    long most = Math.max(1, Collections.max(item.coverage().values()));
    StringBuilder rows = new StringBuilder("<table>\n");
    item.coverage()
        .forEach(
            (shape, count) ->
                rows.append("<tr><td>" + escape(shape) + "<td class=\"number\">" + count)
                    .append(
                        "<td><meter max=\"" + most + "\" value=\"" + count + "\"></meter></tr>\n"));
    return side(item.title(), rows + "</table>\n");
  }

  private static String verdict(Item item) {
    // A finished campaign has no verdict of its own, and so no colour.
    boolean plain = item.isSummary() && !item.label().equals(item.verdict().toString());
    return "<span class=\""
        + (plain ? "" : item.verdict())
        + "\">"
        + escape(item.label())
        + "</span>";
  }

  private static String listing(List<String> lines) {
    return lines.isEmpty() ? "" : "<pre>" + escape(String.join("\n", lines)) + "</pre>\n";
  }
}
