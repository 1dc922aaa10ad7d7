package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.SoundcheckFault;
import dev.soundcheck.verify.internal.claim.rule.everywidth.EveryWidth;
import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes a rule beyond the widths asked for: to a proof at every width, or to a wider failure. */
final class UnboundedSearch {
  /** The typings at which the bounded engines check a proof of the automaton. */
  private static final int CHECKED_TYPINGS = 4;

  private static final int CHECK_MILLIS = 200;
  private static final int WIDER_MILLIS = 1000;
  private static final int SAMPLED_TYPINGS = 4;

  private final RuleProver prover;
  private final Rule rule;
  private final Options options;

  UnboundedSearch(RuleProver prover, Rule rule) {
    this.prover = prover;
    this.rule = rule;
    this.options = prover.options();
  }

  /** Returns the automaton's proof at every width, if it finds one. */
  Optional<Proof> prove() {
    if (prover.typings(rule).findAny().isEmpty()
        || !(search() instanceof StreamAutomaton.Unreachable)) {
      return Optional.empty();
    }
    if (prover.atMost(CHECK_MILLIS).prove(rule, prover.typings(rule).limit(CHECKED_TYPINGS))
        instanceof Proof.Refuted refuted) {
      throw new SoundcheckFault(
          "the automaton proves " + rule.name() + ", which fails at " + refuted.witness().typing());
    }
    List<Integer> widths =
        IntStream.rangeClosed(options.minWidth(), options.maxWidth())
            .filter(
                widest -> rule.types().typingsAt(options.minWidth(), widest).findAny().isPresent())
            .boxed()
            .toList();
    return Optional.of(
        new Proof.Proved(EveryWidth.ENGINE, new Coverage(widths, List.of(), true), Set.of()));
  }

  /** Marks a proof by enumeration as one at every width, if written types bound all free ones. */
  Proof extend(Proof proof) {
    return proof instanceof Proof.Proved proved && isWanted() && hasNoWiderTyping()
        ? new Proof.Proved(
            proved.engine(),
            new Coverage(proved.coverage().widths(), proved.coverage().formats(), true),
            proved.licensedBy())
        : proof;
  }

  /**
   * Looks briefly for a failure above the widest type asked for. The automaton's shortest run,
   * which ends one position past the widest type, says where to look. A few other widths are
   * sampled.
   */
  Optional<Proof.Refuted> refuteWider() {
    if (!isWanted() || hasNoWiderTyping()) {
      return Optional.empty();
    }
    int max = options.maxWidth();
    if (search() instanceof StreamAutomaton.Reachable run
        && run.positions() - 1 > max
        && prover.atMost(WIDER_MILLIS).prove(rule, typingsAt(run.positions() - 1))
            instanceof Proof.Refuted refuted) {
      return Optional.of(refuted);
    }
    return prover.sample(
        rule,
        Stream.of(max + 1, 2 * max, 2 * Long.SIZE)
            .filter(widest -> widest > max && widest <= RuleReader.WIDEST)
            .distinct()
            .sorted()
            .flatMap(widest -> typingsAt(widest).limit(SAMPLED_TYPINGS)));
  }

  private Stream<Typing> typingsAt(int widest) {
    return rule.types().typingsAt(options.minWidth(), widest);
  }

  /** A user who leaves out the narrow widths is asking about particular ones. */
  private boolean isWanted() {
    return rule.types().freeCount() > 0 && options.minWidth() == 1;
  }

  private boolean hasNoWiderTyping() {
    return rule.types().isBoundedBy(options.maxWidth());
  }

  /** The automaton is not among the engines that a user can name. */
  private StreamAutomaton.Outcome search() {
    return isWanted() && prover.solver().isUnrestricted()
        ? EveryWidth.search(rule, options, prover.solver().deadline().share(0.5))
        : new StreamAutomaton.GaveUp();
  }
}
