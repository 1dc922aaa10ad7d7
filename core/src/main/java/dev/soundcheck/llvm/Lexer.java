package dev.soundcheck.llvm;

import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.text.internal.Names;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A cursor over the tokens of LLVM text. It keeps only the current one, and can jump about. */
final class Lexer {
  enum Kind {
    WORD,
    /** {@code %name}. */
    LOCAL,
    /** {@code @name}. */
    GLOBAL,
    /** {@code name:}. */
    LABEL,
    /** {@code !name} or {@code !0}. */
    METADATA,
    /** {@code #0}. */
    GROUP,
    /** {@code #dbg_value}. */
    RECORD,
    /** {@code $name} or {@code ^0}. */
    SYMBOL,
    INTEGER,
    /** Any other number. */
    FLOAT,
    STRING,
    PUNCTUATION,
    /** What no token starts with, or a string that is not closed. */
    BAD,
    END
  }

  private static final String PUNCTUATION = "=,*()[]{}<>!|:";

  private static final int LONGEST_DEMANGLED = 1000;

  private final SourceText source;
  private final String text;
  private Kind kind = Kind.END;
  private int start;
  private int end;
  private int previousEnd;
  private int runStart;
  private int runEnd;
  private int unclosedComment = Integer.MAX_VALUE;

  Lexer(SourceText source, int offset) {
    this.source = source;
    this.text = source.text();
    seek(offset);
  }

  SourceText source() {
    return source;
  }

