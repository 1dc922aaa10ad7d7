package dev.soundcheck.rule.internal;

import java.util.IdentityHashMap;

/** A position in one line of a rule, which skips spaces and remembers where each part was read. */
final class RuleCursor {
  private final String text;
  private final int end;
  private final IdentityHashMap<Object, RuleError.Span> spans;
  private int position;

  RuleCursor(String text, RuleError.Span line, IdentityHashMap<Object, RuleError.Span> spans) {
    this.text = text;
    this.position = line.start();
    this.end = line.end();
    this.spans = spans;
  }

  /** Returns the offset of the next character that is not a space. */
  int here() {
    while (position < end && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position;
  }

  void moveTo(int offset) {
    position = offset;
  }

  boolean atEnd() {
    return here() == end;
  }

  /** Returns the character {@code ahead} places after the next one, or 0 past the end. */
  char peek(int ahead) {
    int at = here() + ahead;
    return at < end ? text.charAt(at) : 0;
  }

  boolean sees(String sign) {
    return here() + sign.length() <= end && text.startsWith(sign, position);
  }

  boolean accept(String sign) {
    boolean seen = sees(sign);
    position += seen ? sign.length() : 0;
    return seen;
  }

  void expect(String sign) {
    if (!accept(sign)) {
      throw unexpected(sign.equals(",") ? "a comma and another operand" : sign);
    }
  }

  /** Returns the letters, digits, dots and underscores that come next, without passing them. */
  String word() {
    return wordAt(here());
  }

  String takeWord() {
    String word = word();
    position += word.length();
    return word;
  }

  boolean acceptWord(String word) {
    return word().equals(word) && accept(word);
  }

  /** Reads {@code %name}, and returns the name. */
  String register() {
    String name = sees("%") ? wordAt(position + 1) : "";
    char after = peek(name.length() + 1);
    if (sees("%") && (after == '"' || Character.isLetterOrDigit(after))) {
      throw RuleError.at(next(), "name a rule's registers with ASCII letters, digits, . and _");
    }
    if (name.isEmpty()) {
      throw unexpected("a register such as %r");
    }
    position += name.length() + 1;
    return name;
  }

  /** Returns the word or the character that comes next. */
  RuleError.Span next() {
    int sigil = sees("%") ? 1 : 0;
    return new RuleError.Span(
        position, position + Math.max(1, sigil + wordAt(position + sigil).length()));
  }

  /** Returns what has been read since {@code start}. */
  RuleError.Span since(int start) {
    int last = position;
    while (last > start && Character.isWhitespace(text.charAt(last - 1))) {
      last--;
    }
    return new RuleError.Span(start, last);
  }

  /** Notes that {@code part} has been read since {@code start}, and returns it. */
  <T> T read(int start, T part) {
    spans.put(part, since(start));
    return part;
  }

  RuleError unexpected(String wanted) {
    RuleError.Span span = next();
    return RuleError.at(
        span,
        "expected "
            + wanted
            + (atEnd()
                ? " before the end of the line"
                : ", not " + text.substring(span.start(), span.end())));
  }

  private String wordAt(int start) {
    int stop = start;
    while (stop < end && isWordCharacter(text.charAt(stop))) {
      stop++;
    }
    return stop == start ? "" : text.substring(start, stop);
  }

  private static boolean isWordCharacter(char c) {
    return c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '.');
  }
}
