package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.claim.rule.Coverage;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Searches for the most general rule of which a pair is an instance. Candidates are tried from the
 * most general down: symbolic constants, then free types alone, then one symbol at the pair's
 * types. The search only guesses, and each result has been proved.
 */
public final class Generalizer {
  private static final String SYMBOLS = "symbolic constants";
  private static final String FLAGS = "flags";
  private static final String FREE_TYPES = "free types";
  private static final String ONE_SYMBOL = "one symbolic constant at the pair's types";
  private static final int MOST_ATTEMPTS = 5;
  private static final int MOST_NARROW_WIDTHS = 4;
  private static final int SCREENED_TYPINGS = 40;

  private final RuleProver prover;
  private final ConcreteRule concrete;

  /** For each kind of candidate that came to nothing, why the last one did. */
  private final Map<String, String> tried = new LinkedHashMap<>();

  private Optional<Proof.Refuted> lastRefutation = Optional.empty();

  /** Whether the search leaves poison inputs to a freeze, as it always does undef ones. */
  private final boolean freezesPoison;

  private Generalizer(RuleProver prover, Rule rule, boolean freezesPoison) {
    this.prover = prover;
    this.concrete = new ConcreteRule(rule);
    this.freezesPoison = freezesPoison;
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
    if (refuted.isPresent() && CandidateRule.screen(search.searching(prover), rule).isPresent()) {
      failures.accept(
          "the pair holds only by what a rule cannot say, such as an attribute or a condition on the path");
      return Optional.empty();
    }
    Optional<Generalization> found =
        search
            .withSymbols(prover.share(0.8))
            .or(() -> search.withFreeTypes(prover.share(0.7)))
            .or(() -> search.withOneSymbol(prover.share(0.7)))
            .or(() -> search.finish(prover, "the pair's own rule", rule, Map.of()));
    if (found.isEmpty()) {
      search.tried().forEach(failures);
    }
    return found;
  }

  private RuleProver searching(RuleProver budget) {
    Options options = budget.options();
    return budget.with(
        options.toBuilder()
            .undefInputs(false)
            .poisonInputs(options.poisonInputs() && !freezesPoison));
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
                      && CandidateRule.passesScreening(searching(budget), rule))
          .findFirst()
          .flatMap(rule -> finish(budget, SYMBOLS, rule, Map.of()));
    }
    RuleProver synthesis = searching(budget).share(0.3);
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
    if (screen(budget, rule).isEmpty()) {
      Optional<Generalization> found = finish(budget, what, rule, anchor);
      if (found.isPresent() || lastRefutation.isEmpty()) {
        return found;
      }
    }
    PreconditionSearch search =
        new PreconditionSearch(searching(budget).share(0.2), rule, false)
            .anchoredAt(searching(budget).atMost(200), own.get(), anchor);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      RuleProver learning = searching(budget).share(0.5);
      Optional<Rule> guess = search.guess(learning).map(PreconditionSearch.Guess::rule);
      if (guess.isEmpty()) {
        tried.put(
            what,
            "no short precondition was found"
                + (learning.solver().deadline().hasPassed() ? " in time" : ""));
        break;
      }
      if (RuleInference.choices(searching(budget), guess.get()) == 1) {
        tried.put(what, "the precondition leaves one choice of constants");
        break;
      }
      lastRefutation = screen(budget, guess.get());
      lastRefutation.ifPresent(
          refuted ->
              tried.put(
                  what, "no precondition was found that holds at " + refuted.witness().typing()));
      Optional<Generalization> found =
          lastRefutation.isPresent() ? Optional.empty() : finish(budget, what, guess.get(), anchor);
      if (found.isPresent()
          || lastRefutation.isEmpty()
          || !search.refute(lastRefutation.get().witness())) {
        return found;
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
              .flatMap(screened -> finish(budget, FREE_TYPES, screened, Map.of()))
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
      Optional<Proof.Refuted> refuted = screen(budget, rule);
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
          screen(budget, rules.get(i)).isEmpty()
              ? finish(budget, ONE_SYMBOL, rules.get(i), Map.of("C", values.get(i)))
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

  /** Screens at the narrowest typings, and then around the pair's own. */
  private Optional<Proof.Refuted> screen(RuleProver budget, Rule rule) {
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

  /** Gives a screened rule its freezes, its best flags and its freest types, and proves it. */
  private Optional<Generalization> finish(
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
                          && screen(budget, other).isEmpty()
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
            ? Optional.of(Weakness.of(searching(prover).share(0.2).atMost(300), rule, false))
            : Optional.empty(),
        tried());
  }

  private List<String> tried() {
    return tried.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + entry.getValue())
        .toList();
  }
}
