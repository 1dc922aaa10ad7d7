package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Repairs a rule that fails only on undef or poison, by freezing values that its target reads. */
final class Freezing {
  private Freezing() {}

  /** Returns the rule with a minimal set of frozen values that passes screening. */
  static Optional<CandidateRule> repair(RuleProver prover, Rule rule) {
    return repairReads(prover, rule)
        .or(() -> unshared(rule).flatMap(own -> repairReads(prover, own)));
  }

  /**
   * Returns the rule whose target computes anew what it read from the source, if it read any, so
   * that all its uses of an input can see one freeze.
   */
  private static Optional<Rule> unshared(Rule rule) {
    Set<String> needed = new HashSet<>();
    Consumer<RuleStatement> reads = s -> s.operands().forEach(e -> needed.add(e.toString()));
    rule.target().forEach(reads);
    Deque<RuleStatement> target = new ArrayDeque<>(rule.target());
    Map<Expr, Expr> copies = new HashMap<>();
    for (int i = rule.source().size() - 1; i >= 0; i--) {
      RuleStatement s = rule.source().get(i);
      if (needed.contains("%" + s.name()) && !rule.compared().contains(s.name())) {
        String name = fresh(rule, s.name() + ".new");
        copies.put(new Expr.Value(s.name()), new Expr.Value(name));
        target.addFirst(
            new RuleStatement(name, s.operation(), s.operands(), s.operandTypes(), s.resultType()));
        reads.accept(s);
      }
    }
    return copies.isEmpty()
        ? Optional.empty()
        : rule.with(
            rule.precondition(),
            rule.source(),
            RuleEdits.mapOperands(List.copyOf(target), e -> copies.getOrDefault(e, e)));
  }

  private static String fresh(Rule rule, String wanted) {
    String name = wanted;
    while (rule.toString().contains("%" + name)) {
      name += "_";
    }
    return name;
  }

  private static Optional<CandidateRule> repairReads(RuleProver prover, Rule rule) {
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
    for (String name : names) {
      String fresh = fresh(rule, name + ".fr");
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
