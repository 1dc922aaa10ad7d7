package dev.soundcheck.runner.internal.report;

import static dev.soundcheck.runner.internal.report.Markup.escape;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A test case for each result: refuted is a failure, bad input an error, undecided skipped. */
final class JunitReport implements Report {
  private final StringBuilder cases = new StringBuilder();
  private final Map<String, Integer> counts = new HashMap<>();

  @Override
  public void add(Item item) {
    item.undecided().forEach(this::add);
    Origin origin = item.origin();
    String title = item.title() + (PassStrips.shows(item) ? ", " + item.qualifier() : "");
    String name = title.isEmpty() ? origin.file() : title;
    cases.append("    <testcase");
    attribute(cases, "classname", origin.file().isEmpty() ? "soundcheck" : origin.file());
    // CI systems merge cases of one name, and rules in one file may share theirs.
    attribute(cases, "name", origin.line() > 0 ? name + " (line " + origin.line() + ")" : name);
    attribute(cases, "time", seconds(item.seconds()));
    String element =
        switch (item.status()) {
          case SUCCESS -> "";
          case UNDECIDED -> "skipped";
          case REFUTED -> "failure";
          case BAD_INPUT, FAULT -> "error";
        };
    counts.merge(element, 1, Integer::sum);
    if (element.isEmpty()) {
      cases.append("/>\n");
      return;
    }
    List<String> lines = new ArrayList<>(item.details());
    lines.addAll(item.notes());
    item.evidence().ifPresent(evidence -> lines.addAll(List.of("", evidence.text())));
    cases.append(">\n      <").append(element);
    attribute(cases, "message", item.label() + ": " + item.reason());
    cases.append('>').append(escape(String.join("\n", lines)));
    cases.append("</").append(element).append(">\n    </testcase>\n");
  }

  @Override
  public String text(String title, Totals totals, String incomplete) {
    if (!incomplete.isEmpty()) {
      // CI systems show only test cases, and without an error a cut run would look green.
      add(Item.error(Origin.named("incomplete"), "this report is incomplete: " + incomplete));
    }
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.append("<testsuites>\n  <testsuite");
    attribute(xml, "name", title);
    attribute(xml, "tests", counts.values().stream().mapToInt(Integer::intValue).sum());
    attribute(xml, "failures", counts.getOrDefault("failure", 0));
    attribute(xml, "errors", counts.getOrDefault("error", 0));
    attribute(xml, "skipped", counts.getOrDefault("skipped", 0));
    attribute(xml, "time", seconds(totals.seconds()));
    return xml.append(">\n").append(cases).append("  </testsuite>\n</testsuites>\n").toString();
  }

  private static void attribute(StringBuilder xml, String name, Object value) {
    xml.append(' ').append(name).append("=\"").append(escape(value.toString())).append('"');
  }

  private static String seconds(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }
}
