package dev.soundcheck.server.internal.page;

import dev.soundcheck.counterexamples.Catalog;
import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.runner.internal.report.JsonLines;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The texts that the page offers to start from: chosen examples, and then the catalog. */
final class Menu {
  /** The lines of an entry's header that only {@code replay} needs. */
  private static final Pattern FOR_REPLAY =
      Pattern.compile(
          "(?m)^; (soundcheck counterexample,|(kind|claim|failure|witness|steps|seed|origin):).*\\n");

  /** One line of the menu. */
  record Choice(String group, String title, String text) {}

  private Menu() {}

  static List<Choice> choices() {
    List<Choice> choices = new ArrayList<>();
    for (String line : Asset.resource("menu.txt").lines().toList()) {
      String[] columns = line.split(" *\\| *", -1);
      choices.add(new Choice(columns[0], columns[1], Asset.resource("examples/" + columns[2])));
    }
    List<Choice> catalog = new ArrayList<>();
    for (EntryFile file : Catalog.files()) {
      String group = file.name().startsWith("llvm-") ? "Catalog: found in LLVM" : "Catalog";
      editable(file.read()).ifPresent(text -> catalog.add(new Choice(group, file.name(), text)));
    }
    catalog.sort(Comparator.comparing(Choice::group));
    choices.addAll(catalog);
    return choices;
  }

  static String json() {
    List<Map<String, String>> choices =
        choices().stream()
            .map(each -> Map.of("group", each.group(), "title", each.title(), "text", each.text()))
            .toList();
    StringWriter json = new StringWriter();
    new JsonLines(json).write(Map.of("choices", choices));
    return json.toString();
  }

  /**
   * Returns an entry as {@code prove} takes it, without the witness, which an edit would outdate.
   * Only {@code replay} checks the kinds that are left out, such as region graphs.
   */
  private static Optional<String> editable(Entry entry) {
    String text = FOR_REPLAY.matcher(entry.text()).replaceAll("");
    return switch (entry.kind()) {
      case "pair", "rule" -> Optional.of(text);
      case "claim" ->
          Optional.of(
              text.replaceFirst(
                  "(?m)^define .*\\n",
                  "$0  ; claim: " + Matcher.quoteReplacement(entry.claim()) + "\n"));
      default -> Optional.empty();
    };
  }
}
