package dev.soundcheck.text;

import java.util.BitSet;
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

  /** Works in place, since the heap may have no room for further copies of a large text. */
  static String undo(StringBuilder text) {
    plainLinesAndSpaces(text);
    if (text.indexOf("```") >= 0 || text.indexOf("~~~") >= 0) {
      blank(text, fencesAndProse(text));
    }
    return text.toString();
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

  /**
   * Finds the fences. What lies outside them is taken for prose only if the fences pair up and no
   * line of it looks like code, so nothing that should be checked is skipped in silence.
   */
  private static BitSet fencesAndProse(CharSequence text) {
    BitSet fences = new BitSet();
    BitSet withProse = new BitSet();
    Matcher code = CODE.matcher(text);
    boolean inside = false;
    boolean codeOutside = false;
    int from = 0;
    for (Matcher fence = FENCE.matcher(text); fence.find(); inside = !inside) {
      codeOutside |= !inside && code.region(from, fence.start()).find();
      fences.set(fence.start(), fence.end());
      withProse.set(inside ? fence.start() : from, fence.end());
      from = fence.end();
    }
    if (fences.isEmpty() || inside || codeOutside || code.region(from, text.length()).find()) {
      return fences;
    }
    withProse.set(from, text.length());
    return withProse;
  }

  /** Removes the marked characters, but for line breaks. */
  private static void blank(StringBuilder text, BitSet marked) {
    int kept = 0;
    for (int i = 0; i < text.length(); i++) {
      if (!marked.get(i) || text.charAt(i) == '\n') {
        text.setCharAt(kept++, text.charAt(i));
      }
    }
    text.setLength(kept);
  }
}
