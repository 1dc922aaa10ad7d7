package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.Proof;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.lift.LiftedPair;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Searches for the most general rule of which a pair is an instance. Candidates are tried from the
 * most general down: symbolic constants, then free types alone, then one symbol at the pair's
 * types. The search only guesses, and each result has been proved.
 */
public final class Generalizer {
  private static final String SYMBOLS = "symbolic constants";
  private static final String FREE_TYPES = "free types";
  private static final String ONE_SYMBOL = "one symbolic constant at the pair's types";
  private static final int MOST_ATTEMPTS = 5;
  private static final int MOST_NARROW_WIDTHS = 4;

  private final ConcreteRule concrete;
  private final Screening screening;
  private final CandidateProver candidates;

  /** For each kind of candidate that came to nothing, why the last one did. */
  private final Map<String, String> tried = new LinkedHashMap<>();

  private Generalizer(RuleProver prover, Rule rule, boolean freezesPoison) {
    this.concrete = new ConcreteRule(rule);
    this.screening = new Screening(concrete, freezesPoison);
    this.candidates = new CandidateProver(prover, concrete, screening, tried);
  }

  /** Returns the rule of a pair that assumes no more than it must, with few written types. */
  public static Rule concreteRule(RuleProver prover, LiftedPair pair) {
    return RuleEdits.tidied(leastAssuming(prover, pair));
  }

  private static Rule leastAssuming(RuleProver prover, LiftedPair pair) {
    return pair.unconditional()
        .filter(rule -> CandidateRule.passesScreening(prover, rule))
        .orElse(pair.rule());
  }

  /**
   * Generalises a right pair until the prover's deadline.
   *
   * @param failures is told what was tried, if not even the pair's own rule is proved
   */
  public static Optional<Generalization> of(
      RuleProver prover, LiftedPair pair, Consumer<String> failures) {
    Rule rule = leastAssuming(prover, pair);
    RuleProver plain = prover.with(prover.options().toBuilder().undefInputs(false));
    Optional<Proof.Refuted> refuted = CandidateRule.screen(plain, rule);
    Generalizer search = new Generalizer(prover, rule, refuted.isPresent());
    if (refuted.isPresent()
        && CandidateRule.screen(search.screening.searching(prover), rule).isPresent()) {
      failures.accept(
          "the pair holds only by what a rule cannot say, such as an attribute or a condition on the path");
      return Optional.empty();
    }
    Optional<Generalization> found =
        search
            .withSymbols(prover.share(0.8))
            .or(() -> search.withFreeTypes(prover.share(0.7)))
            .or(() -> search.withOneSymbol(prover.share(0.7)))
            .or(() -> search.candidates.finish(prover, "the pair's own rule", rule, Map.of()));
    if (found.isEmpty()) {
      search.candidates.tried().forEach(failures);
    }
    return found;
  }

