package dev.soundcheck.counterexamples.internal.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fields of an entry's header, in order, as they are gathered for writing. */
public final class Header {
  /** Every key that has a meaning in some kind of entry. Any other is free, for good. */
  private static final Set<String> RESERVED =
      Set.of(
          "kind",
          "claim",
          "failure",
          "witness",
          "subject",
          "seed",
          "steps",
          "typing",
          "predicate",
          "analysis",
          "choice",
          "rule",
          "from",
          "to");

  private final List<Map.Entry<String, String>> fields = new ArrayList<>();
  private int version = 1;

  /**
   * Checks a key that a caller wants for a field of its own.
   *
   * @throws IllegalArgumentException if it is malformed, or would change what an entry means
   */
  public static void requireFree(String key) {
    if (!key.matches(Document.KEY)) {
      throw new IllegalArgumentException(
          "'"
              + key
              + "' cannot be a key: use up to 41 lower-case letters, digits, spaces and hyphens, starting with a letter");
    }
    if (RESERVED.contains(key)) {
      throw new IllegalArgumentException("the format has a field " + key + " of its own");
    }
  }

  /**
   * Adds a field. A key may come many times, and a value of several lines becomes one field a line,
   * so no text can escape from the comment.
   */
  public Header add(String key, String value) {

    for (String line : value.split("\r\n|\r|\n", -1)) {
      fields.add(Map.entry(key, line.replace('\0', ' ').strip()));
    }
    return this;
  }

  /** Asks for format 2. An entry otherwise has format 1, so that every release reads it. */
  public void requireMemory() {
    version = 2;
  }

  /** Returns the values that {@code key} has. */
  public List<String> values(String key) {
    return fields.stream().filter(f -> f.getKey().equals(key)).map(Map.Entry::getValue).toList();
  }

  /** Returns the whole text of an entry with this header and {@code body}. */
  public String text(String body) {
    StringBuilder text = new StringBuilder(Document.MAGIC).append(version).append('\n');
    for (Map.Entry<String, String> field : fields) {
      text.append(("; " + field.getKey() + ": " + field.getValue()).strip()).append('\n');
    }
    return text.append('\n').append(body.stripTrailing()).append('\n').toString();
  }
}
