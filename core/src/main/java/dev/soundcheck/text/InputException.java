package dev.soundcheck.text;

/** Invalid input, with the place where it goes wrong. The message is that of {@link #render()}. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int CONTEXT = 100;
  private static final int LONGEST_REASON = 500;

  private final String file;
  private final int line;
  private final int column;
  private final int length;
  private final String reason;
  private final String excerpt;

  /** Reports a fault of a whole file, such as its size. */
  public InputException(String file, String reason) {
    this(file, 0, 0, 0, reason, "");
  }

  /**
   * Reports a fault at one place.
   *
   * @param line from 1
   * @param column from 1, in characters
   * @param length how many characters to underline
   * @param sourceLine the text of that line, or empty if it is not at hand
   */
  InputException(
      String file, int line, int column, int length, String reason, CharSequence sourceLine) {
    // A file may hold very many of these, and their stack says nothing about the input.
    super(null, null, false, false);
    this.file = file;
    this.line = line;
    this.column = column;
    this.length = length;
    this.reason =
        printable(
            reason.length() > LONGEST_REASON
                ? reason.substring(0, LONGEST_REASON) + "..."
                : reason);
    this.excerpt = sourceLine.length() == 0 ? "" : excerpt(sourceLine, column - 1, length);
  }

  /** Returns the file's name as it was given. */
  public String file() {
    return file;
  }

  /** Returns the line, from 1, or 0 if the fault is of the whole file. */
  public int line() {
    return line;
  }

  /** Returns the column, from 1, or 0 if the fault is of the whole file. */
  public int column() {
    return column;
  }

  /** Returns how many characters are at fault. */
  public int length() {
    return length;
  }

  /** Returns what is wrong, without the place. */
  public String reason() {
    return reason;
  }

  /** Returns one line: {@code file:line:column: error: reason}. */
  public String headline() {
    return file + (line > 0 ? ":" + line + ":" + column : "") + ": error: " + reason;
  }

  /** Returns the headline, then the source line and its carets, with no final line break. */
  public String render() {
    return headline() + excerpt;
  }

  @Override
  public String getMessage() {
    return render();
  }

  private static String excerpt(CharSequence line, int column, int length) {
    int at = Math.max(0, Math.min(column, line.length()));
    int from = Math.max(0, at - CONTEXT);
    int to = Math.min(line.length(), at + CONTEXT);
    String before = (from > 0 ? "..." : "") + printable(line.subSequence(from, at));
    StringBuilder text = new StringBuilder("\n").append(before);
    text.append(printable(line.subSequence(at, to))).append(to < line.length() ? "...\n" : "\n");
    before.codePoints().forEach(c -> text.append(c == '\t' ? '\t' : ' '));
    return text.append("^".repeat(Math.max(1, Math.min(length, to - at)))).toString();
  }

  /** Keeps a file's control characters from reaching a terminal. */
  private static String printable(CharSequence text) {
    StringBuilder shown = new StringBuilder();
    text.codePoints()
        .forEach(c -> shown.appendCodePoint(Character.isISOControl(c) && c != '\t' ? '?' : c));
    return shown.toString();
  }
}
