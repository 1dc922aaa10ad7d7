package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How many calls with side effects have been made.
 *
 * @param cases for each possible count, when it is that. Wherever this point is reached, just one
 *     holds.
 */
public record Epoch(SortedMap<Integer, Term> cases) {
  /** Returns the epoch after exactly {@code count} calls. */
  public static Epoch of(Terms terms, int count) {
    return new Epoch(new TreeMap<>(Map.of(count, terms.bool(true))));
  }

  Epoch next() {
    SortedMap<Integer, Term> next = new TreeMap<>();
    cases.forEach((count, when) -> next.put(count + 1, when));
    return new Epoch(next);
  }

  /** Returns this epoch where {@code condition} holds, and {@code other} elsewhere. */
  Epoch orElse(Terms terms, Term condition, Epoch other) {
    SortedMap<Integer, Term> merged = new TreeMap<>(cases);
    merged.putAll(other.cases);
    merged.replaceAll(
        (count, unused) -> terms.ite(condition, is(terms, count), other.is(terms, count)));
    return new Epoch(merged);
  }

  /** Returns whether the count is {@code count}. */
  public Term is(Terms terms, int count) {
    return cases.getOrDefault(count, terms.bool(false));
  }

  /** Returns whether the two counts are the same. */
  public Term sameAs(Terms terms, Epoch other) {
    Term same = terms.bool(false);
    for (Map.Entry<Integer, Term> entry : cases.entrySet()) {
      same = terms.or(same, terms.and(entry.getValue(), other.is(terms, entry.getKey())));
    }
    return same;
  }
}
