package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.interpret.Observation;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;

/**
 * What a caller or callee sees of a value: the result of one use, or of two if the value may be
 * undef and is observed twice.
 */
public record ObservedTerms(List<ValueTerms> values) {
  public ObservedTerms {
    values = List.copyOf(values);
  }

  /** Returns what the interpreter saw. */
  public static ObservedTerms of(Terms terms, Observation observation) {
    return new ObservedTerms(
        observation.readings().stream().map(value -> ValueTerms.of(terms, value)).toList());
  }

  public ValueTerms first() {
    return values.get(0);
  }

  /** Returns this observation where {@code condition} holds, and {@code other} elsewhere. */
  public ObservedTerms orElse(Terms terms, Term condition, ObservedTerms other) {
    List<ValueTerms> merged = new ArrayList<>();
    for (int i = 0; i < Math.max(values.size(), other.values.size()); i++) {
      merged.add(at(i).orElse(terms, condition, other.at(i)));
    }
    return new ObservedTerms(merged);
  }

  /** Returns, for each lane of each use, whether {@code target} fails to refine it. */
  public List<Term> failures(Terms terms, ObservedTerms target) {
    List<Term> failures = new ArrayList<>();
    for (int i = 0; i < Math.max(values.size(), target.values.size()); i++) {
      failures.addAll(at(i).lanesNotRefinedBy(terms, target.at(i)));
    }
    return failures;
  }

  private ValueTerms at(int reading) {
    return values.get(reading % values.size());
  }
}
