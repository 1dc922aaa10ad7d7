package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.RuleError.Span;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads files of rules. A fault in one rule does not keep its neighbours from being read. */
public final class RuleReader {
  /** The widest integer at which a rule is checked. */
  public static final int WIDEST = 1 << 16;

  /** Every rule of a file is held at once, in up to 75 bytes for each of its characters. */
  private static final int MOST_CHARACTERS = 4 << 20;

  private static final int MOST_STATEMENTS = 1000;

  /** A line that starts another part of a rule, and so never continues the line before it. */
  private static final Pattern NEW_PART = Pattern.compile("\\h*+(Name:|Pre:|=>)");

  private final SourceText source;
  private final String text;
  private final Map<String, Opcode> opcodes = Mnemonics.all();

  /** A line without its comment, and whether a blank line comes before it. */
  private record Line(Span span, boolean afterBlank) {}

  private RuleReader(SourceText source) {
    this.source = source;
    this.text = withoutComments(source.text());
  }

  /**
   * Returns an entry for each rule in {@code source}, in order. A rule with pointers is
   * unsupported, since most of what takes a rule knows only instructions without side effects.
   *
   * @throws InputException if the text is too large
   */
  public static List<RuleEntry> read(SourceText source) {
    return readWithMemory(source).stream()
        .map(
            entry ->
                entry instanceof RuleEntry.Parsed parsed && parsed.rule().hasMemory()
                    ? new RuleEntry.Unsupported(
                        entry.name(), entry.line(), Rule.MEMORY_IS_ONLY_PROVED)
                    : entry)
        .toList();
  }

  /** As {@link #read(SourceText)}, for a caller that can take a rule with pointers. */
  public static List<RuleEntry> readWithMemory(SourceText source) {
    if (source.text().length() > MOST_CHARACTERS) {
      throw new InputException(
          source.name(), "a file of rules is over the limit of 4 MiB; split it");
    }
    RuleReader reader = new RuleReader(source);
    List<List<Line>> rules = reader.split(reader.lines());
    String stem = source.name().replaceAll(".*[/\\\\]|\\.opt$", "");
    List<RuleEntry> entries = new ArrayList<>();
    for (List<Line> lines : rules) {
      entries.add(
          reader.entry(lines, rules.size() == 1 ? stem : stem + "#" + (entries.size() + 1)));
    }
    return entries;
  }

  /** Returns an entry for each rule in {@code text}, which errors will call {@code name}. */
  public static List<RuleEntry> read(String name, String text) {
    return read(SourceText.of(text, name));
  }

  /**
   * Returns the one rule in {@code text}.
   *
   * @throws InputException if there are more or none, or it is malformed or not supported
   */
  public static Rule rule(String text) {
    return rule(SourceText.of(text, "rule"));
  }

  /**
   * Returns the one rule in {@code source}.
   *
   * @throws InputException if there are more or none, or it is malformed or not supported
   */
  public static Rule rule(SourceText source) {
    return only(read(source), source);
  }

  /** As {@link #rule(SourceText)}, for a caller that can take a rule with pointers. */
  public static Rule ruleWithMemory(SourceText source) {
    return only(readWithMemory(source), source);
  }

  private static Rule only(List<RuleEntry> entries, SourceText source) {
    if (entries.size() != 1) {
      throw new InputException(source.name(), "expected one rule, not " + entries.size());
    }
    if (entries.get(0) instanceof RuleEntry.Malformed malformed) {
      throw malformed.error();
    }
    if (entries.get(0) instanceof RuleEntry.Unsupported unsupported) {
      throw new InputException(source.name(), unsupported.reason());
    }
    return ((RuleEntry.Parsed) entries.get(0)).rule();
  }

  /**
   * Turns comments into spaces, and joins each line that ends in a backslash to the next line, so
   * offsets stay those of the file. A name is free text, in which a backslash joins nothing.
   */
  private static String withoutComments(String original) {
    char[] characters = original.toCharArray();
    for (int start = 0, end; start < characters.length; start = end + 1) {
      end = original.indexOf('\n', start);
      end = end < 0 ? characters.length : end;
      String line = original.substring(start, end);
      String code = line.contains(";") ? line.substring(0, line.indexOf(';')) : line;
      Arrays.fill(characters, start + code.length(), end, ' ');
      if (code.stripTrailing().endsWith("\\") && !code.stripLeading().startsWith("Name:")) {
        characters[start + code.lastIndexOf('\\')] = ' ';
        if (end < characters.length
            && !NEW_PART.matcher(original).region(end + 1, characters.length).lookingAt()) {
          characters[end] = ' ';
        }
      }
    }
    return new String(characters);
  }

