package dev.soundcheck.server.internal.page;

import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.text.SourceText;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rules of a text by their first lines. The text is read as rules only once one is wanted. */
final class RuleIndex {
  private final SourceText text;
  private @Nullable NavigableMap<Integer, RuleEntry> entries;

  RuleIndex(SourceText text) {
    this.text = text;
  }

  /** Returns the lines of the valid rule that starts on {@code line}, if there is one. */
  Optional<RuleLines> at(int line) {
    if (entries == null) {
      entries = new TreeMap<>();
      for (RuleEntry entry : RuleReader.readWithMemory(text)) {
        entries.put(entry.line(), entry);
      }
    }
    int next = Objects.requireNonNullElse(entries.higherKey(line), text.lineCount() + 1);
    return entries.get(line) instanceof RuleEntry.Parsed
        ? Optional.of(new RuleLines(text, line, next))
        : Optional.empty();
  }
}
