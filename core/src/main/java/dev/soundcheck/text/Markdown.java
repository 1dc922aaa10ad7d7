package dev.soundcheck.text;

import java.util.BitSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the IR or the rules in a review comment or a quoted reply.
 *
 * <p>Fences, and the edges of quotations, cut the text into passages. A passage is dropped only if
 * none of its lines looks like code, so nothing that should be checked is skipped in silence.
 */
final class Markdown {
  private static final Set<String> OUR_LANGUAGES =
      Set.of("llvm", "llvm-ir", "llvmir", "ll", "ir", "alive", "opt");

  private static final Pattern QUOTATION = Pattern.compile("(?:[ \\t]*+>)++");
  private static final Pattern FENCE = Pattern.compile("[ \\t]*+(`{3,}+|~{3,}+)([^`]*+)");

  /** A line that only IR, a rule or a stored counterexample has. */
  private static final Pattern CERTAIN_CODE =
      Pattern.compile(
          "[ \\t]*+(de(fine|clare) [^@]*+@|target (datalayout|triple)|attributes #"
              + "|[@!][^\\s=]++ *+=|%[^\\s=]++ *+= *+type |=>\\s*+(;|$)|Name:|Pre:"
              + "|; soundcheck counterexample|;++\\s*+(?i:claim))");

  /** An instruction. Other languages, such as MLIR, have such lines too. */
  private static final Pattern INSTRUCTION =
      Pattern.compile(
          "[ \\t]*+(%[^\\s=]++ *+=|(\\w*tail )?call [^@(]*+[@(]|store [^,]*+, (ptr|\\S*\\*))");

  private final StringBuilder text;
  private final BitSet fences = new BitSet();
  private final BitSet prose = new BitSet();
  private boolean anyCode;

  /** The fence that is open, such as three backticks, or empty. */
  private String openFence = "";

  private String language = "";
  private int passageStart;
  private boolean passageHasCode;

  private Markdown(StringBuilder text) {
    this.text = text;
  }

  /** Empties the fences and the passages without code, and turns quotation marks into spaces. */
  static void keepCode(StringBuilder text) {
    Markdown markdown = new Markdown(text);
    markdown.scan(markdown.quotesCode());
    if (markdown.anyCode) {
      markdown.fences.or(markdown.prose);
    }
    int kept = 0;
    for (int i = 0; i < text.length(); i++) {
      if (!markdown.fences.get(i) || text.charAt(i) == '\n') {
        text.setCharAt(kept++, text.charAt(i));
      }
    }
    text.setLength(kept);
  }

  /** Tells a quoted reply from code in which a line happens to start with {@code >}. */
  private boolean quotesCode() {
    for (int start = 0; start < text.length(); start = lineEnd(start) + 1) {
      Matcher marks = onLine(QUOTATION, start);
      if (marks.lookingAt() && (isCode(marks.end()) || onLine(FENCE, marks.end()).matches())) {
        return true;
      }
    }
    return false;
  }

  private void scan(boolean unquote) {
    boolean wasQuoted = false;
    boolean fenceIsQuoted = false;
    for (int start = 0; start < text.length(); start = lineEnd(start) + 1) {
      Matcher marks = onLine(QUOTATION, start);
      boolean quoted = marks.lookingAt() && (openFence.isEmpty() || fenceIsQuoted);
      if (quoted && unquote) {
        for (int i = start; i < marks.end(); i++) {
          text.setCharAt(i, ' ');
        }
      }
      if (unquote && quoted != wasQuoted && openFence.isEmpty()) {
        endPassage(start);
      }
      wasQuoted = quoted;
      Matcher fence = onLine(FENCE, start);
      if (fence.matches()
          && fence.group(1).startsWith(openFence.isEmpty() ? "" : openFence.substring(0, 3))) {
        endPassage(start);
        fences.set(start, fence.end());
        language = fence.group(2).strip().toLowerCase(Locale.ROOT);
        openFence = openFence.isEmpty() || !language.isEmpty() ? fence.group(1) : "";
        fenceIsQuoted = quoted;
        passageHasCode = OUR_LANGUAGES.contains(language);
      } else {
        passageHasCode = passageHasCode || isCode(start);
      }
    }
    endPassage(text.length());
  }

  private boolean isCode(int start) {
    return onLine(CERTAIN_CODE, start).lookingAt()
        || (language.isEmpty() && onLine(INSTRUCTION, start).lookingAt());
  }

  private void endPassage(int end) {
    prose.set(passageStart, end, !passageHasCode);
    anyCode |= passageHasCode;
    passageStart = end;
    passageHasCode = false;
  }

  private Matcher onLine(Pattern pattern, int start) {
    return pattern.matcher(text).region(start, lineEnd(start));
  }

  private int lineEnd(int start) {
    int end = text.indexOf("\n", start);
    return end < 0 ? text.length() : end;
  }
}
