package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An entry's text, split into its header and its body. The header is the comments at the start. A
 * comment that is not {@code ; key: value} is a remark for people.
 */
public final class Document {
  /** The newest version of the format. */
  public static final int VERSION = 2;

  /** What the first line holds before the version. */
  public static final String MAGIC = "; soundcheck counterexample, format ";

  static final String KEY = "[a-z][a-z0-9 -]{0,40}";
  private static final Pattern FIELD = Pattern.compile("(?s); *+(" + KEY + "):(?:\\s++(.*))?");

  /** One line of the header. */
  public static final class Field {
    private final SourceText source;
    private final String value;
    private final int offset;

    private Field(SourceText source, String value, int offset) {
      this.source = source;
      this.value = value;
      this.offset = offset;
    }

    /** Returns the text after the colon. */
    public String value() {
      return value;
    }

    /** Returns an error that points at the value. */
    public InputException error(String reason) {
      return source.error(offset, value.length(), reason);
    }

    /** Applies {@code parser} to the value, and points at the value if it is refused. */
    public <T> T parse(Function<String, T> parser) {
      try {
        return parser.apply(value);
      } catch (InputException invalid) {
        throw error(invalid.reason());
      } catch (NumberFormatException invalid) {
        throw error("expected a number");
      } catch (IllegalArgumentException invalid) {
        throw error(String.valueOf(invalid.getMessage()));
      }
    }
  }

  private final SourceText source;
  private final Map<String, List<Field>> fields = new LinkedHashMap<>();
  private final int version;
  private final int firstLine;
  private final int bodyLine;

  /**
   * Splits {@code source}.
   *
   * @throws InputException if it is no entry, or is of a newer version
   */
  public Document(SourceText source) {
    this.source = source;
    firstLine = source.lineOf(source.text().length() - source.text().stripLeading().length());
    String first = source.line(firstLine).strip();
    String version = first.startsWith(MAGIC) ? first.substring(MAGIC.length()) : "";
    if (!version.matches("[1-9][0-9]*")) {
      throw error("this is no counterexample: its first line must be '" + MAGIC + "1'");
    }
    if (version.length() > 1 || Integer.parseInt(version) > VERSION) {
      throw source.error(
          source.offset(firstLine, source.line(firstLine).indexOf(version) + 1),
          version.length(),
          "this entry has format " + version + ", which needs a newer soundcheck");
    }
    this.version = Integer.parseInt(version);
    int line = firstLine + 1;
    for (; line <= source.lineCount() && isInHeader(line); line++) {
      String text = source.line(line).stripTrailing();
      Matcher field = FIELD.matcher(text.stripLeading());
      if (field.matches()) {
        String value = Objects.requireNonNullElse(field.group(2), "");
        int offset = source.offset(line, text.length() - value.length() + 1);
        fields
            .computeIfAbsent(field.group(1), key -> new ArrayList<>())
            .add(new Field(source, value, offset));
      }
    }
    bodyLine = line;
  }

  /**
   * A blank line ends the header only after {@code seed}, the last field that every writer writes,
   * and never in a text whose lines were all spaced out.
   */
  private boolean isInHeader(int line) {
    String text = source.line(line).strip();
    return text.isEmpty()
        ? !fields.containsKey("seed") || source.line(firstLine + 1).isBlank()
        : text.startsWith(";");
  }

  /** Returns the version of the format that the first line gives. */
  public int version() {
    return version;
  }

  /** Returns the whole text. Its header is comments to the readers of IR and of rules. */
  public SourceText source() {
    return source;
  }

  /** Returns the text with the header blank, so that positions in it are those of the file. */
  public SourceText body() {
    String rest =
        bodyLine > source.lineCount() ? "" : source.text().substring(source.offset(bodyLine, 1));
    return SourceText.of("\n".repeat(bodyLine - 1) + rest, source.name());
  }

  /** Returns every field with {@code key}, in order. */
  public List<Field> fields(String key) {
    return Collections.unmodifiableList(fields.getOrDefault(key, List.of()));
  }

  /**
   * Returns the one field with {@code key}.
   *
   * @throws InputException if there are none or several
   */
  public Field field(String key) {
    List<Field> all = fields(key);
    if (all.isEmpty()) {
      throw error("the header has no line '; " + key + ": ...'");
    }
    if (all.size() > 1) {
      throw all.get(1).error("the header gives " + key + " twice");
    }
    return all.get(0);
  }

  /** Returns an error about the entry as a whole. */
  public InputException error(String reason) {
    return source.error(source.offset(firstLine, 1), source.line(firstLine).length(), reason);
  }
}
