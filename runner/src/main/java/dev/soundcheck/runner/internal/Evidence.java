package dev.soundcheck.runner.internal;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What is shown of a counterexample.
 *
 * @param text the entry, as it would be stored
 * @param instructions the count on its larger side
 * @param inputs the witness, in order
 * @param explanation the execution of the shrunk form; empty if shrinking changed nothing
 * @param sides listings by their headings, such as {@code source} and {@code target}, in order
 * @param storedAt the entry's file, or empty
 */
public record Evidence(
    String text,
    int instructions,
    Map<String, String> inputs,
    List<String> explanation,
    Map<String, String> sides,
    String storedAt) {
  public Evidence {
    inputs = Collections.unmodifiableMap(new LinkedHashMap<>(inputs));
    explanation = List.copyOf(explanation);
    sides = Collections.unmodifiableMap(new LinkedHashMap<>(sides));
  }

  /** Returns evidence that is only an entry and its witness. */
  public static Evidence of(String text, int instructions, Map<String, String> inputs) {
    return new Evidence(text, instructions, inputs, List.of(), Map.of(), "");
  }
}
