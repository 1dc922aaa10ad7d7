package dev.soundcheck.counterexamples.internal.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The fields of an entry's header, in order, as they are gathered for writing. */
public final class Header {
  private final List<Map.Entry<String, String>> fields = new ArrayList<>();

  /**
   * Adds a field. A key may come many times, and a value of several lines becomes one field a line,
   * so no text can escape from the comment.
   *
   * @param key lower-case words, digits and hyphens
   */
  public Header add(String key, String value) {
    if (!key.matches(Document.KEY)) {
      throw new IllegalArgumentException("'" + key + "' cannot be the key of a field");
    }
    for (String line : value.split("\r\n|\r|\n", -1)) {
      fields.add(Map.entry(key, line.replace('\0', ' ').strip()));
    }
    return this;
  }

  /** Returns the values that {@code key} has. */
  public List<String> values(String key) {
    return fields.stream().filter(f -> f.getKey().equals(key)).map(Map.Entry::getValue).toList();
  }

  /** Returns the whole text of an entry with this header and {@code body}. */
  public String text(String body) {
    StringBuilder text = new StringBuilder(Document.MAGIC).append(Document.VERSION).append('\n');
    for (Map.Entry<String, String> field : fields) {
      text.append(("; " + field.getKey() + ": " + field.getValue()).strip()).append('\n');
    }
    return text.append('\n').append(body.stripTrailing()).append('\n').toString();
  }
}
