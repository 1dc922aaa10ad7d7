package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.claim.rule.WidthsText;
import dev.soundcheck.verify.internal.encode.TooLarge;
import dev.soundcheck.verify.internal.engine.query.Answer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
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

  /** Returns the suggestion that {@code proof} of this rule supports, if any. */
  Optional<Suggestion> supportedBy(RuleProver prover, Proof proof) {
    if (proof instanceof Proof.Proved proved) {
      return Optional.of(
          new Suggestion(
              kind, summary, rule, WidthsText.describe(proved.widths()), "", Optional.empty()));
    }
    if (!(proof instanceof Proof.Open open)) {
      return Optional.empty();
    }
    List<Integer> widths =
        open.provedWidths().stream().filter(w -> w < open.at().widest()).toList();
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
    // Restrict the rule to the widths that were proved.
    List<Precondition> clauses = new ArrayList<>(List.of(rule.precondition()));
    for (String name : open.at().widths().keySet()) {
      Expr width = new Expr.Call(Builtin.WIDTH, List.of(Vocabulary.named(name)));
      Expr most = new Expr.Literal(BigInteger.valueOf(Collections.max(widths)));
      clauses.add(new Precondition.Compare(Comparison.SLE, width, most));
    }
    return rule.with(Precondition.all(clauses), rule.source(), rule.target())
        .map(
            bounded ->
                new Suggestion(
                    kind,
                    summary,
                    bounded,
                    WidthsText.describe(widths),
                    open.stop(),
                    Optional.empty()));
  }
}
