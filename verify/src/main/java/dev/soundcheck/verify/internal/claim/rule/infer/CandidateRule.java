package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Coverage;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A changed rule that has yet to be proved. */
record CandidateRule(Suggestion.Kind kind, String summary, Rule rule) {
  private static final int NARROW_TYPINGS = 12;
  private static final int SAMPLED_TYPINGS = 64;
  private static final int SCREENING_MILLIS = 400;

  /**
   * Looks briefly for a counterexample, with the prover at the narrowest typings and by sampling at
   * wider ones.
   */
  static Optional<Proof.Refuted> screen(RuleProver prover, Rule rule) {
    int first = prover.typings(rule).findFirst().map(Typing::widest).orElse(0);
    Stream<Typing> narrow =
        prover.typings(rule).limit(NARROW_TYPINGS).filter(t -> t.widest() <= first + 4);
    if (prover.atMost(SCREENING_MILLIS).prove(rule, narrow) instanceof Proof.Refuted refuted) {
      return Optional.of(refuted);
    }
    return prover.sample(
        rule,
        prover
            .typings(rule)
            .limit(SAMPLED_TYPINGS)
            .filter(t -> t.widest() >= 8 && t.widest() % 8 <= 1));
  }

  /**
   * Returns whether a rule is worth a full proof. A rewrite flag can leave a wrong rule undecided
   * for good, so a rule with floats must be proved at its first typings, or run out of time there.
   */
  static boolean passesScreening(RuleProver prover, Rule rule) {
    if (!rule.types().hasFloats()) {
      return screen(prover, rule).isEmpty();
    }
    List<Typing> first = prover.typings(rule).limit(SAMPLED_TYPINGS).toList();
    Stream<Typing> cheap = first.stream().filter(t -> t.formats().equals(first.get(0).formats()));
    Proof proof = prover.atMost(SCREENING_MILLIS).prove(rule, cheap);
    Stream<Typing> wide =
        prover.typings(rule).limit(8 * SAMPLED_TYPINGS).filter(t -> t.widest() % 32 == 0);
    return (proof instanceof Proof.Proved
            || (proof instanceof Proof.Open open && open.ranOutOfTime()))
        && prover.sample(rule, wide.limit(NARROW_TYPINGS)).isEmpty();
  }

  /**
   * Returns whether the rule can apply to a source that yields a value, at one of its first
   * typings.
   */
  static boolean isLive(RuleProver prover, Rule rule) {
    try {
      return prover
          .typings(rule)
          .limit(SAMPLED_TYPINGS)
          .takeWhile(typing -> !prover.solver().deadline().hasPassed())
          .map(typing -> new RuleQuery(rule, typing, prover.options()))
          .anyMatch(
              query ->
                  prover
                          .solver()
                          .solve(query.terms(), query.terms().and(query.applies(), query.isLive()))
                      instanceof Answer.Sat);
    } catch (TooLarge e) {
      return false;
    }
  }

  /** Restricts the rule to the formats that are smaller than the first undecided one. */
  private Optional<Suggestion> inProvedFormats(Proof.Open open) {
    List<Type.Floating> formats = new ArrayList<>(open.proved().formats());
    // No width tells half from bfloat.
    if (formats.get(formats.size() - 1).equals(Type.Floating.HALF)) {
      return Optional.empty();
    }
    int most = Typing.size(formats.get(formats.size() - 1));
    return upTo(most, open.at().free().keySet(), open.proved(), open);
  }

  private Optional<Suggestion> upTo(int most, Set<String> names, Coverage proved, Proof.Open open) {
    return bounded(rule, most, names)
        .map(
            bounded ->
                new Suggestion(
                    kind, summary, bounded, proved.toString(), open.stop(), Optional.empty()));
  }

  /** Returns the rule with a clause that bounds the width of each of {@code names}. */
  static Optional<Rule> bounded(Rule rule, int most, Set<String> names) {
    List<Precondition> clauses = new ArrayList<>();
    for (String name : names) {
      clauses.add(
          new Precondition.Compare(
              Comparison.SLE,
              ConcreteRule.call(Builtin.WIDTH, Vocabulary.named(name)),
              ConcreteRule.number(most)));
    }
    return RuleEdits.requiring(rule, Precondition.all(clauses));
  }

  /** Returns the suggestion that {@code proof} of this rule supports, if any. */
  Optional<Suggestion> supportedBy(RuleProver prover, Proof proof) {
    if (proof instanceof Proof.Proved proved) {
      return Optional.of(
          new Suggestion(kind, summary, rule, proved.coverage().toString(), "", Optional.empty()));
    }
    if (!(proof instanceof Proof.Open open)) {
      return Optional.empty();
    }
    if (open.at().widest() == 0 && !open.proved().formats().isEmpty()) {
      return inProvedFormats(open);
    }
    List<Integer> widths =
        open.proved().widths().stream().filter(w -> w < open.at().widest()).toList();
    if (widths.isEmpty()
        || !isLive(
            prover
                .afresh()
                .with(
                    prover.options().toBuilder()
                        .widths(prover.options().minWidth(), Collections.max(widths))),
            rule)) {
      return Optional.empty();
    }
    Coverage narrow = new Coverage(widths, open.proved().formats());
    return upTo(Collections.max(widths), open.at().widths().keySet(), narrow, open);
  }
}
