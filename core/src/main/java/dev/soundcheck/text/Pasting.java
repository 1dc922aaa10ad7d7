package dev.soundcheck.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what editors, browsers and review tools do to a text, and keeps its line numbers. */
final class Pasting {
  private static final Pattern FENCE = Pattern.compile("(?md)^[ \\t]*+(```|~~~).*$");
  private static final Pattern CODE =
      Pattern.compile(
          "(?md)^[ \\t]*+(define [^@\\n]*+@|declare [^@\\n]*+@|target (datalayout|triple)"
              + "|attributes #|[%@!][^\\s=]++ *+=|=>|Name:|Pre:)");

  private Pasting() {}

  static String undo(String text) {
    String lines = plainSpaces(text.replace("\r\n", "\n").replace('\r', '\n'));
    return lines.contains("```") || lines.contains("~~~") ? withoutFences(lines) : lines;
  }

  private static String plainSpaces(String text) {
    int start = text.startsWith("\ufeff") ? 1 : 0;
    StringBuilder plain = null;
    int copied = start;
    boolean quoted = false;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\n') {
        quoted = c == '"' && !quoted;
      } else if (c > 0x7f && !quoted && isSpace(c)) {
        plain = plain == null ? new StringBuilder(text.length()) : plain;
        plain.append(text, copied, i).append(' ');
        copied = i + 1;
      }
    }
    return plain == null
        ? text.substring(start)
        : plain.append(text, copied, text.length()).toString();
  }

  private static boolean isSpace(char c) {
    return Character.isSpaceChar(c) || c == '\u200b' || c == '\u2060' || c == '\ufeff';
  }

  /**
   * Blanks the fences. What lies outside them is blanked as prose only if the fences pair up and no
   * line of it looks like code, so nothing that should be checked is skipped in silence.
   */
  private static String withoutFences(String text) {
    StringBuilder all = new StringBuilder();
    StringBuilder fenced = new StringBuilder();
    Matcher fence = FENCE.matcher(text);
    boolean inside = false;
    boolean codeOutside = false;
    int from = 0;
    while (true) {
      boolean found = fence.find();
      if (!found && from == 0) {
        return text;
      }
      String part = text.substring(from, found ? fence.start() : text.length());
      all.append(part);
      fenced.append(inside ? part : "\n".repeat((int) part.chars().filter(c -> c == '\n').count()));
      codeOutside |= !inside && CODE.matcher(part).find();
      if (!found) {
        return (inside || codeOutside ? all : fenced).toString();
      }
      inside = !inside;
      from = fence.end();
    }
  }
}
