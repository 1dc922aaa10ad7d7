package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A module as {@code opt} prints it, indexed by line and not parsed. The printer's layout is fixed:
 * each entity starts a line, and only a definition has more than one. Other lines are passed over,
 * such as a warning that {@code opt} printed next.
 *
 * <p>An entity is named by its reference, such as {@code @f}, {@code #0} or {@code !7}.
 */
final class ModuleText {
  private record Span(int start, int end) {}

  private final String text;
  private final Map<String, Span> entities = new HashMap<>();
  private final List<String> functions = new ArrayList<>();
  private final List<String> variables = new ArrayList<>();
  private final StringBuilder target = new StringBuilder();
  private int tables;

  ModuleText(String text) {
    this.text = text;
    tables = text.length();
    for (int start = 0; start < text.length(); ) {
      int end = References.endOfLine(text, start);
      start = (end > start ? index(start, end) : end) + 1;
    }
  }

  /** Notes the entity that starts on a line, and returns where it ends. */
  private int index(int start, int lineEnd) {
    int end = lineEnd;
    int name = start;
    if (text.startsWith("define ", start) || text.startsWith("declare ", start)) {
      name = globalIn(start, end);
      if (name >= 0 && text.startsWith("define ", start)) {
        int close = text.indexOf("\n}", start);
        end = close < 0 ? end : close + 2;
        functions.add(References.nameAt(text, name));
      }
    } else if (text.startsWith("attributes #", start)) {
      name = start + "attributes ".length();
      tables = Math.min(tables, start);
    } else if (text.charAt(start) == '!') {
      tables = Math.min(tables, start);
    } else if (text.charAt(start) == '@') {
      variables.add(References.nameAt(text, start));
    } else if (text.startsWith("target ", start)) {
      target.append(text, start, end).append('\n');
      name = -1;
    } else if (text.charAt(start) != '%' && text.charAt(start) != '$') {
      name = -1;
    }
    if (name >= 0) {
      entities.put(References.nameAt(text, name), new Span(start, end));
    }
    return end;
  }

  private int globalIn(int start, int end) {
    boolean quoted = false;
    for (int at = start; at < end; at++) {
      quoted ^= text.charAt(at) == '"';
      if (!quoted && text.charAt(at) == '@') {
        return at;
      }
    }
    return -1;
  }

  /** Returns the name that a reference spells, without its sigil, quotes and escapes. */
  static String nameOf(String reference) {
    return reference.startsWith("\"", 1)
        ? Names.unescaped(reference.substring(2, reference.length() - 1))
        : reference.substring(1);
  }

  String text() {
    return text;
  }

  /** Returns the lines that give the data layout and the triple. */
  String target() {
    return target.toString();
  }

  /** Returns the defined functions, in order. */
  List<String> functions() {
    return functions;
  }

  /** Returns the global variables and aliases, in order. */
  List<String> variables() {
    return variables;
  }

  boolean has(String reference) {
    return entities.containsKey(reference);
  }

  boolean defines(String function) {
    return has(function) && text.startsWith("define ", offset(function));
  }

  int offset(String reference) {
    return span(reference).start();
  }

  int length(String reference) {
    return span(reference).end() - offset(reference);
  }

  String entity(String reference) {
    return text.substring(offset(reference), span(reference).end());
  }

  /** Returns the first line of an entity. */
  String header(String reference) {
    return text.substring(offset(reference), References.endOfLine(text, offset(reference)));
  }

  /** Returns what follows the equals sign of a variable, an attribute group or a metadata node. */
  String value(String reference) {
    return text.substring(text.indexOf("= ", offset(reference)) + 2, span(reference).end());
  }

  /** Returns whether a reference is to a specialised node, such as a {@code DILocation}. */
  boolean isDebugNode(String reference) {
    if (!reference.startsWith("!") || !has(reference)) {
      return false;
    }
    int value = offset(reference) + reference.length() + " = ".length();
    return !text.startsWith("!{", value) && !text.startsWith("distinct !{", value);
  }

  /**
   * Returns how often a reference stands in the module's functions and variables, or in a string
   * there.
   */
  int mentions(String reference) {
    int count = 0;
    for (int at = text.indexOf(reference);
        at >= 0 && at < tables;
        at = text.indexOf(reference, at + 1)) {
      count += References.nameAt(text, at).equals(reference) ? 1 : 0;
    }
    return count;
  }

  /** Returns whether attribute groups and metadata nodes have the same numbers in both. */
  boolean hasTablesOf(ModuleText other) {
    int length = text.length() - tables;
    return length == other.text.length() - other.tables
        && text.regionMatches(tables, other.text, other.tables, length);
  }

  /** Returns whether both have the entity, and spell it alike. */
  boolean spellsAlike(String reference, ModuleText other) {
    return has(reference)
        && other.has(reference)
        && length(reference) == other.length(reference)
        && text.regionMatches(
            offset(reference), other.text, other.offset(reference), length(reference));
  }

  private Span span(String reference) {
    return Objects.requireNonNull(entities.get(reference), reference);
  }
}
