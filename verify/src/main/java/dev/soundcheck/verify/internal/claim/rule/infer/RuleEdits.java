package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Changes to the text of a rule. */
final class RuleEdits {
  private RuleEdits() {}

  static Expr replaceLiterals(Expr expr, UnaryOperator<Expr> replacement) {
    if (expr instanceof Expr.Call call) {
      return new Expr.Call(
          call.function(),
          call.arguments().stream().map(part -> replaceLiterals(part, replacement)).toList());
    }
    return expr.isLiteral() ? replacement.apply(expr) : expr;
  }

  static List<RuleStatement> mapOperands(List<RuleStatement> side, UnaryOperator<Expr> edit) {
    return side.stream()
        .map(s -> s.withOperands(s.operands().stream().map(edit).toList()))
        .toList();
  }

  /** Changes the arguments, the comparisons and the predicates of a condition's atoms. */
  static Precondition map(
      Precondition condition,
      UnaryOperator<Expr> arguments,
      UnaryOperator<Comparison> comparisons,
      UnaryOperator<Predicate> predicates) {
    UnaryOperator<Precondition> inner = part -> map(part, arguments, comparisons, predicates);
    if (condition instanceof Precondition.Not not) {
      return new Precondition.Not(inner.apply(not.operand()));
    }
    if (condition instanceof Precondition.And and) {
      return new Precondition.And(inner.apply(and.left()), inner.apply(and.right()));
    }
    if (condition instanceof Precondition.Or or) {
      return new Precondition.Or(inner.apply(or.left()), inner.apply(or.right()));
    }
    if (condition instanceof Precondition.Compare compare) {
      return new Precondition.Compare(
          comparisons.apply(compare.comparison()),
          arguments.apply(compare.left()),
          arguments.apply(compare.right()));
    }
    return condition instanceof Precondition.Test test
        ? new Precondition.Test(
            predicates.apply(test.predicate()), test.arguments().stream().map(arguments).toList())
        : condition;
  }

  static Optional<Rule> requiring(Rule rule, Precondition clause) {
    return rule.with(
        Precondition.all(List.of(rule.precondition(), clause)), rule.source(), rule.target());
  }

  /** Changes each written type. Where none is written, the type is the empty string. */
  static Optional<Rule> retyped(Rule rule, UnaryOperator<String> edit) {
    UnaryOperator<List<RuleStatement>> side =
        statements ->
            statements.stream()
                .map(
                    s ->
                        new RuleStatement(
                            s.name(),
                            s.operation(),
                            s.operands(),
                            s.operandTypes().stream().map(edit).toList(),
                            edit.apply(s.resultType())))
                .toList();
    return rule.with(rule.precondition(), side.apply(rule.source()), side.apply(rule.target()));
  }

  /** Returns the same rule with only the written types that say something, and short type names. */
  static Rule tidied(Rule rule) {
    int places =
        Stream.concat(rule.source().stream(), rule.target().stream())
            .mapToInt(s -> s.operands().size() + 1)
            .sum();
    Rule tidy = rule;
    for (int place = places - 1; place >= 0; place--) {
      AtomicInteger countdown = new AtomicInteger(place);
      tidy =
          retyped(tidy, type -> countdown.getAndDecrement() == 0 ? "" : type)
              .filter(other -> types(other).equals(types(rule)))
              .orElse(tidy);
    }
    Map<String, String> names = new HashMap<>();
    return retyped(
            tidy,
            type ->
                type.startsWith("Ty_")
                    ? names.computeIfAbsent(
                        type, unused -> "Ty" + (names.isEmpty() ? "" : names.size() + 1))
                    : type)
        .orElse(tidy);
  }

  /** Describes the types. Erasing a written type can only split one, or free one. */
  private static List<?> types(Rule rule) {
    return List.of(
        rule.types().variables().size(),
        rule.types().freeCount(),
        rule.types().variables().stream().map(Types.Variable::fixed).sorted().toList(),
        rule.types().solve(Map.of(), Map.of()).map(typing -> typing.free().size()));
  }
}
