package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Infers what must be added to a rule's precondition, by counterexample-guided inductive synthesis
 * (CEGIS). The learner sees a sample of the examples, which grows by the examples that a candidate
 * misclassifies and by the prover's counterexamples.
 */
final class PreconditionSearch {
  private static final int[] ATOM_COSTS = {5, 6, 7};
  private static final int MOST_ALTERNATIVES = 3;
  private static final int MOST_ROUNDS = 12;
  private static final int FIRST_SAMPLE = 512;
  private static final int ADDED_EACH_ROUND = 64;

  private final Rule rule;
  private final int alternatives;
  private final Examples examples;
  private final Random random;
  private final List<Example> good;
  private final List<Example> bad;

  /** How many of the first good examples every guess must admit. */
  private int anchors;

  /**
   * A rule with a precondition that has passed a screening.
   *
   * @param share how many of the good examples it accepts, from 0 to 1
   */
  record Guess(Rule rule, double share, double score) {}

  /**
   * @param runTime whether the precondition may ask analyses about the inputs
   */
  PreconditionSearch(RuleProver prover, Rule rule, boolean runTime) {
    this.rule = rule;
    // Examples hold exact run-time values, so a disjunction of analyses would overfit them.
    this.alternatives = runTime ? 1 : MOST_ALTERNATIVES;
    this.examples = new Examples(prover, rule, runTime);
    this.random = new Random(prover.options().seed());
    this.good = sampleOf(examples.good(), FIRST_SAMPLE);
    this.bad = sampleOf(examples.bad(), FIRST_SAMPLE);
  }

  /**
   * Makes every guess admit these constants, at which the rule must be right. If it is also right
   * with the same numbers at twice the widths, a guess must admit those too, which rules out
   * coincidences.
   */
  PreconditionSearch anchoredAt(
      RuleProver prover, Typing typing, Map<String, BigInteger> constants) {
    Vocabulary vocabulary = examples.vocabulary();
    List<Long> values =
        vocabulary.unknowns().stream()
            .map(name -> Objects.requireNonNull(constants.get(name)).longValue())
            .toList();
    anchor(new Example(vocabulary.widths(typing).orElseThrow(), values));
    Map<String, Integer> doubled = new HashMap<>(typing.widths());
    doubled.replaceAll((name, width) -> 2 * width);
    Typing wider = rule.types().solve(doubled, Map.of()).orElse(typing);
    vocabulary
        .widths(wider)
        .ifPresent(
            widths -> {
              List<Long> same =
                  vocabulary.unknowns().stream()
                      .map(
                          name ->
                              Lane.of(
                                      wider.width(name),
                                      new Lane.Bits(Objects.requireNonNull(constants.get(name)))
                                          .signed(typing.width(name)))
                                  .unsigned()
                                  .longValue())
                      .toList();
              if (examples
                  .isGood(prover, new RuleQuery(rule, wider, prover.options()), same)
                  .orElse(false)) {
                anchor(new Example(widths, same));
              }
            });
    return this;
  }

  private void anchor(Example example) {
    good.add(0, example);
    examples.good().add(example);
    anchors++;
  }

  /** Returns the share of the examples that are good. */
  double goodShare() {
    return (double) examples.good().size()
        / Math.max(1, examples.good().size() + examples.bad().size());
  }

  /** Adds a counterexample to the bad examples, and returns whether it could be represented. */
  boolean refute(RuleWitness witness) {
    Optional<Example> example = examples.refute(witness);
    example.ifPresent(found -> good.removeIf(found::equals));
    example.ifPresent(bad::add);
    return example.isPresent();
  }

  /** Returns the best guess, trying longer atoms only while none accepts every good example. */
  Optional<Guess> guess(RuleProver prover) {
    Guess best = null;
    for (int cost : ATOM_COSTS) {
      // Around one fold a longer atom seldom wins, and the time is better spent on the proof.
      RuleProver budget = best != null && anchors > 0 ? prover.share(0.2) : prover;
      Guess next = best != null && best.share() == 1 ? null : guess(budget, cost);
      best = next != null && (best == null || next.score() > best.score()) ? next : best;
    }
    return Optional.ofNullable(best);
  }

  private @Nullable Guess guess(RuleProver prover, int cost) {
    Guess best = null;
    Deadline deadline = prover.solver().deadline();
    for (int round = 0; round < MOST_ROUNDS && !good.isEmpty() && !deadline.hasPassed(); round++) {
      List<Example> sample = Stream.concat(good.stream(), bad.stream()).toList();
      List<Atoms.Row> rows =
          Atoms.list(examples.vocabulary(), sample, cost, deadline).stream()
              .filter(row -> anchors == 0 || !ordersRemainder(row.atom()))
              .toList();
      Formula formula =
          new Learner(rows, good.size(), bad.size(), anchors, deadline)
              .learn(alternatives)
              .orElse(null);
      if (formula == null) {
        break;
      }
      List<Example> admitted = examples.bad().stream().filter(formula::holds).toList();
      if (!admitted.isEmpty()) {
        bad.addAll(sampleOf(admitted, ADDED_EACH_ROUND));
        continue;
      }
      Precondition both = Precondition.all(List.of(rule.precondition(), formula.condition()));
      Rule guessed = rule.with(both, rule.source(), rule.target()).orElse(null);
      if (guessed == null) {
        break;
      }
      Optional<Proof.Refuted> refuted = CandidateRule.screen(prover, guessed);
      if (refuted.isPresent()) {
        if (refute(refuted.get().witness())) {
          continue;
        }
        break;
      }
      List<Example> missed = examples.good().stream().filter(e -> !formula.holds(e)).toList();
      double share = 1 - (double) missed.size() / examples.good().size();
      Guess next =
          new Guess(
              guessed,
              share,
              Learner.score(share, formula.cost(), anchors > 0)
                  + (share == 1 ? Learner.bonus(anchors > 0) : 0));
      best = best == null || next.score() > best.score() ? next : best;
      if (missed.isEmpty() || !good.stream().allMatch(formula::holds)) {
        break;
      }
      good.addAll(sampleOf(missed, ADDED_EACH_ROUND));
    }
    return best;
  }

  /**
   * Such an atom can admit a few more examples than divisibility does, and is very hard to prove.
   */
  private static boolean ordersRemainder(Atom atom) {
    return atom instanceof Atom.Compare compare
        && compare.comparison() != Comparison.EQ
        && compare.comparison() != Comparison.NE
        && Stream.of(compare.left(), compare.right())
            .anyMatch(
                side -> side.expr() instanceof Expr.Call call && call.function().isDivision());
  }

  /** Samples the examples: the narrowest few, which hold the corner cases, and others at random. */
  private List<Example> sampleOf(List<Example> all, int count) {
    List<Example> chosen = new ArrayList<>(all);
    if (all.size() > count) {
      Collections.shuffle(chosen.subList(count / 8, all.size()), random);
      chosen.subList(count, all.size()).clear();
    }
    return chosen;
  }
}
