package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.engine.preprocess.FloatAbstraction;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides a formula with floating-point operators by counterexample-guided abstraction refinement.
 * Most folds move signs, selects and casts around arithmetic, and never need its circuits. So each
 * operation starts as a variable with a few laws, and becomes a circuit only once a spurious model
 * has got it wrong, the cheapest circuits first.
 */
final class FloatEngine {
  private static final Answer UNINTERPRETED =
      new Answer.Unknown("it depends on values of a math function that are not modelled");

  private FloatEngine() {}

  /**
   * @param bitVectors decides a formula that has bit-vector operators alone
   */
  static Answer solve(Terms terms, Term condition, Function<Term, Answer> bitVectors) {
    Set<Term> exact = new HashSet<>();
    while (true) {
      FloatAbstraction abstraction = new FloatAbstraction(terms, condition, exact);
      Answer answer = bitVectors.apply(abstraction.formula());
      if (!(answer instanceof Answer.Sat sat) || sat.model().holds(condition)) {
        return answer;
      }
      List<Term> wrong = abstraction.misjudgedBy(sat.model());
      if (wrong.isEmpty()) {
        return UNINTERPRETED;
      }
      int cheapest = wrong.stream().mapToInt(FloatEngine::cost).min().orElseThrow();
      wrong.stream().filter(term -> cost(term) == cheapest).forEach(exact::add);
    }
  }

  /** Ranks circuits: shifters, then adders, then those of quadratic size. */
  private static int cost(Term application) {
    boolean byConstant = application.operands().stream().anyMatch(Term::isConstant);
    return switch (application.op()) {
      case FADD, FDIFF -> byConstant ? 1 : 2;
      case FMUL -> byConstant ? 2 : 3;
      case FDIV, FSQRT, FMA -> 4;
      case FREM -> 5;
      default -> 0;
    };
  }
}
