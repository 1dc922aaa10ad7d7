package dev.soundcheck.rewrite.internal.match;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What a rule's source stands for at one place, or as much of that as has been found.
 *
 * <p>The program need not be the source exactly: it may have further flags or attributes, or undef
 * and poison lanes in its constants. The source is then a refinement of it, so the target is one
 * too. But the target must not use such a <em>loose</em> instruction, which may be poison where the
 * rule's is not; it gets its own copy.
 */
public final class Match {
  /** A constant operand, and the expression that it must equal. */
  public record Demand(Expr expr, Constant value) {}

  public final Map<String, Operand> values = new HashMap<>();
  public final Map<String, Constant> symbols = new HashMap<>();
  public final Map<String, Comparison> comparisons = new HashMap<>();
  public final List<Demand> demands = new ArrayList<>();
  final Set<String> loose = new HashSet<>();

  Match copy() {
    Match copy = new Match();
    copy.values.putAll(values);
    copy.symbols.putAll(symbols);
    copy.comparisons.putAll(comparisons);
    copy.demands.addAll(demands);
    copy.loose.addAll(loose);
    return copy;
  }

  public Operand value(String register) {
    return Objects.requireNonNull(values.get(register));
  }

  /** Returns whether the program's value is just what the rule means by {@code register}. */
  public boolean isExact(String register) {
    return !loose.contains(register);
  }

  /** Marks as loose whatever is computed from something loose. */
  void spreadLooseness(Rule rule) {
    for (RuleStatement statement : rule.source()) {
      for (Expr operand : statement.operands()) {
        if (operand instanceof Expr.Value value && loose.contains(value.name())) {
          loose.add(statement.name());
        }
      }
    }
  }
}
