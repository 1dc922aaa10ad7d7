package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;

/**
 * Labelled examples for the learner: values of the unknowns at which a rule is right (good) or
 * wrong (bad).
 */
final class Examples {
  private static final int MOST_TYPINGS = 40;
  private static final long MOST_WORK = 1 << 22;
  private static final int LABELLED_BY_SOLVER = 300;

  private final Vocabulary vocabulary;
  private final List<Example> good = new ArrayList<>();
  private final List<Example> bad = new ArrayList<>();

  /** Gathers examples where the precondition of {@code rule} holds, narrowest first. */
  Examples(RuleProver prover, Rule rule, boolean runTime) {
    // Written types are often too wide to enumerate, and a precondition seldom depends on them.
    Rule model = withFreeTypes(rule);
    // Poison satisfies every analysis, so if a poison input fails, all its values are bad.
    Options options = prover.options();
    List<Typing> typings =
        prover
            .with(options.toBuilder().widths(1, Long.SIZE))
            .typings(model)
            .limit(MOST_TYPINGS)
            .toList();
    vocabulary = new Vocabulary(model, typings, runTime);
    long work = 0;
    for (Typing typing : typings) {
      if (work > MOST_WORK || prover.solver().deadline().hasPassed()) {
        break;
      }
      RuleQuery query = new RuleQuery(model, typing, options);
      Optional<List<Integer>> widths = vocabulary.widths(typing);
      Optional<TruthTable> table =
          widths.flatMap(w -> TruthTable.of(query, query.applies(), vocabulary.unknowns()));
      if (table.isPresent()) {
        table.get().good().stream()
            .forEach(i -> good.add(new Example(widths.get(), table.get().values(i))));
        table.get().bad().stream()
            .forEach(i -> bad.add(new Example(widths.get(), table.get().values(i))));
        work += table.get().work();
      }
    }
    if (work == 0 || prover.options().minWidth() > 1) {
      prover
          .typings(rule)
          .findFirst()
          .ifPresent(
              typing -> label(prover.share(0.3), new RuleQuery(rule, typing, options), typing));
    }
  }

  Vocabulary vocabulary() {
    return vocabulary;
  }

  List<Example> good() {
    return good;
  }

  List<Example> bad() {
    return bad;
  }

  /**
   * Adds a witness as a bad example and returns that example, unless a value is poison, undef or
   * wider than 64 bits.
   */
  Optional<Example> refute(RuleWitness witness) {
    List<Long> values = new ArrayList<>();
    for (String name : vocabulary.unknowns()) {
      if (!(Objects.requireNonNull(witness.values().get(name)).lanes().get(0)
          instanceof Lane.Bits bits)) {
        return Optional.empty();
      }
      values.add(bits.unsigned().longValue());
    }
    Optional<Example> example =
        vocabulary.widths(witness.typing()).map(w -> new Example(w, values));
    example.ifPresent(bad::add);
    example.ifPresent(good::remove);
    return example;
  }

  /** Labels edge values with the solver, at a typing that is too wide for a truth table. */
  private void label(RuleProver prover, RuleQuery query, Typing typing) {
    Optional<List<Integer>> widths = vocabulary.widths(typing);
    Random random = new Random(prover.options().seed());
    for (int i = 0;
        i < LABELLED_BY_SOLVER && widths.isPresent() && !prover.solver().deadline().hasPassed();
        i++) {
      List<Long> values = new ArrayList<>();
      for (String name : vocabulary.unknowns()) {
        Term unknown = query.variable(name);
        List<BigInteger> earlier = values.stream().map(BigInteger::valueOf).toList();
        values.add(
            EdgeValues.PLAIN
                .next(random, new Type.Int(unknown.width()), earlier)
                .unsigned()
                .longValue());
      }
      isGood(prover, query, values)
          .ifPresent(isGood -> (isGood ? good : bad).add(new Example(widths.get(), values)));
    }
  }

  /**
   * Asks the solver about one example. One that is undecided, or never yields a value, is neither.
   */
  Optional<Boolean> isGood(RuleProver prover, RuleQuery query, List<Long> values) {
    Terms terms = query.terms();
    Map<Term, Term> fixed = new HashMap<>();
    for (String name : vocabulary.unknowns()) {
      Term unknown = query.variable(name);
      fixed.put(unknown, terms.constant(unknown.width(), values.get(fixed.size())));
    }
    Function<Term, Answer> ask =
        condition ->
            prover
                .solver()
                .solve(terms, terms.substitute(terms.and(query.applies(), condition), fixed));
    Answer fails = ask.apply(TruthTable.fails(query));
    if (fails instanceof Answer.Sat) {
      return Optional.of(false);
    }
    return fails instanceof Answer.Unsat && ask.apply(query.isLive()) instanceof Answer.Sat
        ? Optional.of(true)
        : Optional.empty();
  }

  private static Rule withFreeTypes(Rule rule) {
    return RuleEdits.retyped(
            rule, type -> type.matches("i[0-9]+") && !type.equals("i1") ? "Free_" + type : type)
        .orElse(rule);
  }
}
