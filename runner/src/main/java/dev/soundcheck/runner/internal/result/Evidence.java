package dev.soundcheck.runner.internal.result;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.verify.Refutation;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is shown of a counterexample.
 *
 * @param text the entry, as it would be stored
 * @param instructions the count on its larger side
 * @param inputs the entry's witness, in order
 * @param explanation the entry's execution, if its claim is smaller than the item's own
 * @param refutation from which a report draws listings and graphs
 * @param original the refutation of the claim as it was given, before that was shrunk
 * @param storedAt the entry's file, or empty
 */
public record Evidence(
    String text,
    int instructions,
    Map<String, String> inputs,
    List<String> explanation,
    Optional<Refutation> refutation,
    Optional<Refutation> original,
    String storedAt) {
  public Evidence {
    inputs = Collections.unmodifiableMap(new LinkedHashMap<>(inputs));
    explanation = List.copyOf(explanation);
  }

  /** Returns evidence that is only text, for a failure that no entry can hold. */
  public static Evidence of(String text, int instructions, Map<String, String> inputs) {
    return new Evidence(
        text, instructions, inputs, List.of(), Optional.empty(), Optional.empty(), "");
  }

  /** Returns the evidence that {@code entry} gives. */
  public static Evidence of(Entry entry, List<String> explanation, String storedAt) {
    Refutation refutation = entry.refutation();
    return new Evidence(
        entry.text(),
        refutation.instructions(),
        refutation.inputs(),
        explanation,
        Optional.of(refutation),
        Optional.of(refutation),
        storedAt);
  }

  /** Returns this evidence for an entry that was shrunk from {@code larger}. */
  public Evidence shrunkFrom(Refutation larger) {
    return new Evidence(
        text, instructions, inputs, explanation, refutation, Optional.of(larger), storedAt);
  }
}
