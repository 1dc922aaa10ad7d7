package dev.soundcheck.text;

/** Undoes what editors, browsers and review tools do to a text, and keeps its line numbers. */
final class Pasting {
  private Pasting() {}

  /** Works in place, since the heap may have no room for further copies of a large text. */
  static String undo(StringBuilder text) {
    plainLinesAndSpaces(text);
    if (startsALine(text, ">") || startsALine(text, "```") || startsALine(text, "~~~")) {
      Markdown.keepCode(text);
    }
    return startsALine(text, "=>") ? Alive2Output.toIr(text.toString()) : text.toString();
  }

  private static boolean startsALine(StringBuilder text, String sign) {
    for (int at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
      int start = at;
      while (start > 0 && (text.charAt(start - 1) == ' ' || text.charAt(start - 1) == '\t')) {
        start--;
      }
      if (start == 0 || text.charAt(start - 1) == '\n') {
        return true;
      }
    }
    return false;
  }

  private static void plainLinesAndSpaces(StringBuilder text) {
    int kept = 0;
    boolean quoted = false;
    boolean afterReturn = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean dropped = (c == '\n' && afterReturn) || (c == '\ufeff' && i == 0);
      afterReturn = c == '\r';
      if (c == '"') {
        quoted = !quoted;
      } else if (c == '\n' || c == '\r') {
        quoted = false;
        c = '\n';
      } else if (c > 0x7f && !quoted && isSpace(c)) {
        c = ' ';
      }
      if (!dropped) {
        text.setCharAt(kept++, c);
      }
    }
    text.setLength(kept);
  }

  private static boolean isSpace(char c) {
    return Character.isSpaceChar(c) || c == '\u200b' || c == '\u2060' || c == '\ufeff';
  }
}
