package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.counterexamples.internal.shrink.RuleShrinker;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleRefutation;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a rule, and the typing at which to show it.
 *
 * @param witness against the rule at that typing, if it is wrong
 * @param proof if it is not: how far it is proved
 * @param warnings about that proof
 */
record RuleStatus(
    Rule rule,
    Typing typing,
    Optional<RuleWitness> witness,
    @Nullable Proof proof,
    List<String> warnings) {
  private static final int MOST_TYPINGS = 50_000;
  private static final List<Integer> USUAL_WIDTHS = List.of(8, 16, 32, 64);
  private static final List<Type> USUAL_FORMATS =
      List.of(Type.Floating.FLOAT, Type.Floating.DOUBLE);

  /**
   * Decides a rule, and picks widths that LLVM's tests are fond of, unless it fails only at others.
   */
  static RuleStatus of(RuleProver prover, Rule rule, boolean withWarnings) {
    Typing usual = usualTyping(prover.share(0.5), rule);
    Proof proof = prover.share(0.6).prove(rule);
    if (!(proof instanceof Proof.Refuted narrowest)) {
      List<String> warnings = new ArrayList<>();
      if (withWarnings && proof instanceof Proof.Proved proved) {
        warnings.addAll(prover.remarks(rule).warnings());
        if (!proved.coverage().everyWidth()) {
          prover
              .refuteWider(rule)
              .ifPresent(wider -> warnings.add("warning: it fails at " + wider.witness().typing()));
        }
      }
      return new RuleStatus(rule, usual, Optional.empty(), proof, warnings);
    }
    Proof.Refuted refuted =
        prover.share(0.3).prove(rule, Stream.of(usual)) instanceof Proof.Refuted there
            ? there
            : narrowest;
    RuleWitness witness =
        RuleShrinker.values(new RuleRefutation(new RuleClaim(rule), refuted.witness())).witness();
    return new RuleStatus(rule, witness.typing(), Optional.of(witness), null, List.of());
  }

  boolean proved() {
    return proof instanceof Proof.Proved;
  }

  /** Returns the first typing at the usual widths, or else the widest that was reached. */
  private static Typing usualTyping(RuleProver prover, Rule rule) {
    Iterator<Typing> typings = prover.typings(rule).iterator();
    if (!typings.hasNext()) {
      throw new NotExported("the rule has no typing at these widths");
    }
    Typing typing = typings.next();
    for (int seen = 1;
        seen < MOST_TYPINGS
            && !(USUAL_WIDTHS.containsAll(typing.widths().values())
                && USUAL_FORMATS.containsAll(typing.formats()))
            && !prover.solver().deadline().hasPassed()
            && typings.hasNext();
        seen++) {
      typing = typings.next();
    }
    return typing;
  }

  /**
   * Returns the typings to write: these widths under every open predicate, or under the witness's.
   */
  List<Typing> typings() {
    List<Map<String, String>> choices =
        witness.isPresent()
            ? List.of(typing.predicates())
            : rule.types()
                .predicateChoices(1000)
                .orElseThrow(
                    () ->
                        new NotExported(
                            "the rule leaves too many predicates open to write each case"));
    return choices.stream()
        .map(chosen -> rule.types().solveTypes(typing.free(), chosen).orElseThrow())
        .toList();
  }
}
