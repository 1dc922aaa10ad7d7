package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleQuery;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Repairs a rule at written types by changing one number in its target. */
final class ConstantRepair {
  private ConstantRepair() {}

  /** Asks, of each literal in turn, for a value with which no input fails. */
  static Optional<CandidateRule> find(RuleProver prover, Rule rule) {
    if (rule.types().freeCount() > 0
        || rule.types().hasFloats()
        || !rule.symbols().isEmpty()
        || !rule.types().predicates().isEmpty()
        || prover.typings(rule).findAny().isEmpty()) {
      return Optional.empty();
    }
    ConcreteRule concrete = new ConcreteRule(rule);
    Expr hole = new Expr.Symbol("C");
    for (Expr literal : concrete.literals(true)) {
      IdentityHashMap<Expr, Expr> change = new IdentityHashMap<>();
      change.put(literal, hole);
      UnaryOperator<Expr> edit = expr -> change.getOrDefault(expr, expr);
      Rule open =
          concrete
              .replaced(edit, List.of(new Precondition.Compare(Comparison.EQ, hole, hole)))
              .orElse(null);
      if (open == null || prover.solver().deadline().hasPassed()) {
        break;
      }
      RuleQuery query =
          new RuleQuery(open, concrete.typingOf(open).orElseThrow(), prover.options());
      Term unknown = query.variable("C");
      Term holds = query.terms().not(query.terms().and(query.applies(), TruthTable.fails(query)));
      List<Term> inputs = Dag.variables(holds).stream().filter(v -> !v.equals(unknown)).toList();
      if (prover.solver().solveForAll(query.terms(), holds, inputs, true)
          instanceof Answer.Sat sat) {
        Expr value =
            new Expr.Literal(new Lane.Bits(sat.model().value(unknown)).signed(unknown.width()));
        change.put(literal, value);
        Optional<Rule> repaired =
            concrete
                .replaced(edit, List.of())
                .filter(other -> CandidateRule.passesScreening(prover, other));
        if (repaired.isPresent()) {
          return Optional.of(
              new CandidateRule(
                  Suggestion.Kind.CHANGE_CONSTANT,
                  "holds with " + value + " for " + literal + " in the target",
                  repaired.get()));
        }
      }
    }
    return Optional.empty();
  }
}