  Kind kind() {
    return kind;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** Returns where the token before this one ended. */
  int previousEnd() {
    return previousEnd;
  }

  int line() {
    return source.lineOf(start);
  }

  boolean startsLine() {
    for (int i = start - 1; i >= previousEnd; i--) {
      if (text.charAt(i) == '\n') {
        return true;
      }
    }
    return previousEnd == 0;
  }

  /** Returns the token as it is written. */
  String spelling() {
    return text.substring(start, end);
  }

  /** Returns the token if it is a word, and otherwise the empty string. */
  String word() {
    return kind == Kind.WORD ? spelling() : "";
  }

  /** Returns the text from {@code offset} to the end of the previous token. */
  String since(int offset) {
    return text.substring(offset, previousEnd);
  }

  /** Returns the name, label or string without its sigil, colon, quotes and escapes. */
  String name() {
    int from = kind == Kind.LABEL || kind == Kind.STRING ? start : start + 1;
    int to = kind == Kind.LABEL ? end - 1 : end;
    // LLVM reads @007, #007 and !007 as numbers.
    if (kind == Kind.GLOBAL || kind == Kind.GROUP || kind == Kind.METADATA) {
      while (from < to - 1 && text.charAt(from) == '0' && isDigit(text.charAt(from + 1))) {
        from++;
      }
    }
    String name =
        isQuoted() ? Names.unescaped(text.substring(from + 1, to - 1)) : text.substring(from, to);
    if (kind != Kind.STRING && kind != Kind.METADATA && name.indexOf(0) >= 0) {
      throw error("a name cannot hold a null character");
    }
    return name;
  }

  boolean isQuoted() {
    return end > start && text.charAt(kind == Kind.LABEL ? end - 2 : end - 1) == '"';
  }

  boolean is(Kind other) {
    return kind == other;
  }

  boolean is(char punctuation) {
    return kind == Kind.PUNCTUATION && text.charAt(start) == punctuation;
  }

  boolean is(String word) {
    return end - start == word.length() && text.startsWith(word, start);
  }

  boolean opens() {
    return is('(') || is('[') || is('{') || is('<');
  }

  boolean closes() {
    return is(')') || is(']') || is('}') || is('>');
  }

  /** Returns the first character of the next token, or 0 at the end. */
  char peek() {
    return at(skipSpace(end));
  }

  boolean accept(char punctuation) {
    boolean found = is(punctuation);
    if (found) {
      next();
    }
    return found;
  }

  boolean accept(String word) {
    boolean found = is(word);
    if (found) {
      next();
    }
    return found;
  }

  void expect(char punctuation) {
    if (!accept(punctuation)) {
      throw expected("'" + punctuation + "'");
    }
  }

  void expect(String word) {
    if (!accept(word)) {
      throw expected("'" + word + "'");
    }
  }

  /** Consumes a token of the given kind, and returns its name. */
  String name(Kind needed, String what) {
    if (kind != needed) {
      throw expected(what);
    }
    String name = name();
    next();
    return name;
  }

  /** Consumes a number from 0 to {@code most}. */
  long number(String what, long most) {
    long value = kind == Kind.INTEGER && end - start < 19 ? Long.parseLong(spelling()) : -1;
    if (value < 0 && spelling().matches("u0x\\p{XDigit}{1,15}")) {
      value = Long.parseLong(spelling().substring("u0x".length()), 16);
    }
    if (value < 0 || value > most) {
      throw expected(what);
    }
    next();
    return value;
  }

  /** Consumes a bracketed group, if one opens here. */
  void skipGroup() {
    if (!opens()) {
      return;
    }
    int open = start;
    StringBuilder closers = new StringBuilder();
    do {
      int last = closers.length() - 1;
      if (opens()) {
        closers.append(")]}>".charAt("([{<".indexOf(text.charAt(start))));
      } else if (closes() && is(closers.charAt(last))) {
        closers.setLength(last);
      } else if (closes() || kind == Kind.BAD) {
        throw expected("'" + closers.charAt(last) + "'");
      } else if (kind == Kind.END || is("define")) {
        throw source.error(open, 1, "this bracket is never closed");
      }
      next();
    } while (closers.length() > 0);
  }

  /** Makes the token at or after {@code offset} the current one. */
  void seek(int offset) {
    end = offset;
    next();
  }

  /** Runs {@code reader} at {@code offset}, and comes back. */
  <T> T visit(int offset, Supplier<T> reader) {
    Kind savedKind = kind;
    int savedStart = start;
    int savedEnd = end;
    int savedPrevious = previousEnd;
    try {
      seek(offset);
      return reader.get();
    } finally {
      kind = savedKind;
      start = savedStart;
      end = savedEnd;
      previousEnd = savedPrevious;
    }
  }

  /** Returns whether {@code test} holds at the next token. */
  boolean ahead(BooleanSupplier test) {
    return visit(end, test::getAsBoolean);
  }

  InputException error(String reason) {
    return source.error(start, end - start, reason);
  }

  /** Returns an error that underlines from {@code offset} to the end of the previous token. */
  InputException errorSince(int offset, String reason) {
    return source.error(offset, previousEnd - offset, reason);
  }

  InputException expected(String what) {
    if (kind == Kind.END) {
      return source.error(previousEnd, 1, "expected " + what + ", but the text ends here");
    }
    if (kind == Kind.BAD && text.charAt(end - 1) == '"') {
      return error("this string is never closed");
    }
    String found = end - start > 40 ? text.substring(start, start + 40) + "..." : spelling();
    return error("expected " + what + ", not '" + found + "'");
  }

  void next() {
    previousEnd = end;
    start = skipSpace(end);
    end = Math.min(start + 1, text.length());
    kind = start == text.length() ? Kind.END : scan(text.charAt(start));
  }

  private Kind scan(char c) {
    if (c == '%' || c == '@' || (c == '$' && at(end) == '"')) {
      return sigil(c == '%' ? Kind.LOCAL : c == '@' ? Kind.GLOBAL : Kind.SYMBOL);
    }
    if (c == '"') {
      Kind string = string(Kind.STRING);
      return string == Kind.STRING && colon() ? Kind.LABEL : string;
    }
    if (c == '!' && (isNamePart(at(end)) || at(end) == '\\')) {
      while (isNamePart(at(end)) || at(end) == '\\') {
        end++;
      }
      return Kind.METADATA;
    }
    if (c == '#' || c == '^') {
      return sigil(c == '^' ? Kind.SYMBOL : isDigit(at(end)) ? Kind.GROUP : Kind.RECORD);
    }
    if (isNamePart(c) || c == '+') {
      return bare(c);
    }
    end = start + Character.charCount(text.codePointAt(start));
    return PUNCTUATION.indexOf(c) >= 0 ? Kind.PUNCTUATION : Kind.BAD;
  }

  private Kind sigil(Kind named) {
    if (at(end) == '"') {
      end++;
      return string(named);
    }
    boolean number = isDigit(at(end));
    while (number ? isDigit(at(end)) : isNamePart(at(end))) {
      end++;
    }
    if (named == Kind.GLOBAL && !number && "(:<".indexOf(at(end)) >= 0) {
      end = endOfDemangled();
    }
    return end > start + 1 ? named : Kind.BAD;
  }

  /**
   * Returns where a global's name ends. Compiler Explorer prints C++ names without quotes, as in
   * {@code @ns::f(int) const(i32 %x)}: such a name ends with a parameter list that another follows.
   */
  private int endOfDemangled() {
    int depth = 0;
    for (int i = end; i < end + LONGEST_DEMANGLED && "\n\";%@\0".indexOf(at(i)) < 0; i++) {
      depth += at(i) == '(' || at(i) == '<' ? 1 : at(i) == ')' || at(i) == '>' ? -1 : 0;
      if (at(i) == ')' && depth <= 0) {
        int after = text.startsWith(" const(", i + 1) ? i + 1 + " const".length() : i + 1;
        return at(after) == '(' ? after : end;
      }
    }
    return end;
  }

  /** A string may span lines, but one that would swallow the end of a function is not closed. */
  private Kind string(Kind closed) {
    for (int i = end; i < text.length(); i++) {
      if (text.charAt(i) == '"') {
        end = i + 1;
        return closed;
      }
      if (text.charAt(i) == '\n' && (at(i + 1) == '}' || text.startsWith("define ", i + 1))) {
        break;
      }
    }
    return Kind.BAD;
  }

  private Kind bare(char c) {
    // Remembering the run keeps text such as 1-1-1-1 from being scanned once for each token.
    if (start < runStart || start >= runEnd) {
      runStart = start;
      runEnd = end;
      while (isNamePart(at(runEnd))) {
        runEnd++;
      }
    }
    end = runEnd;
    if (c != '+' && colon()) {
      return Kind.LABEL;
    }
    if (c == '$') {
      return Kind.SYMBOL;
    }
    end = start + 1;
    if (isDigit(c) || ((c == '-' || c == '+') && isDigit(at(end)))) {
      return numeral(c);
    }
    if (text.startsWith("...", start)) {
      end = start + 3;
      return Kind.WORD;
    }
    while (isWordPart(at(end))) {
      end++;
    }
    return isWordPart(c) ? Kind.WORD : Kind.BAD;
  }

  private Kind numeral(char first) {
    while (isDigit(at(end))) {
      end++;
    }
    if (at(end) != '.' && !text.startsWith("0x", start)) {
      return first == '+' ? Kind.BAD : Kind.INTEGER;
    }
    do {
      end++;
    } while (isWordPart(at(end)) || ("+-".indexOf(at(end)) >= 0 && (at(end - 1) | 32) == 'e'));
    return Kind.FLOAT;
  }

  private boolean colon() {
    boolean found = at(end) == ':';
    end += found ? 1 : 0;
    return found;
  }

  private int skipSpace(int from) {
    int i = from;
    while (i < text.length()) {
      char c = text.charAt(i);
      if (c == ' ' || c == '\n' || c == '\t' || c == '\f') {
        i++;
      } else if (c == ';') {
        i = text.indexOf('\n', i);
        i = i < 0 ? text.length() : i;
      } else if (c == '/' && at(i + 1) == '*' && i < unclosedComment) {
        int close = text.indexOf("*/", i + 2);
        if (close < 0) {
          unclosedComment = i;
        } else {
          i = close + 2;
        }
      } else {
        break;
      }
    }
    return i;
  }

  private char at(int offset) {
    return offset < text.length() ? text.charAt(offset) : 0;
  }

  static boolean isNumber(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (!isDigit(name.charAt(i))) {
        return false;
      }
    }
    return !name.isEmpty();
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_';
  }

  private static boolean isNamePart(char c) {
    return isWordPart(c) || c == '.' || c == '-' || c == '$';
  }
}
