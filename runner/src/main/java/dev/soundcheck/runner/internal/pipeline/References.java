package dev.soundcheck.runner.internal.pipeline;

import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Finds the names in printed IR that refer to something outside the line or the function. */
final class References {
  private References() {}

  /**
   * Returns {@code text} without comments and debug information, and with each reference as {@code
   * spell} gives it. A reference is a name or number with its sigil, one of {@code @ % $ # !}.
   *
   * @param isDebugNode whether a reference is to a node of debug information
   */
  static String rewrite(String text, Predicate<String> isDebugNode, UnaryOperator<String> spell) {
    StringBuilder out = new StringBuilder(text.length());
    int copied = 0;
    for (int at = 0; at < text.length(); ) {
      char letter = text.charAt(at);
      int end = at + 1;
      String replacement = null;
      if (letter == '"') {
        end = endOfString(text, at);
      } else if (letter == ';') {
        end = endOfLine(text, at);
        while (at > copied && text.charAt(at - 1) == ' ') {
          at--;
        }
        replacement = "";
      } else if (letter == '\n' && isDebugStatement(text, end)) {
        end = endOfLine(text, end);
        replacement = "";
      } else if (letter == '!' && !isDigit(text, end)) {
        // An attachment is a kind, a space, and a node.
        end = end < text.length() && text.charAt(end) == '"' ? end : endOfName(text, at);
        if (text.startsWith(" !", end) && isDebugNode.test(nameAt(text, end + 1))) {
          end = endOfName(text, end + 1);
          at = Math.max(copied, at - (text.startsWith(", ", at - 2) ? 2 : 1));
          replacement = "";
        }
      } else if ("@%$#!".indexOf(letter) >= 0) {
        end = endOfName(text, at);
        replacement = spell.apply(text.substring(at, end));
      }
      if (replacement != null) {
        out.append(text, copied, at).append(replacement);
        copied = end;
      }
      at = end;
    }
    return out.append(text, copied, text.length()).toString();
  }

  /** Returns the reference whose sigil is at {@code start}. */
  static String nameAt(String text, int start) {
    return text.substring(start, endOfName(text, start));
  }

  static int endOfLine(String text, int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }

  static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private static boolean isDebugStatement(String text, int line) {
    return text.startsWith("    #dbg_", line)
        || text.startsWith("  call void @llvm.dbg.", line)
        || text.startsWith("  tail call void @llvm.dbg.", line);
  }

  private static int endOfName(String text, int sigil) {
    int end = sigil + 1;
    if (text.startsWith("\"", end)) {
      return endOfString(text, end);
    }
    while (end < text.length()
        && (Character.isLetterOrDigit(text.charAt(end)) || "._-$".indexOf(text.charAt(end)) >= 0)) {
      end++;
    }
    return end;
  }

  /** LLVM writes a quotation mark inside a string as an escape. */
  private static int endOfString(String text, int open) {
    int close = text.indexOf('"', open + 1);
    return close < 0 ? text.length() : close + 1;
  }
}
