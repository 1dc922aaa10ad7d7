package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Coverage;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Proves a candidate of the {@link Generalizer}, or as much of it as includes the pair. */
final class CandidateProver {
  private static final String FLAGS = "flags";

  private final RuleProver prover;
  private final ConcreteRule concrete;
  private final Screening screening;
  private final Map<String, String> tried;
  private Optional<Proof.Refuted> lastRefutation = Optional.empty();

  /**
   * @param tried is told, for each kind of candidate that comes to nothing, why the last one did
   */
  CandidateProver(
      RuleProver prover, ConcreteRule concrete, Screening screening, Map<String, String> tried) {
    this.prover = prover;
    this.concrete = concrete;
    this.screening = screening;
    this.tried = tried;
  }

  /** Gives a screened rule its freezes, its best flags and its freest types, and proves it. */
  Optional<Generalization> finish(
      RuleProver budget, String what, Rule screened, Map<String, BigInteger> anchor) {
    lastRefutation = Optional.empty();
    tried.remove(what);
    Rule plain =
        CandidateRule.screen(budget, screened).isEmpty()
            ? screened
            : Freezing.repair(budget.share(0.3), screened)
                .map(CandidateRule::rule)
                .orElse(screened);
    RuleProver flags = budget.share(plain.types().hasFloats() ? 0.5 : 0.3);
    Rule flagged = new FlagSearch(flags).strongest(withoutNeedlessClauses(flags, plain));
    tried.compute(
        FLAGS,
        (unused, old) ->
            flags.solver().deadline().hasPassed()
                ? "time ran out; a longer --timeout may find better ones"
                : null);
    Rule rule = flagged;
    Proof proof = prove(budget, rule);
    boolean isSlow = proof instanceof Proof.Open open && open.ranOutOfTime();
    if (!(proof instanceof Proof.Proved)
        && !isSlow
        && !flagged.toString().equals(plain.toString())) {
      rule = plain;
      proof = prove(budget, rule);
    }
    if (proof instanceof Proof.Refuted refuted) {
      lastRefutation = Optional.of(refuted);
      tried.put(what, "it fails at " + refuted.witness().typing());
      return Optional.empty();
    }
    if (proof instanceof Proof.Proved proved) {
      Optional<Proof.Refuted> wider =
          proved.coverage().everyWidth() ? Optional.empty() : budget.refuteWider(rule);
      if (wider.isPresent()
          && concrete
              .typingOf(rule)
              .filter(own -> own.widest() > budget.options().maxWidth())
              .isPresent()) {
        // A bound on the width would leave out the pair itself.
        tried.put(what, "it fails at " + wider.get().witness().typing());
        return Optional.empty();
      }
      if (wider.isPresent()) {
        return CandidateRule.bounded(
                rule, budget.options().maxWidth(), wider.get().witness().typing().widths().keySet())
            .map(bounded -> result(bounded, proved, anchor));
      }
      return Optional.of(untied(rule, proved, anchor));
    }
    if (!(proof instanceof Proof.Open open)) {
      tried.put(what, "it has no typing at these widths");
      return Optional.empty();
    }
    tried.put(what, open.describe());
    return partly(budget, rule, open, anchor);
  }

  /** The automaton takes little time, so it may run even when a candidate's share is spent. */
  private Proof prove(RuleProver budget, Rule rule) {
    return prover.proveEveryWidth(rule).orElseGet(() -> budget.share(0.85).prove(rule));
  }

  /** Drops what the pair assumes without need. A learnt precondition has no such clause. */
  private Rule withoutNeedlessClauses(RuleProver budget, Rule rule) {
    Rule shorter = rule;
    int assumed = concrete.rule().precondition().clauses().size();
    for (Precondition clause : rule.precondition().clauses().stream().limit(assumed).toList()) {
      List<Precondition> others = new ArrayList<>(shorter.precondition().clauses());
      others.remove(clause);
      shorter =
          rule.with(Precondition.all(others), rule.source(), rule.target())
              .filter(
                  other ->
                      CandidateRule.passesScreening(budget, other)
                          && screening.screen(budget, other).isEmpty()
                          && !budget.solver().deadline().hasPassed())
              .orElse(shorter);
    }
    return shorter;
  }

