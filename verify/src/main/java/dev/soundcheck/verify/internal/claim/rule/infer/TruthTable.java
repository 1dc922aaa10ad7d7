package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.verify.internal.claim.refinement.query.RefinementConditions;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.engine.eval.Projection;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Classifies every assignment of the unknowns at one typing.
 *
 * @param bad where it fails, for some inputs that are not undef
 * @param good where the rule holds and the source can yield a value. Other assignments are
 *     don't-cares.
 */
record TruthTable(List<Term> unknowns, BitSet good, BitSet bad, long work) {
  private static final int MOST_BITS = 22;
  private static final int MOST_UNKNOWN_BITS = 16;

  /** Returns the table where {@code premise} holds, unless it is too large. */
  static Optional<TruthTable> of(RuleQuery query, Term premise, List<String> names) {
    Terms terms = query.terms();
    List<Term> unknowns = names.stream().map(query::variable).toList();
    if (unknowns.stream().mapToLong(Term::width).sum() > MOST_UNKNOWN_BITS) {
      return Optional.empty();
    }
    Projection fails = new Projection(terms.and(premise, fails(query)), unknowns);
    Projection live = new Projection(terms.and(premise, query.isLive()), unknowns);
    if (!fails.fits(MOST_BITS) || !live.fits(MOST_BITS)) {
      return Optional.empty();
    }
    BitSet bad = fails.run();
    BitSet good = live.run();
    good.andNot(bad);
    return Optional.of(new TruthTable(unknowns, good, bad, Math.max(fails.size(), live.size())));
  }

  /**
   * Returns the condition under which the rule fails. The source's nondeterministic choices are
   * instantiated with only a few terms, so the condition is an over-approximation.
   */
  static Term fails(RuleQuery query) {
    RefinementConditions conditions = query.conditions();
    Terms terms = query.terms();
    List<Term> variables = new ArrayList<>(Dag.variables(conditions.fails()));
    variables.removeAll(conditions.choices());
    Term fails = conditions.fails();
    for (Term choice : conditions.choices()) {
      Term open = fails;
      Stream<Term> guesses =
          Stream.concat(
              Stream.of(terms.constant(choice.width(), 0), terms.constant(choice.width(), -1)),
              variables.stream().filter(other -> other.width() == choice.width()));
      fails =
          terms.all(
              guesses
                  .limit(terms.size() < 5000 ? 6 : 1)
                  .map(guess -> terms.substitute(open, Map.of(choice, guess)))
                  .toList());
    }
    return fails;
  }

  /** Returns the values of the unknowns at a position of the table. */
  List<Long> values(int position) {
    List<Long> values = new ArrayList<>();
    int offset = 0;
    for (Term unknown : unknowns) {
      values.add((long) (position >>> offset) & ((1 << unknown.width()) - 1));
      offset += unknown.width();
    }
    return values;
  }
}
