package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Refinement lets a {@code freeze} in the source choose whichever value matches the target. A user
 * of the frozen value outside the rule has already observed one choice, so a proved rule may be
 * wrong in the presence of such a user.
 */
final class OtherUsers {
  private OtherUsers() {}

  /**
   * Returns the source registers that depend on a freeze, are not redefined by the target, and lack
   * a {@code hasOneUse} clause.
   */
  static List<String> exposed(Rule rule) {
    List<String> chosen = new ArrayList<>();
    for (RuleStatement statement : rule.source()) {
      boolean shows =
          (statement.operation() instanceof Operation.Apply apply
                  && apply.opcode() == Opcode.FREEZE)
              || statement.operands().stream()
                  .anyMatch(e -> e instanceof Expr.Value value && chosen.contains(value.name()));
      if (shows && statement.hasResult() && !rule.compared().contains(statement.name())) {
        chosen.add(statement.name());
      }
    }
    List<Precondition> clauses = rule.precondition().clauses();
    return chosen.stream()
        .filter(
            name ->
                !clauses.contains(
                    new Precondition.Test(Predicate.ONE_USE, List.of(new Expr.Value(name)))))
        .toList();
  }

  /** Returns the rule with one more user of each register, on both sides, which is compared too. */
  static Optional<Rule> added(Rule rule, List<String> registers) {
    String text = rule.toString();
    String suffix = ".seen";
    while (text.contains(suffix)) {
      suffix += "_";
    }
    List<RuleStatement> users = new ArrayList<>();
    for (String name : registers) {
      users.add(
          new RuleStatement(
              name + suffix, new Operation.Copy(), List.of(new Expr.Value(name)), List.of(""), ""));
    }
    List<RuleStatement> source = new ArrayList<>(rule.source());
    source.addAll(source.size() - 1, users);
    List<RuleStatement> target = new ArrayList<>(users);
    target.addAll(rule.target());
    return rule.with(rule.precondition(), source, target);
  }
}
