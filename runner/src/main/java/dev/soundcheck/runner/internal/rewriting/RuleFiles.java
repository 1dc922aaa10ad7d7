package dev.soundcheck.runner.internal.rewriting;

import dev.soundcheck.rewrite.internal.Rewrite;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The rules that the rewriter can apply, from the user's files. */
final class RuleFiles {
  /** A rule, ready to apply. */
  record Loaded(Origin origin, Rule rule, Rewrite rewrite) {}

  private RuleFiles() {}

  /**
   * Reads {@code files}, and tells {@code sink} of each rule that is invalid or must be left out.
   */
  static List<Loaded> read(
      List<InputFile> files, InputStream standardInput, Options widths, Sink sink) {
    List<Loaded> rules = new ArrayList<>();
    for (InputFile file : files) {
      List<RuleEntry> entries;
      try {
        entries = RuleReader.read(file.read(standardInput));
      } catch (InputException e) {
        sink.accept(Item.error("", e));
        continue;
      }
      if (entries.isEmpty()) {
        sink.accept(
            Item.error(
                file.origin(),
                "there is no rule; a rule is a source, a line with =>, and a target"));
      }
      for (RuleEntry entry : entries) {
        Origin origin = new Origin(file.name(), entry.line(), entry.name());
        if (entry instanceof RuleEntry.Malformed malformed) {
          sink.accept(Item.error(entry.name(), malformed.error()));
        } else if (entry instanceof RuleEntry.Unsupported unsupported) {
          sink.accept(
              Item.builder(origin, Verdict.UNSUPPORTED).reason(unsupported.reason()).build());
        } else {
          Rule rule = ((RuleEntry.Parsed) entry).rule();
          try {
            rules.add(
                new Loaded(origin, rule, Rewrite.of(rule, widths.minWidth(), widths.maxWidth())));
          } catch (IllegalArgumentException open) {
            // The rule is valid, and may well be proved; there is just nowhere for it to apply.
            sink.remark(
                origin.position()
                    + ": note: "
                    + rule.name()
                    + " is never applied: "
                    + open.getMessage());
          }
        }
      }
    }
    return rules;
  }
}
