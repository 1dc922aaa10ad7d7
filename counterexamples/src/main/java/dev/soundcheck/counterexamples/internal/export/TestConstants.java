package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Chooses the constants of a test. Soft constraints, called wishes, are added greedily in order of
 * priority, and steer the model to small, distinct numbers as far as the rule allows.
 */
final class TestConstants {
  /** The floats that a test gets if it can, the most wanted first. */
  private static final double[] PLAIN_FLOATS = {2, 4, 3, 0.5, -2, -4, 1.5, 42, 1, -1, 0, -0.0};

  private final RuleProver prover;
  private final Rule rule;
  private final Typing typing;
  private final RuleQuery query;
  private final Terms terms;

  TestConstants(RuleProver prover, Rule rule, Typing typing) {
    this.prover = prover;
    this.rule = rule;
    this.typing = typing;
    this.query =
        new RuleQuery(rule, typing, prover.options().toBuilder().poisonInputs(false).build());
    this.terms = query.terms();
  }

  /** Returns values at which the rule applies. */
  Optional<RuleWitness> applying() {
    return choose(terms.and(query.applies(), terms.not(query.targetFaults())), List.of());
  }

  /** Returns other constants at which the rule applies, with the same answers from the analyses. */
  Optional<RuleWitness> beside(RuleWitness first) {
    ConstantEvaluator evaluator = RuleWitnessChecker.evaluator(first);
    List<Term> differences = new ArrayList<>();
    for (String name : rule.symbols()) {
      BigInteger value = evaluator.value(new Expr.Symbol(name)).orElseThrow();
      differences.add(
          terms.ne(query.variable(name), terms.constant(first.typing().width(name), value)));
    }
    Term wanted =
        terms.all(
            List.of(query.applies(), terms.not(query.targetFaults()), terms.any(differences)));
    for (Precondition test : tests()) {
      wanted = terms.and(wanted, terms.eq(query.holds(test), terms.bool(evaluator.holds(test))));
    }
    return choose(wanted, differences);
  }

  /**
   * Returns values at which {@code clause} is false. If possible, the other clauses hold and the
   * fold is wrong.
   */
  Optional<RuleWitness> breaking(Precondition clause) {
    List<Term> wishes = new ArrayList<>();
    for (Precondition other : rule.precondition().clauses()) {
      if (!other.equals(clause)) {
        wishes.add(query.holds(other));
      }
    }
    wishes.add(query.conditions().fails());
    return choose(terms.and(query.matches(), terms.not(query.holds(clause))), wishes);
  }

  private List<Precondition> tests() {
    return rule.precondition()
        .atoms()
        .filter(a -> a instanceof Precondition.Test test && test.asksAnalysis())
        .toList();
  }

  private Optional<RuleWitness> choose(Term wanted, List<Term> firstWishes) {
    if (!(prover.solver().solve(terms, wanted) instanceof Answer.Sat first)) {
      return Optional.empty();
    }
    List<Term> wishes = new ArrayList<>(firstWishes);
    wishes.add(query.isLive());
    tests().forEach(test -> wishes.add(query.holds(test)));
    List<Term> symbols = rule.symbols().stream().map(query::variable).toList();
    List<Term> plain = new ArrayList<>();
    for (Term symbol : symbols) {
      if (typing.type(rule.symbols().get(symbols.indexOf(symbol)))
          instanceof Type.Floating format) {
        for (double value : PLAIN_FLOATS) {
          Lane.Bits bits = (Lane.Bits) Floats.constant(format, value).lanes().get(0);
          plain.add(terms.eq(symbol, terms.constant(symbol.width(), bits.unsigned())));
        }
      }
      // Another fold takes 0, 1, -1 and equal constants first, and the test would miss its mark.
      LongStream.of(0, 1, -1).forEach(dull -> wishes.add(terms.not(terms.is(symbol, dull))));
      symbols.subList(0, symbols.indexOf(symbol)).stream()
          .filter(earlier -> earlier.width() == symbol.width())
          .forEach(earlier -> wishes.add(terms.ne(earlier, symbol)));
    }
    wishes.addAll(plain);
    // Fixing the bits from the top makes the choice the least, whichever engine answers.
    for (Term symbol : symbols) {
      for (int bit = symbol.width() - 1; bit >= 0; bit--) {
        wishes.add(terms.not(terms.extract(symbol, bit, 1)));
      }
    }
    Term granted = wanted;
    Model model = first.model();
    for (Term wish : wishes) {
      if (prover.solver().deadline().hasPassed()) {
        break; // The model meets all that is required, though its constants may be less tidy.
      }
      Term more = terms.and(granted, wish);
      if (!model.holds(wish) && prover.solver().solve(terms, more) instanceof Answer.Sat sat) {
        model = sat.model();
      }
      granted = model.holds(wish) ? more : granted;
    }
    return Optional.of(query.witness(model));
  }
}