  private Optional<Generalization> withSymbols(RuleProver budget) {
    if (!concrete.rule().symbols().isEmpty() || concrete.literals(false).isEmpty()) {
      return Optional.empty();
    }
    if (concrete.rule().types().hasFloats()) {
      tried.put(SYMBOLS, "no rule holds for all values of them");
      return FloatSketches.of(concrete).stream()
          .filter(
              rule ->
                  !budget.solver().deadline().hasPassed()
                      && CandidateRule.passesScreening(screening.searching(budget), rule))
          .findFirst()
          .flatMap(rule -> candidates.finish(budget, SYMBOLS, rule, Map.of()));
    }
    RuleProver synthesis = screening.searching(budget).share(0.3);
    List<ConstantSynthesis.Sketch> sketches = new ConstantSynthesis(synthesis, concrete).sketches();
    if (synthesis.solver().deadline().hasPassed()) {
      tried.put(SYMBOLS, "time ran out in the search for the target's constants");
    } else if (sketches.isEmpty()
        && concrete.literals(false).stream()
            .anyMatch(literal -> concrete.landmark(literal).isEmpty())) {
      tried.put(SYMBOLS, "no small expressions for the target's constants fit other instances");
    }
    for (int i = 0; i < sketches.size() && !budget.solver().deadline().hasPassed(); i++) {
      ConstantSynthesis.Sketch sketch = sketches.get(i);
      Optional<Generalization> found =
          withPrecondition(
              budget.share(i + 1 < sketches.size() ? 0.8 : 1), sketch.rule(), sketch.anchor());
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Learns a precondition that admits the pair's own constants, and proves the rule under it. */
  private Optional<Generalization> withPrecondition(
      RuleProver budget, Rule rule, Map<String, BigInteger> anchor) {
    String what = anchor.size() + " symbolic constant" + (anchor.size() == 1 ? "" : "s");
    Optional<Typing> own = concrete.typingOf(rule);
    if (own.isEmpty()) {
      return Optional.empty();
    }
    if (screening.screen(budget, rule).isEmpty()) {
      Optional<Generalization> found = candidates.finish(budget, what, rule, anchor);
      if (found.isPresent() || candidates.lastRefutation().isEmpty()) {
        return found;
      }
    }
    PreconditionSearch search =
        new PreconditionSearch(screening.searching(budget).share(0.2), rule, false)
            .anchoredAt(screening.searching(budget).atMost(200), own.get(), anchor);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      RuleProver learning = screening.searching(budget).share(0.5);
      Optional<Rule> guess = search.guess(learning).map(PreconditionSearch.Guess::rule);
      if (guess.isEmpty()) {
        tried.put(
            what,
            "no short precondition was found"
                + (learning.solver().deadline().hasPassed() ? " in time" : ""));
        break;
      }
      if (RuleInference.choices(screening.searching(budget), guess.get()) == 1) {
        tried.put(what, "the precondition leaves one choice of constants");
        break;
      }
      Optional<Proof.Refuted> refuted = screening.screen(budget, guess.get());
      if (refuted.isPresent()) {
        tried.put(
            what, "no precondition was found that holds at " + refuted.get().witness().typing());
      } else {
        Optional<Generalization> found = candidates.finish(budget, what, guess.get(), anchor);
        if (found.isPresent()) {
          return found;
        }
        refuted = candidates.lastRefutation();
      }
      if (refuted.isEmpty() || !search.refute(refuted.get().witness())) {
        break;
      }
    }
    return Optional.empty();
  }

  /** Keeps the literals, read as bounds of their types, or as signed or as unsigned numbers. */
  private Optional<Generalization> withFreeTypes(RuleProver budget) {
    List<UnaryOperator<Expr>> readings =
        List.of(
            literal -> concrete.landmark(literal).orElse(literal),
            literal ->
                concrete.landmark(literal).or(() -> concrete.nearLandmark(literal)).orElse(literal),
            literal -> literal,
            literal ->
                literal instanceof Expr.Literal number
                        && number.value().bitLength() > 1
                        && !concrete.rule().types().isFloat(literal)
                    ? new Expr.Literal(concrete.bits(literal))
                    : literal);
    List<Rule> rules = new ArrayList<>();
    readings.forEach(reading -> concrete.abstracted(reading, List.of()).ifPresent(rules::add));
    concrete
        .widthRelations()
        .forEach(
            relation ->
                concrete.abstracted(readings.get(0), List.of(relation)).ifPresent(rules::add));
    Set<String> seen = new HashSet<>();
    for (Rule rule : rules) {
      Optional<Generalization> found =
          Optional.of(rule)
              .filter(unused -> seen.add(rule.toString()))
              .flatMap(unused -> withoutNarrowWidths(budget, rule))
              .flatMap(screened -> candidates.finish(budget, FREE_TYPES, screened, Map.of()))
              .filter(Generalization::isGeneral);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Adds clauses such as {@code width(%x) > 1} while the rule fails at widths below the pair's. */
  private Optional<Rule> withoutNarrowWidths(RuleProver budget, Rule start) {
    Map<Integer, Precondition> bounds = new TreeMap<>();
    Rule rule = start;
    for (int round = 0; !budget.solver().deadline().hasPassed(); round++) {
      Optional<Proof.Refuted> refuted = screening.screen(budget, rule);
      if (refuted.isEmpty()) {
        return Optional.of(rule);
      }
      Typing typing = refuted.get().witness().typing();
      Optional<Integer> own =
          concrete.widths().stream()
              .filter(width -> typing.width(concrete.carrier(width)) < width)
              .findFirst();
      if (own.isEmpty()) {
        tried.put(FREE_TYPES, "it fails at " + typing);
        break;
      }
      String carrier = concrete.carrier(own.get());
      int bound = round < MOST_NARROW_WIDTHS ? typing.width(carrier) : own.get() - 1;
      bounds.put(
          own.get(),
          new Precondition.Compare(
              Comparison.SGT,
              ConcreteRule.call(Builtin.WIDTH, Vocabulary.named(carrier)),
              ConcreteRule.number(bound)));
      rule =
          RuleEdits.requiring(start, Precondition.all(List.copyOf(bounds.values()))).orElseThrow();
    }
    return Optional.empty();
  }

  /** Replaces one number wherever it occurs, and keeps the types and the other literals. */
  private Optional<Generalization> withOneSymbol(RuleProver budget) {
    if (!concrete.rule().symbols().isEmpty() || concrete.rule().types().hasFloats()) {
      return Optional.empty();
    }
    List<Rule> rules = new ArrayList<>();
    List<BigInteger> values = new ArrayList<>();
    for (Expr chosen : concrete.literals(false).stream().distinct().toList()) {
      Type type = concrete.typing().type(chosen);
      concrete
          .replaced(
              literal ->
                  literal.equals(chosen) && concrete.typing().type(literal).equals(type)
                      ? new Expr.Symbol("C")
                      : literal,
              List.of())
          .ifPresent(
              rule -> {
                rules.add(rule);
                values.add(concrete.bits(chosen));
              });
    }
    for (int i = 0; i < rules.size() && !budget.solver().deadline().hasPassed(); i++) {
      Optional<Generalization> found =
          screening.screen(budget, rules.get(i)).isEmpty()
              ? candidates.finish(budget, ONE_SYMBOL, rules.get(i), Map.of("C", values.get(i)))
              : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    if (!rules.isEmpty()) {
      tried.putIfAbsent(
          ONE_SYMBOL,
          budget.solver().deadline().hasPassed()
              ? "time ran out"
              : "each number is needed as it is");
    }
    return Optional.empty();
  }
}
