package dev.soundcheck.server.internal.page;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.text.SourceText;
import java.util.IdentityHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Where the parts of a rule stand in a text. A parsed rule knows only its first line. */
final class RuleLines {
  private final SourceText text;
  private final int first;
  private final int arrow;
  private final int last;

  /** Takes the lines on which this rule and the next start. */
  RuleLines(SourceText text, int first, int next) {
    this.text = text;
    this.first = first;
    this.last =
        IntStream.range(first, next).filter(line -> !code(line).isEmpty()).max().orElse(first);
    this.arrow =
        IntStream.range(first, next)
            .filter(line -> code(line).startsWith("=>"))
            .findFirst()
            .orElse(last);
  }

  int first() {
    return first;
  }

  int last() {
    return last;
  }

  /** Returns a line without its comment and its margins. */
  String code(int line) {
    return text.line(line).replaceFirst(";.*", "").strip();
  }

  /**
   * Returns the line of each statement of one side, by identity, since two stores may be equal. A
   * statement that is not found is left out.
   */
  IdentityHashMap<RuleStatement, Integer> of(Rule rule, boolean isTarget) {
    IdentityHashMap<RuleStatement, Integer> lines = new IdentityHashMap<>();
    int from = isTarget ? arrow : first;
    for (RuleStatement statement : isTarget ? rule.target() : rule.source()) {
      String start =
          statement.hasResult() ? "%?" + Pattern.quote(statement.name()) + "\\s*=" : "store\\b";
      Pattern pattern = Pattern.compile(start);
      for (int line = from; line <= (isTarget ? last : arrow); line++) {
        if (pattern.matcher(code(line)).lookingAt()) {
          lines.put(statement, line);
          from = line + 1;
          break;
        }
      }
    }
    return lines;
  }
}
