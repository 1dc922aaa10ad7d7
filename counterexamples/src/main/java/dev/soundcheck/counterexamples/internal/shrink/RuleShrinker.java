package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleRefutation;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Shrinks the witness against a rule. The rule itself is never changed. */
public final class RuleShrinker {
  private static final int STEPS = 1_000;
  private static final int MOST_CHOICES = 32;
  private static final int NARROW = 6;
  private static final int MOST_TYPINGS = 32;

  private RuleShrinker() {}

  /**
   * Returns the same failure at a narrower typing, if it shows at one of a few bits, or in half.
   */
  public static RuleRefutation widths(RuleRefutation refutation, Verifier verifier) {
    List<Type.Floating> half = List.of(Type.Floating.HALF);
    List<Type.Floating> formats = refutation.typing().formats();
    boolean largeFormat = !formats.isEmpty() && !formats.equals(half);
    int widest =
        Math.min(
            largeFormat
                ? Math.max(1, refutation.typing().widest())
                : refutation.typing().widest() - 1,
            NARROW);
    Optional<String> reason = refutation.reproduce();
    if (widest < 1 || reason.isEmpty()) {
      return refutation;
    }
    Rule rule = refutation.claim().rule();
    Options narrow =
        verifier.options().toBuilder().widths(1, widest).timeout(Duration.ofMinutes(1)).build();
    RuleProver prover = new RuleProver(verifier.withOptions(narrow), new Cores(0));
    for (Typing typing : prover.typings(rule).limit(MOST_TYPINGS).toList()) {
      // A written type may be so wide that the answer would depend on time.
      boolean small =
          rule.expressions()
              .allMatch(
                  e ->
                      !(e instanceof Expr.Value)
                          || typing.width(e) <= NARROW
                          || half.contains(typing.type(e)));
      if (small
          && prover.prove(rule, Stream.of(typing)) instanceof Proof.Refuted refuted
          && refuted.failure().reason().equals(reason.get())) {
        return new RuleRefutation(refutation.claim(), refuted.witness());
      }
    }
    return refutation;
  }

  /** Returns the same failure with values nearer zero, and poison and undef only where needed. */
  public static RuleRefutation values(RuleRefutation refutation) {
    Optional<String> reason = refutation.reproduce();
    if (reason.isEmpty()) {
      return refutation;
    }
    RuleClaim claim = refutation.claim();
    List<Pass<RuleWitness>> passes =
        List.of(Pass.of(RuleShrinker::simplerValues), Pass.of(RuleShrinker::fewerAnswers));
    RuleWitness small =
        new GreedyReducer<>(passes, RuleShrinker::size, STEPS)
            .adapting(
                refutation.witness(),
                candidate ->
                    Stream.concat(
                            Stream.of(candidate),
                            new RuleWitnessChecker(claim.rule(), candidate)
                                .underOtherChoices(MOST_CHOICES).stream())
                        .distinct()
                        .filter(
                            witness ->
                                new RuleRefutation(claim, witness).reproduce().equals(reason))
                        .findFirst());
    return new RuleRefutation(claim, small);
  }

  private static List<RuleWitness> simplerValues(RuleWitness witness) {
    List<RuleWitness> candidates = new ArrayList<>();
    witness
        .values()
        .forEach(
            (name, value) -> {
              if (value.type().mayHoldPointer()) {
                return;
              }
              List<Constant> simpler = new ArrayList<>(Simpler.thanInput(value));
              simpler.addAll(smallerSets(value));
              // The answers of analyses cannot be checked against a fully undef input.
              simpler.removeIf(
                  other -> other.lanes().contains(Lane.UNDEF) && !witness.answers().isEmpty());
              simpler.forEach(other -> candidates.add(witness.with(name, other)));
            });
    return candidates;
  }

  private static List<Constant> smallerSets(Constant value) {
    List<Constant> sets = new ArrayList<>();
    if (value.lanes().get(0) instanceof Lane.Undef undef && undef.among().size() > 2) {
      for (Lane.Bits member : undef.among()) {
        List<Lane.Bits> others =
            undef.among().stream().filter(other -> !other.equals(member)).toList();
        sets.add(new Constant(value.type(), List.of(new Lane.Undef(others))));
      }
    }
    return sets;
  }

  private static List<RuleWitness> fewerAnswers(RuleWitness witness) {
    List<RuleWitness> candidates = new ArrayList<>();
    witness
        .answers()
        .forEach(
            (question, answer) -> {
              for (BigInteger less :
                  List.of(BigInteger.ZERO, BigInteger.ONE, answer.shiftRight(1))) {
                Map<String, BigInteger> answers = new LinkedHashMap<>(witness.answers());
                answers.put(question, less);
                candidates.add(
                    new RuleWitness(
                        witness.typing(),
                        witness.values(),
                        answers,
                        witness.choices(),
                        witness.memory()));
              }
            });
    return candidates;
  }

  private static Size size(RuleWitness witness) {
    return new Size(
        List.of(
            witness.values().values().stream()
                .map(Simpler::complexity)
                .reduce(BigInteger.ZERO, BigInteger::add),
            witness.answers().values().stream().reduce(BigInteger.ZERO, BigInteger::add)));
  }
}
