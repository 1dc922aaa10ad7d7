package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * One case of a {@link Cegqi}, after splitting on undef.
 *
 * @param first the first instance: a Skolem function for each of the source's choices
 * @param seen the variables of the failure, from which further instances may be built
 * @param assumed the input variables that this case fixes, and their constants
 */
record CegqiCase(
    Term premise,
    Term defined,
    Term failure,
    Map<Term, Term> first,
    Set<Term> seen,
    Map<Term, Term> assumed) {
  /** Returns that the source is defined and the target fails. */
  Term body(Terms terms) {
    return terms.and(defined, failure);
  }

  /**
   * Returns this case with some variables replaced.
   *
   * @param inputs whether they are inputs, which a witness must then set, rather than choices
   */
  CegqiCase after(Terms terms, Map<Term, Term> replacements, boolean inputs) {
    Substitution substitution = new Substitution(terms, replacements);
    Map<Term, Term> guesses = new HashMap<>(first);
    guesses.replaceAll((choice, guess) -> substitution.apply(guess));
    Map<Term, Term> fixed = new HashMap<>(assumed);
    if (inputs) {
      fixed.putAll(replacements);
    }
    return new CegqiCase(
        substitution.apply(premise),
        substitution.apply(defined),
        substitution.apply(failure),
        guesses,
        seen,
        fixed);
  }

  /** Extends a model of this case to a model of the whole formula. */
  Model complete(Model model) {
    Map<Term, BigInteger> values = new HashMap<>();
    assumed.forEach((variable, constant) -> values.put(variable, constant.value()));
    return model.with(values);
  }
}
