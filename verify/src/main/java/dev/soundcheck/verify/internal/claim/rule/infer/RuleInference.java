package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Suggests repairs for a wrong rule, and generalisations of a right rule. */
public final class RuleInference {
  private static final int MOST_PROOFS = 3;

  /** Where constants alone repair less than this share of the examples, analyses are tried too. */
  private static final double MIN_GOOD_SHARE = 0.1;

  private final RuleProver prover;
  private final Rule rule;
  private boolean outOfTime;

  /**
   * What was inferred.
   *
   * @param weakness of the precondition as written, if the rule has one and is right
   * @param outOfTime whether the search was cut short, so that there may be more to find
   */
  public record Advice(
      List<Suggestion> suggestions, Optional<Weakness> weakness, boolean outOfTime) {}

  private RuleInference(RuleProver prover, Rule rule) {
    this.prover = prover;
    this.rule = rule;
  }

  /**
   * Infers suggestions until the prover's deadline. {@code proof} is the result for the unchanged
   * rule.
   */
  public static Advice of(RuleProver prover, Rule rule, Proof proof) {
    Advice none = new Advice(List.of(), Optional.empty(), false);
    if (proof instanceof Proof.Untyped) {
      return none;
    }
    RuleInference inference = new RuleInference(prover, rule);
    try {
      if (proof instanceof Proof.Open open && !open.ranOutOfTime() && rule.types().hasFloats()) {
        return inference.repair(RepairHints.flagRepairs(prover.share(0.5), rule));
      }
      return proof instanceof Proof.Refuted refuted
          ? inference.repair(refuted)
          : inference.improve();
    } catch (TooLarge e) {
      return none;
    }
  }

  /** A rule that a rewrite flag leaves undecided may just lack another flag. */
  private Advice repair(List<Supplier<Optional<CandidateRule>>> searches) {
    List<CandidateRule> candidates =
        searches.stream().flatMap(search -> search.get().stream()).toList();
    return new Advice(proveAll(prover, candidates), Optional.empty(), outOfTime || isSpent(prover));
  }

  private Advice repair(Proof.Refuted refuted) {
    List<CandidateRule> candidates = new ArrayList<>();
    boolean onlyFlags = rule.types().hasFloats();
    RuleProver repairing = prover.share(onlyFlags ? 0.5 : 0.2);
    RepairHints.repairs(repairing, rule, refuted)
        .forEach(search -> search.get().ifPresent(candidates::add));
    ConstantRepair.find(repairing, rule).ifPresent(candidates::add);
    noteDeadline(repairing);
    List<Suggestion> found = proveAll(prover.share(onlyFlags ? 1 : 0.35), candidates);
    // The vocabulary of preconditions is one of integers.
    if (!refuted.witness().hasUndef() && !onlyFlags) {
      found.addAll(preconditions());
    }
    return new Advice(found, Optional.empty(), outOfTime || isSpent(prover));
  }

