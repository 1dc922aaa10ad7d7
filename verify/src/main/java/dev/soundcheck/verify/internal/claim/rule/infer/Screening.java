package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Looks quickly for a witness against a rule that is guessed to generalise a pair. */
final class Screening {
  private static final int SCREENED_TYPINGS = 40;

  private final ConcreteRule concrete;

  /** Whether the search leaves poison inputs to a freeze, as it always does undef ones. */
  private final boolean freezesPoison;

  Screening(ConcreteRule concrete, boolean freezesPoison) {
    this.concrete = concrete;
    this.freezesPoison = freezesPoison;
  }

  /** Returns the prover without the inputs that a freeze can deal with later. */
  RuleProver searching(RuleProver budget) {
    Options options = budget.options();
    return budget.with(
        options.toBuilder()
            .undefInputs(false)
            .poisonInputs(options.poisonInputs() && !freezesPoison));
  }

  /** Screens at the narrowest typings, and then around the pair's own. */
  Optional<Proof.Refuted> screen(RuleProver budget, Rule rule) {
    RuleProver plain = searching(budget);
    Stream<Typing> near =
        concrete.typingOf(rule).stream()
            .flatMap(
                own ->
                    own.widest() == 0
                        ? Stream.of(own)
                        : Stream.concat(
                            Stream.of(own),
                            IntStream.of(own.widest() - 1, own.widest() + 1)
                                .filter(w -> w > 0)
                                .boxed()
                                .flatMap(w -> rule.types().typingsAt(1, w).limit(Long.SIZE))));
    return CandidateRule.screen(plain, rule)
        .or(
            () ->
                plain
                            .atMost(300)
                            .prove(
                                rule,
                                Stream.concat(
                                    plain
                                        .typings(rule)
                                        .limit(SCREENED_TYPINGS)
                                        .filter(typing -> typing.widest() <= 9),
                                    near))
                        instanceof Proof.Refuted refuted
                    ? Optional.of(refuted)
                    : Optional.empty());
  }
}
