package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.function.Predicate;

/**
 * That a target refines a source, without undef arguments, as conditions.
 *
 * @param defined that the source has no undefined behaviour
 * @param fails that it has none, and the target does not refine it
 * @param choices the source's: a witness must satisfy {@code fails} for all their values
 * @param frozenChoices those of {@code choices} that a freeze makes
 * @param targetUses the target's choices for the undef that it returns or passes to a call
 */
public record RefinementConditions(
    Term defined, Term fails, List<Term> choices, List<Term> frozenChoices, List<Term> targetUses) {

  static RefinementConditions of(Terms terms, EncodedPair encoding) {
    FunctionSummary ours = encoding.source().summary();
    FunctionSummary theirs = encoding.target().summary();
    Term defined = terms.not(ours.isUndefined());
    return new RefinementConditions(
        defined,
        terms.and(defined, terms.any(Obligations.of(terms, ours, theirs))),
        freeChoices(ours, any -> true),
        freeChoices(ours, Choice::isFrozen),
        freeChoices(
            theirs,
            choice ->
                choice.site().purpose() == Choice.Purpose.RESULT
                    || choice.site().purpose() == Choice.Purpose.ARGUMENT));
  }

  private static List<Term> freeChoices(FunctionSummary summary, Predicate<Choice> wanted) {
    return summary.choices().stream()
        .filter(Choice::free)
        .filter(wanted)
        .map(Choice::variable)
        .toList();
  }
}
