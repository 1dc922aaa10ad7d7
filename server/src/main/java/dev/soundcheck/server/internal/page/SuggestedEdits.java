package dev.soundcheck.server.internal.page;

import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a rule that {@code infer} suggests into an edit of the text that it was inferred from. */
final class SuggestedEdits {
  private final SourceText text;
  private final RuleIndex rules;
  private final Verifier verifier;

  SuggestedEdits(SourceText text, RuleIndex rules, Verifier verifier) {
    this.rules = rules;
    this.text = text;
    this.verifier = verifier;
  }

  /** Returns the edit, or nothing if the text is a pair that cannot say what the rule says. */
  Optional<LineEdit> apply(Origin origin, String suggested) {
    Optional<RuleLines> rule = rules.at(origin.line());
    if (rule.isPresent()) {
      return Optional.of(ofRule(rule.get(), suggested));
    }
    return RuleReader.read("-", suggested).get(0) instanceof RuleEntry.Parsed parsed
        ? PairRepair.of(text, origin.name(), parsed.rule(), verifier)
        : Optional.empty();
  }

  /** Keeps the name, each line that has not changed, and the comments that stand alone. */
  private LineEdit ofRule(RuleLines rule, String suggested) {
    List<String> lines = new ArrayList<>();
    Map<String, String> asWritten = new HashMap<>();
    for (int line = rule.first(); line <= rule.last(); line++) {
      String code = rule.code(line);
      if (code.startsWith("Name:") || (code.isEmpty() && !text.line(line).isBlank())) {
        lines.add(text.line(line));
      }
      asWritten.putIfAbsent(code, text.line(line));
    }
    suggested
        .lines()
        .skip(1)
        .forEach(line -> lines.add(asWritten.getOrDefault(line.strip(), line)));
    return new LineEdit(rule.first(), rule.last(), String.join("\n", lines));
  }
}
