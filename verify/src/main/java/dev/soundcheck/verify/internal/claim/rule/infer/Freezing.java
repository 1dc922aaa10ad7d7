package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Repairs a rule that fails only on undef or poison, by freezing values that its target reads. */
final class Freezing {
  private Freezing() {}

  /** Returns the rule with a minimal set of frozen values that passes screening. */
  static Optional<CandidateRule> repair(RuleProver prover, Rule rule) {
    List<String> frozen = new ArrayList<>();
    Set<String> own = new HashSet<>();
    for (RuleStatement statement : rule.target()) {
      for (Expr operand : statement.operands()) {
        if (operand instanceof Expr.Value value
            && !own.contains(value.name())
            && !frozen.contains(value.name())) {
          frozen.add(value.name());
        }
      }
      own.add(statement.name());
    }
    frozen.removeAll(own);
    if (frozen.isEmpty() || screened(prover, rule, frozen).isEmpty()) {
      return Optional.empty();
    }
    for (String name : List.copyOf(frozen)) {
      List<String> fewer = frozen.stream().filter(other -> !other.equals(name)).toList();
      if (!fewer.isEmpty() && screened(prover, rule, fewer).isPresent()) {
        frozen.remove(name);
      }
    }
    String summary = "holds if the target freezes %" + String.join(" and %", frozen);
    return freeze(rule, frozen)
        .map(fixed -> new CandidateRule(Suggestion.Kind.FREEZE, summary, fixed));
  }

  private static Optional<Rule> screened(RuleProver prover, Rule rule, List<String> frozen) {
    return freeze(rule, frozen).filter(fixed -> CandidateRule.passesScreening(prover, fixed));
  }

  private static Optional<Rule> freeze(Rule rule, List<String> names) {
    List<RuleStatement> target = new ArrayList<>();
    Map<Expr, Expr> replacements = new HashMap<>();
    String text = rule.toString();
    for (String name : names) {
      String fresh = name + ".fr";
      while (text.contains("%" + fresh)) {
        fresh += "_";
      }
      Expr value = new Expr.Value(name);
      replacements.put(value, new Expr.Value(fresh));
      target.add(
          new RuleStatement(
              fresh,
              new Operation.Apply(Opcode.FREEZE, Set.of()),
              List.of(value),
              List.of(""),
              ""));
    }
    for (RuleStatement statement : rule.target()) {
      target.add(
          statement.withOperands(
              statement.operands().stream().map(e -> replacements.getOrDefault(e, e)).toList()));
    }
    return rule.with(rule.precondition(), rule.source(), target);
  }
}