  /**
   * Keeps the widths that were proved if they include the pair's, and else just the pair's types.
   */
  private Optional<Generalization> partly(
      RuleProver budget, Rule rule, Proof.Open open, Map<String, BigInteger> anchor) {
    Optional<Typing> own = concrete.typingOf(rule);
    boolean reached =
        own.isPresent()
            && (own.get().widest() > 0
                ? own.get().widest() < open.at().widest()
                : !own.get().formats().isEmpty()
                    && open.proved().formats().containsAll(own.get().formats()));
    if (reached) {
      List<Integer> widths =
          open.proved().widths().stream().filter(w -> w == 0 || w < open.at().widest()).toList();
      Proof.Proved proved =
          new Proof.Proved(
              open.engine(), new Coverage(widths, open.proved().formats()), open.licensedBy());
      return new CandidateRule(Suggestion.Kind.PRECONDITION, "", rule)
          .supportedBy(budget, open)
          .map(bounded -> result(bounded.rule(), proved, anchor));
    }
    if (own.isPresent()
        && own.get().free().size() == 1
        && open.proved().widths().contains(own.get().widest())
        && own.get().widest() > 0) {
      return aroundOwnWidth(rule, open, own.get());
    }
    return ConcreteRule.atOwnTypes(rule)
        .filter(typed -> !typed.symbols().isEmpty() && !typed.toString().equals(rule.toString()))
        .flatMap(
            typed ->
                budget.prove(typed) instanceof Proof.Proved proved
                    ? Optional.of(result(typed, proved, anchor))
                    : Optional.empty());
  }

  /**
   * Keeps the unbroken run of proved widths that has the pair's, for a rule with one free type. A
   * narrow width can be the last to be decided, as another engine takes it.
   */
  private Optional<Generalization> aroundOwnWidth(Rule rule, Proof.Open open, Typing own) {
    List<Integer> proved = open.proved().widths();
    int least = own.widest();
    int most = own.widest();
    while (proved.contains(least - 1)) {
      least--;
    }
    while (proved.contains(most + 1)) {
      most++;
    }
    Set<String> names = own.widths().keySet();
    Expr width = ConcreteRule.call(Builtin.WIDTH, Vocabulary.named(names.iterator().next()));
    Coverage run = new Coverage(IntStream.rangeClosed(least, most).boxed().toList(), List.of());
    Optional<Rule> above =
        RuleEdits.requiring(
            rule, new Precondition.Compare(Comparison.SGE, width, ConcreteRule.number(least)));
    return CandidateRule.bounded(above.orElseThrow(), most, names)
        .map(
            bounded ->
                result(bounded, new Proof.Proved(open.engine(), run, open.licensedBy()), Map.of()));
  }

  /** Lets types that the pair has equal, or as i1, be any, if that too holds at every width. */
  private Generalization untied(Rule rule, Proof.Proved proof, Map<String, BigInteger> anchor) {
    for (String kept : List.of("", "i1")) {
      Rule freer = RuleEdits.retyped(rule, type -> type.equals(kept) ? type : "").orElse(rule);
      if (freer.types().freeCount() > rule.types().freeCount()
          && !rule.types().hasFloats()
          && prover.proveEveryWidth(freer).orElse(null) instanceof Proof.Proved proved) {
        return result(freer, proved, anchor);
      }
    }
    return result(rule, proof, anchor);
  }

  private Generalization result(Rule rule, Proof.Proved proof, Map<String, BigInteger> anchor) {
    boolean learnt =
        !anchor.isEmpty()
            && rule.precondition().clauses().size()
                > concrete.rule().precondition().clauses().size();
    return new Generalization(
        RuleEdits.tidied(rule),
        proof,
        !rule.symbols().isEmpty() || proof.coverage().hasFreeTypes(),
        learnt
            ? Optional.of(
                Weakness.of(screening.searching(prover).share(0.2).atMost(300), rule, false))
            : Optional.empty(),
        tried());
  }

  /** Returns the witness against the last candidate, if its proof found one. */
  Optional<Proof.Refuted> lastRefutation() {
    return lastRefutation;
  }

  List<String> tried() {
    return tried.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + entry.getValue())
        .toList();
  }
}
