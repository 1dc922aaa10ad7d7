package dev.soundcheck.rewrite.internal.match;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What matching needs to know of a rule, worked out once. */
public final class SourcePattern {
  private final Rule rule;
  private final Map<String, RuleStatement> statements = new HashMap<>();
  private final Map<String, Integer> reads = new HashMap<>();
  private final Set<String> frozen = new HashSet<>();
  private final List<String> repeatedInputs = new ArrayList<>();

  /**
   * Throws {@link IllegalArgumentException} if the rule has floats, or a match would leave a part
   * of it open.
   */
  public SourcePattern(Rule rule) {
    if (rule.types().hasFloats()) {
      throw new IllegalArgumentException("the rewriter applies only rules on integers");
    }
    this.rule = rule;
    Set<String> symbols = new HashSet<>();
    for (RuleStatement statement : rule.source()) {
      statements.put(statement.name(), statement);
      boolean freezes = isFreeze(statement);
      for (Expr operand : statement.operands()) {
        if (operand instanceof Expr.Value value) {
          reads.merge(value.name(), 1, Integer::sum);
          freezes |= frozen.contains(value.name());
        } else if (solvable(operand) instanceof Expr.Symbol symbol) {
          symbols.add(symbol.name());
        }
      }
      if (freezes && !statement.name().equals(rule.root())) {
        frozen.add(statement.name());
      }
    }
    for (RuleStatement statement : rule.source()) {
      if (!reads.containsKey(statement.name()) && !statement.name().equals(rule.root())) {
        throw new IllegalArgumentException("the root does not depend on %" + statement.name());
      }
    }
    for (String symbol : rule.symbols()) {
      if (!symbols.contains(symbol)) {
        throw new IllegalArgumentException("no operand of the source gives the value of " + symbol);
      }
    }
    rule.inputs().stream().filter(i -> pathsInTarget(i) > 1).forEach(repeatedInputs::add);
  }

  /** Returns what is inside any {@code ~} and unary {@code -}, each of which undoes itself. */
  static Expr solvable(Expr expr) {
    return expr instanceof Expr.Call call
            && (call.function() == Builtin.NOT || call.function() == Builtin.NEG)
        ? solvable(call.arguments().get(0))
        : expr;
  }

  /**
   * Returns false if the root, or the kind of one of its operands, rules out any match. Most tries
   * end here, before anything is allocated.
   */
  public boolean mayMatch(Instruction root, RewriteContext context) {
    RuleStatement top = rule.source().get(rule.source().size() - 1);
    if (isTransparent(top)) {
      return true;
    }
    if (!Matcher.isKindOf(top.operation(), root)) {
      return false;
    }
    for (Expr expr : top.operands()) {
      RuleStatement inner = expr instanceof Expr.Value value ? statement(value.name()) : null;
      boolean found = expr instanceof Expr.Value && (inner == null || isTransparent(inner));
      for (int i = 0; !found && i < root.operands().size(); i++) {
        Instruction definition =
            inner == null ? null : context.definition(root.operand(i)).orElse(null);
        found =
            inner == null
                ? root.operand(i) instanceof Constant
                : definition != null && Matcher.isKindOf(inner.operation(), definition);
      }
      if (!found) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the statement may stand for its operand, with no instruction of its own. */
  static boolean isTransparent(RuleStatement statement) {
    return statement.operation() instanceof Operation.Copy
        || statement.operation() instanceof Operation.ZExtOrTrunc;
  }

  Rule rule() {
    return rule;
  }

  /** Returns the source's statement for {@code register}, unless that is an input. */
  public @Nullable RuleStatement statement(String register) {
    return statements.get(register);
  }

  /** Returns the number of the source's operands that read {@code register}. */
  public int reads(String register) {
    return reads.getOrDefault(register, 0);
  }

  /** Returns the inner registers whose value a freeze in the source chooses. */
  public Set<String> frozen() {
    return frozen;
  }

  /** Returns the inputs from which the target draws more than once. */
  public List<String> repeatedInputs() {
    return repeatedInputs;
  }

  private int pathsInTarget(String input) {
    Map<String, Integer> paths = new HashMap<>(Map.of(input, 1));
    int inFreezes = 0;
    for (List<RuleStatement> side : List.of(rule.source(), rule.target())) {
      for (RuleStatement statement : side) {
        int count = 0;
        for (Expr operand : statement.operands()) {
          count += operand instanceof Expr.Value value ? paths.getOrDefault(value.name(), 0) : 0;
        }
        inFreezes += isFreeze(statement) ? count : 0;
        paths.put(statement.name(), isFreeze(statement) ? 0 : Math.min(count, 2));
      }
    }
    return paths.getOrDefault(rule.root(), 0) + inFreezes;
  }

  private static boolean isFreeze(RuleStatement statement) {
    return statement.operation() instanceof Operation.Apply apply
        && apply.opcode() == Opcode.FREEZE;
  }
}