  private List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    boolean afterBlank = false;
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      String line = text.substring(start, end);
      if (line.isBlank()) {
        afterBlank |= source.text().substring(start, end).isBlank();
        continue;
      }
      Span span =
          new Span(end - line.stripLeading().length(), start + line.stripTrailing().length());
      Line last = lines.isEmpty() ? null : lines.get(lines.size() - 1);
      if (last != null && starts(last, "Pre:") && joins(last.span(), span)) {
        span = new Span(last.span().start(), span.end());
        lines.set(lines.size() - 1, new Line(span, last.afterBlank()));
      } else {
        lines.add(new Line(span, afterBlank));
      }
      afterBlank = false;
    }
    return lines;
  }

  /** Returns whether an operator carries a precondition over from one line to the next. */
  private boolean joins(Span first, Span second) {
    return Stream.of("&&", "||")
        .anyMatch(
            sign ->
                text.startsWith(sign, second.start())
                    || (text.startsWith(sign, first.end() - 2)
                        && !text.startsWith("%", second.start())
                        && !text.startsWith("Name:", second.start())));
  }

  /**
   * Groups lines into rules. A rule starts at its name or precondition, or else at the last blank
   * line before its source.
   */
  private List<List<Line>> split(List<Line> lines) {
    List<List<Line>> rules = new ArrayList<>();
    int start = 0;
    int arrow = -1;
    int blank = -1;
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      int next = -1;
      if (starts(line, "Name:") || (starts(line, "Pre:") && arrow >= start)) {
        next = i;
      } else if (starts(line, "=>")) {
        next = arrow >= start && blank > arrow + 1 ? blank : -1;
        arrow = i;
      } else if (line.afterBlank()) {
        blank = i;
      }
      if (next > start) {
        rules.add(lines.subList(start, next));
        start = next;
      }
    }
    if (start < lines.size()) {
      rules.add(lines.subList(start, lines.size()));
    }
    return rules;
  }

  private RuleEntry entry(List<Line> lines, String otherwise) {
    Span first = lines.get(0).span();
    boolean named = starts(lines.get(0), "Name:");
    String written = named ? text.substring(first.start() + 5, first.end()).strip() : "";
    String name = written.isEmpty() ? otherwise : written;
    int line = source.lineOf(first.start());
    IdentityHashMap<Object, Span> spans = new IdentityHashMap<>();
    try {
      int swallowed = named ? text.substring(first.start(), first.end()).indexOf("Pre:") : -1;
      if (swallowed >= 0 && isPrecondition(new Span(first.start() + swallowed + 4, first.end()))) {
        throw RuleError.at(
            new Span(first.start() + swallowed, first.end()),
            "this precondition would be part of the name; put Pre: on a line of its own");
      }
      return new RuleEntry.Parsed(
          parse(name, first, lines.subList(named ? 1 : 0, lines.size()), spans));
    } catch (RuleError mistake) {
      Span span =
          mistake.place() instanceof Span place
              ? place
              : spans.getOrDefault(mistake.place(), first);
      if (mistake.isUnsupported()) {
        String where = " (line " + source.lineOf(span.start()) + ")";
        return new RuleEntry.Unsupported(name, line, mistake.text() + " is not modelled" + where);
      }
      return new RuleEntry.Malformed(
          name, line, source.error(span.start(), span.end() - span.start(), mistake.text()));
    }
  }

  private boolean isPrecondition(Span span) {
    try {
      new ExpressionParser(new RuleCursor(text, span, new IdentityHashMap<>())).precondition();
      return true;
    } catch (RuleError prose) {
      return false;
    }
  }

  private Rule parse(
      String name, Span first, List<Line> lines, IdentityHashMap<Object, Span> spans) {
    if (lines.size() > MOST_STATEMENTS) {
      throw RuleError.at(first, "a rule may have at most " + MOST_STATEMENTS + " lines");
    }
    List<RuleStatement> from = new ArrayList<>();
    List<RuleStatement> to = new ArrayList<>();
    RuleCursor pre = null;
    Span arrow = null;
    boolean skips = false;
    for (Line line : lines) {
      RuleCursor cursor = new RuleCursor(text, line.span(), spans);
      if (cursor.accept("Pre:")) {
        if (pre != null) {
          throw RuleError.at(line.span(), "a rule has one Pre: line; join its conditions with &&");
        }
        pre = cursor;
      } else if (cursor.accept("=>")) {
        if (arrow != null) {
          throw RuleError.at(line.span(), "a second =>; start the next rule with Name:");
        }
        arrow = line.span();
        if (!cursor.atEnd()) {
          throw cursor.unexpected("the target on the next line");
        }
      } else if (cursor.acceptWord("skip")) {
        if (!cursor.atEnd()) {
          throw cursor.unexpected("the end of the line");
        }
        skips |= arrow != null;
      } else if (cursor.word().matches("(?i)name|pre|precondition")) {
        throw RuleError.at(cursor.next(), "write exactly Name: or Pre: here");
      } else {
        (arrow == null ? from : to).add(new StatementParser(cursor, opcodes).statement());
      }
    }
    if (arrow == null) {
      throw RuleError.at(first, "this rule has no => between its source and its target");
    }
    if (from.isEmpty() || (to.isEmpty() && !skips)) {
      throw RuleError.at(arrow, "this rule has no " + (from.isEmpty() ? "source" : "target"));
    }
    // Last, since a rule on vectors has predicates of its own and is unsupported, not malformed.
    Precondition condition =
        pre == null ? Precondition.always() : new ExpressionParser(pre).precondition();
    Rule rule = new Rule(name, source.lineOf(first.start()), condition, from, to);
    rule.floatLiterals().forEach(literal -> requireDecimal(spans.getOrDefault(literal, first)));
    return rule;
  }

  /** Taken as whole numbers, LLVM's hexadecimal floats and {@code -0} would change their values. */
  private void requireDecimal(Span literal) {
    String written = text.substring(literal.start(), literal.end());
    if (written.matches("-0+")) {
      throw RuleError.at(literal, "write a negative zero as -0.0");
    }
    if (written.matches("-?0x.*")) {
      throw RuleError.at(literal, "write a rule's floats in decimal, or as inf or nan");
    }
  }

  private boolean starts(Line line, String prefix) {
    return text.startsWith(prefix, line.span().start());
  }
}