  /** A precondition that leaves one choice of constants, or only i1, is right but of little use. */
  private List<Suggestion> preconditions() {
    PreconditionSearch constants = new PreconditionSearch(prover, rule, false);
    boolean few = constants.goodShare() < MIN_GOOD_SHARE && !rule.inputs().isEmpty();
    Optional<Suggestion> first =
        precondition(prover.share(few ? 0.8 : 0.9), constants, false, Suggestion.Kind.PRECONDITION);
    int choices = first.map(s -> choices(prover, s.rule())).orElse(0);
    if (choices > 1 || rule.inputs().isEmpty() || isSpent(prover)) {
      return first.stream().toList();
    }
    Optional<Suggestion> second =
        precondition(
                prover,
                new PreconditionSearch(prover, rule, true),
                true,
                Suggestion.Kind.PRECONDITION)
            .filter(this::addsAnalysis)
            .filter(s -> choices == 0 || s.weakness().filter(Weakness::isWeakest).isPresent());
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private boolean addsAnalysis(Suggestion suggestion) {
    List<Precondition> clauses = new ArrayList<>(suggestion.rule().precondition().clauses());
    clauses.removeAll(rule.precondition().clauses());
    return clauses.stream().anyMatch(Weakness::asksAnalysis);
  }

  /** Counts, up to two, the choices of constants that a rule admits at a typing of some bits. */
  static int choices(RuleProver prover, Rule fixed) {
    Optional<Typing> typing =
        prover
            .typings(fixed)
            .limit(64)
            .filter(t -> t.widest() == 0 || t.widths().values().stream().allMatch(w -> w > 2))
            .findFirst();
    if (typing.isEmpty()) {
      return 2;
    }
    RuleQuery query = new RuleQuery(fixed, typing.get(), prover.options());
    Terms terms = query.terms();
    Term applies = terms.and(query.applies(), query.isLive());
    if (!(prover.solver().solve(terms, applies) instanceof Answer.Sat one)) {
      return 0;
    }
    Term other =
        terms.any(
            fixed.symbols().stream()
                .map(query::variable)
                .map(v -> terms.ne(v, terms.constant(v.width(), one.model().value(v))))
                .toList());
    return prover.solver().solve(terms, terms.and(applies, other)) instanceof Answer.Sat ? 2 : 1;
  }

  private Advice improve() {
    RuleProver flags = prover.share(rule.types().hasFloats() ? 0.6 : 0.2);
    List<CandidateRule> candidates = new FlagSearch(flags).improvements(rule);
    noteDeadline(flags);
    List<Suggestion> found =
        proveAll(prover.share(rule.precondition().clauses().isEmpty() ? 1 : 0.4), candidates);
    Optional<Weakness> weakness = Optional.empty();
    if (rule.types().hasFloats()) {
      fewerClauses(prover).ifPresent(found::add);
    } else if (!rule.precondition().clauses().stream().allMatch(RuleInference::isSyntactic)) {
      weakness = Optional.of(Weakness.of(prover.share(0.2), rule, false));
      Optional<Suggestion> shorter = fewerClauses(prover.share(0.4));
      shorter.ifPresent(found::add);
      if (!shorter.flatMap(Suggestion::weakness).orElse(weakness.get()).missed().isEmpty()) {
        weaker(shorter.map(Suggestion::rule).orElse(rule)).ifPresent(found::add);
      }
    }
    boolean overConstants =
        !rule.precondition().clauses().stream().allMatch(Weakness::asksAnalysis);
    return new Advice(found, weakness.filter(w -> overConstants), outOfTime || isSpent(prover));
  }

  /**
   * Drops each clause that correctness does not need. Syntactic clauses, such as {@code hasOneUse},
   * stay: they are there for profitability.
   */
  private Optional<Suggestion> fewerClauses(RuleProver budget) {
    Rule shorter = rule;
    List<String> dropped = new ArrayList<>();
    for (Precondition clause : rule.precondition().clauses()) {
      Optional<Rule> next = keeping(shorter, other -> !other.equals(clause));
      if (!isSyntactic(clause)
          && next.isPresent()
          && CandidateRule.passesScreening(budget, next.get())) {
        shorter = next.get();
        dropped.add(clause.toString());
      }
    }
    if (dropped.isEmpty()) {
      return Optional.empty();
    }
    CandidateRule candidate =
        new CandidateRule(
            Suggestion.Kind.WEAKER_PRECONDITION,
            "does not need " + String.join(", nor ", dropped),
            shorter);
    return candidate
        .supportedBy(budget, prove(budget.share(0.8), shorter))
        .filter(Suggestion::complete)
        .map(
            s ->
                rule.types().hasFloats()
                        || s.rule().precondition().clauses().stream()
                            .allMatch(Weakness::asksAnalysis)
                    ? s
                    : s.with(Weakness.of(budget, s.rule(), false)));
  }

  private Optional<Suggestion> weaker(Rule than) {
    return keeping(than, Weakness::asksAnalysis)
        .flatMap(
            bare ->
                precondition(
                    prover,
                    new PreconditionSearch(prover, bare, false),
                    false,
                    Suggestion.Kind.WEAKER_PRECONDITION))
        .filter(s -> admitsMore(s.rule(), than) && !admitsMore(than, s.rule()));
  }

  /** Returns whether, at a narrow typing, {@code first} applies where {@code second} does not. */
  private boolean admitsMore(Rule first, Rule second) {
    Precondition only =
        new Precondition.And(first.precondition(), new Precondition.Not(second.precondition()));
    return rule.with(only, rule.source(), rule.target())
        .filter(r -> CandidateRule.isLive(prover.afresh(), r))
        .isPresent();
  }

  private Optional<Suggestion> precondition(
      RuleProver budget, PreconditionSearch search, boolean runTime, Suggestion.Kind kind) {
    RuleProver plain = budget.with(budget.options().toBuilder().undefInputs(false));
    for (int attempt = 0; attempt < MOST_PROOFS; attempt++) {
      RuleProver learning = plain.share(0.5);
      Optional<Rule> guess = search.guess(learning).map(PreconditionSearch.Guess::rule);
      noteDeadline(learning);
      if (guess.isEmpty() || !CandidateRule.isLive(budget, guess.get())) {
        break;
      }
      Weakness weakness = Weakness.of(budget.share(0.15), guess.get(), runTime);
      String summary =
          guess.get().precondition().equals(Precondition.always())
              ? "needs no precondition"
              : "holds with Pre: " + guess.get().precondition();
      CandidateRule candidate = new CandidateRule(kind, summary, guess.get());
      Proof proof = prove(budget.share(0.95), candidate.rule());
      if (proof instanceof Proof.Refuted refuted && refuted.witness().hasUndef()) {
        return Freezing.repair(budget, candidate.rule())
            .map(
                frozen ->
                    new CandidateRule(
                        kind,
                        summary + "," + frozen.summary().substring("holds".length()),
                        frozen.rule()))
            .flatMap(frozen -> frozen.supportedBy(budget, prove(budget, frozen.rule())))
            .map(s -> s.with(weakness));
      }
      if (!(proof instanceof Proof.Refuted refuted)) {
        return candidate.supportedBy(budget, proof).map(s -> s.with(weakness));
      }
      if (!search.refute(refuted.witness())) {
        break;
      }
    }
    return Optional.empty();
  }

  private List<Suggestion> proveAll(RuleProver budget, List<CandidateRule> candidates) {
    List<Suggestion> proved = new ArrayList<>();
    for (int i = 0; i < candidates.size(); i++) {
      CandidateRule candidate = candidates.get(i);
      Proof proof = prove(budget.share(1.0 / (candidates.size() - i)), candidate.rule());
      candidate.supportedBy(budget, proof).ifPresent(proved::add);
    }
    return proved;
  }

  private Proof prove(RuleProver budget, Rule candidate) {
    Proof proof = budget.prove(candidate);
    outOfTime |= proof instanceof Proof.Open open && open.ranOutOfTime();
    return proof;
  }

  /** A phase that used up its share of the time might have found more with a longer time-out. */
  private void noteDeadline(RuleProver phase) {
    outOfTime |= phase.solver().deadline().hasPassed();
  }

  private static boolean isSpent(RuleProver budget) {
    return budget.solver().deadline().millisLeft() < 20;
  }

  private static Optional<Rule> keeping(Rule rule, Predicate<Precondition> kept) {
    return rule.with(
        Precondition.all(rule.precondition().clauses().stream().filter(kept).toList()),
        rule.source(),
        rule.target());
  }

  private static boolean isSyntactic(Precondition clause) {
    return clause
        .atoms()
        .allMatch(atom -> atom instanceof Precondition.Test test && test.predicate().isSyntactic());
  }
}
