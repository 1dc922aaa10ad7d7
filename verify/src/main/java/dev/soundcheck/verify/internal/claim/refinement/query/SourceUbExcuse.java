package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * When undefined behaviour in the source excuses the target, whatever the callees are.
 *
 * <p>A {@link Environment} fixes each reply before the source chooses. A real callee sees which
 * call is made, so a source whose {@code freeze} decides that could otherwise pick whichever call
 * the reply does not suit: a {@code noreturn} one if it returns, and a {@code willreturn} one if
 * not.
 *
 * <p>So such a source's undefined behaviour counts in two cases. If the target makes the same
 * calls, as far as the last reply that it rests on, those replies are real. If no freeze had a
 * choice, the calls are the same for all choices but in their undef arguments. Each of those is
 * read apart from all else, so fixing them loses no undefined behaviour, and some world holds the
 * real replies.
 */
final class SourceUbExcuse {
  private SourceUbExcuse() {}

  /** Returns a condition that implies the source's being undefined, and is usually just that. */
  static Term of(
      Terms terms, Environment environment, EncodedFunction source, FunctionSummary target) {
    FunctionSummary ours = source.summary();
    if (!source.freezesIntoEffects()) {
      return ours.isUndefined();
    }
    Term chose =
        terms.any(ours.choices().stream().filter(Choice::isFrozen).map(Choice::guard).toList());
    // For each count of calls, whether the two sides differ in one of that many.
    NavigableMap<Integer, Term> strayed = new TreeMap<>(Map.of(0, terms.bool(false)));
    Obligations.effects(terms, ours, target)
        .forEach(
            (epoch, failures) ->
                strayed.put(
                    epoch + 1, terms.or(strayed.lastEntry().getValue(), terms.any(failures))));
    List<Integer> counts = environment.callsBehind(ours.undefinedWhen());
    List<Term> escapes = new ArrayList<>();
    for (Term undefined : ours.undefinedWhen()) {
      Term differ =
          Objects.requireNonNull(strayed.floorEntry(counts.get(escapes.size()))).getValue();
      escapes.add(terms.and(undefined, terms.not(terms.and(chose, differ))));
    }
    return terms.any(escapes);
  }
}
