package dev.soundcheck.text;

import dev.soundcheck.text.internal.Bitcode;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.charset.UnsupportedCharsetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mozilla.universalchardet.ReaderFactory;

/**
 * A named text, cleaned for a reader.
 *
 * <p>Lines end in {@code \n}. A byte-order mark is gone, unusual spaces outside quotes are plain
 * spaces, and what a paste brings besides code is blank: Markdown fences, quotation marks of a
 * reply, prose and Alive2's verdicts. Lines keep their numbers.
 */
public final class SourceText {
  /** The largest file that is read, in bytes. */
  static final int MAX_BYTES = 64 << 20;

  private static final int MAX_LINES = 16_000_000;
  private static final char REPLACEMENT = '\ufffd';
  private static final String REMEDY = "save the text as UTF-8 with a byte-order mark";

  private final String name;
  private final String text;
  private final int[] lineStarts;

  private SourceText(String name, String text) {
    this.name = name;
    this.text = text;
    int count = 1;
    for (int i = text.indexOf('\n'); i >= 0; i = text.indexOf('\n', i + 1)) {
      count++;
    }
    if (count > MAX_LINES) {
      throw new InputException(name, "the file is over the limit of 16,000,000 lines; split it");
    }
    lineStarts = new int[count];
    for (int line = 1; line < count; line++) {
      lineStarts[line] = text.indexOf('\n', lineStarts[line - 1]) + 1;
    }
  }

  /**
   * Returns {@code text}, cleaned, under the {@code name} that errors will show.
   *
   * @throws InputException if it is too large
   */
  public static SourceText of(String text, String name) {
    if (text.length() > MAX_BYTES) {
      throw tooLarge(name);
    }
    return new SourceText(name, Pasting.undo(new StringBuilder(text)));
  }

  /**
   * Reads a file. A byte-order mark gives its encoding, which is otherwise detected from its bytes.
   *
   * @throws InputException if it is too large or is not text
   */
  public static SourceText read(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw tooLarge(file.toString());
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    }
  }

  /**
   * Reads a stream as {@link #read(Path)} does a file, and leaves it open.
   *
   * @throws InputException if it is too large or is not text
   */
  public static SourceText read(InputStream in, String name) throws IOException {
    // On Java 17, FileInputStream.readNBytes seeks, which fails on a pipe. A filter only reads.
    InputStream sequential = new FilterInputStream(in) {};
    return decode(sequential.readNBytes(MAX_BYTES + 1), name);
  }

  static SourceText decode(byte[] bytes, String name) throws IOException {
    if (bytes.length > MAX_BYTES) {
      throw tooLarge(name);
    }
    if (Bitcode.startsIn(bytes)) {
      throw new InputException(name, "this is LLVM bitcode; turn it into text with llvm-dis");
    }
    StringBuilder decoded = new StringBuilder(bytes.length);
    try (BufferedReader reader =
        ReaderFactory.createBufferedReader(bytes, StandardCharsets.ISO_8859_1)) {
      char[] chunk = new char[8192];
      for (int count = reader.read(chunk); count >= 0; count = reader.read(chunk)) {
        decoded.append(chunk, 0, count);
      }
    } catch (UnsupportedCharsetException e) {
      throw new InputException(
          name, "this looks like " + e.getCharsetName() + ", which is not read; " + REMEDY);
    }
    if (decoded.lastIndexOf("\0", 64) >= 0) {
      throw new InputException(
          name, "this is binary, or UTF-16 or UTF-32 without a byte-order mark; " + REMEDY);
    }
    SourceText source = new SourceText(name, Pasting.undo(decoded));
    source.requireWholeNames(bytes);
    return source;
  }

  /**
   * Refuses a quoted name that lost a byte in decoding. Every such byte becomes U+FFFD, so two
   * different names could become one. A U+FFFD that the file itself spells is no loss.
   */
  private void requireWholeNames(byte[] bytes) {
    if (text.indexOf(REPLACEMENT) < 0) {
      return;
    }
    String octets = new String(bytes, StandardCharsets.ISO_8859_1);
    long spelt = Pattern.compile("\u00ef\u00bf\u00bd").matcher(octets).results().count();
    if (text.chars().filter(c -> c == REPLACEMENT).count() <= spelt) {
      return;
    }
    Matcher commentOrQuote = Pattern.compile(";[^\\n]*+|\"[^\"\\n]*+\"").matcher(text);
    while (commentOrQuote.find()) {
      int lost = commentOrQuote.group().indexOf(REPLACEMENT);
      if (lost >= 0 && text.charAt(commentOrQuote.start()) == '"') {
        throw error(
            commentOrQuote.start() + lost,
            1,
            "this byte is not in the encoding of the rest of the file; " + REMEDY);
      }
    }
  }

  /** Returns the name that errors show. */
  public String name() {
    return name;
  }

  /** Returns the cleaned text. */
  public String text() {
    return text;
  }

  /** Returns the number of lines, counting an empty one after a final line break. */
  public int lineCount() {
    return lineStarts.length;
  }

  /** Returns the text of a line, counted from 1, without its line break. */
  public String line(int line) {
    return text.substring(offset(line, 1), lineEnd(line));
  }

  /** Returns the line, from 1, that holds the character at {@code offset}. */
  public int lineOf(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Returns the offset in the text of a line and column, both from 1. */
  public int offset(int line, int column) {
    return lineStarts[line - 1] + column - 1;
  }

  /** Returns an error that underlines {@code length} characters from {@code offset}. */
  public InputException error(int offset, int length, String reason) {
    int line = lineOf(offset);
    CharSequence view = CharBuffer.wrap(text, offset(line, 1), lineEnd(line));
    String cause =
        text.startsWith("\033[", offset)
            ? "this is a terminal's colour code; save the text without colour"
            : reason;
    return new InputException(name, line, offset - offset(line, 1) + 1, length, cause, view);
  }

  private int lineEnd(int line) {
    return line < lineStarts.length ? lineStarts[line] - 1 : text.length();
  }

  private static InputException tooLarge(String name) {
    return new InputException(
        name,
        "the file is over the limit of "
            + (MAX_BYTES >> 20)
            + " MiB; split it, for instance with llvm-extract");
  }
}
