package dev.soundcheck.rewrite.internal.match;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.RuleStatement;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ways in which a rule's source fits the instructions above a root. The operands of a
 * commutative instruction may change places, as may those of an {@code icmp} under the swapped
 * predicate, and the arms of a {@code select} under the inverse one.
 */
public final class Matcher {
  /** Each commutative statement doubles the ways to try, so a huge source needs a limit. */
  private static final int MAX_ATTEMPTS = 1 << 12;

  /**
   * An operand of {@code owner} still to be matched, and those after it.
   *
   * @param inverse whether the operand is to be the opposite of the expression, an {@code icmp}
   */
  private record Goal(
      Expr expr, Operand operand, String owner, boolean inverse, @Nullable Goal rest) {}

  private record Attempt(Match match, @Nullable Goal goals) {}

  private final SourcePattern pattern;
  private final RewriteContext context;
  private final Deque<Attempt> attempts = new ArrayDeque<>();
  private int made;

  public Matcher(SourcePattern pattern, Instruction root, RewriteContext context) {
    this.pattern = pattern;
    this.context = context;
    Expr top = new Expr.Value(pattern.rule().root());
    attempts.push(new Attempt(new Match(), new Goal(top, root.result(), "", false, null)));
  }

  /** Returns the next match, the one in the order written first, or null after the last. */
  public @Nullable Match next() {
    while (!attempts.isEmpty() && made++ < MAX_ATTEMPTS) {
      Attempt attempt = attempts.pop();
      Match match = attempt.match();
      Goal goal = attempt.goals();
      if (goal == null) {
        match.spreadLooseness(pattern.rule());
        return match;
      }
      if (!(goal.expr() instanceof Expr.Value value)) {
        proceedIf(constant(goal, match), match, goal.rest());
        continue;
      }
      Operand earlier = match.values.putIfAbsent(value.name(), goal.operand());
      RuleStatement statement = pattern.statement(value.name());
      if (earlier != null || statement == null) {
        proceedIf(earlier == null || earlier.equals(goal.operand()), match, goal.rest());
      } else {
        statement(statement, goal, match);
      }
    }
    return null;
  }

  private void proceedIf(boolean fits, Match match, @Nullable Goal goals) {
    if (fits) {
      attempts.push(new Attempt(match, goals));
    }
  }

  private void statement(RuleStatement statement, Goal goal, Match match) {
    Operation operation = statement.operation();
    if (SourcePattern.isTransparent(statement)) {
      Match same = match.copy();
      // Only equal widths make ZExtOrTrunc a copy, which the typing will see to.
      proceedIf(true, same, goals(statement, List.of(goal.operand()), false, goal.rest()));
    }
    Instruction instruction = context.definition(goal.operand()).orElse(null);
    if (instruction == null
        || !isKindOf(operation, instruction)
        || !instruction.flags().containsAll(operation.flags())
        || instruction.operands().size() != statement.operands().size()) {
      return;
    }
    if (goal.inverse()
        || instruction.flags().size() > operation.flags().size()
        || instruction.detail() instanceof Detail.Call
        || !instruction.resultAttributes().isEmpty()) {
      match.loose.add(statement.name());
    }
    List<Operand> operands = instruction.operands();
    if (operation instanceof Operation.Compare compare) {
      Comparison found = instruction.comparison();
      found = goal.inverse() ? found.inverse() : found;
      Match other = match.copy();
      proceedIf(
          predicate(compare, found.swapped(), other),
          other,
          goals(statement, List.of(operands.get(1), operands.get(0)), false, goal.rest()));
      if (!predicate(compare, found, match)) {
        return;
      }
    } else if (instruction.opcode().isCommutative()) {
      List<Operand> swapped = List.of(operands.get(1), operands.get(0));
      proceedIf(true, match.copy(), goals(statement, swapped, false, goal.rest()));
    } else if (instruction.opcode() == Opcode.SELECT && ownsItsCompare(statement)) {
      List<Operand> swapped = List.of(operands.get(0), operands.get(2), operands.get(1));
      proceedIf(true, match.copy(), goals(statement, swapped, true, goal.rest()));
    }
    proceedIf(true, match, goals(statement, operands, false, goal.rest()));
  }

  /** Returns whether a select's condition is an {@code icmp} that the source reads nowhere else. */
  private boolean ownsItsCompare(RuleStatement select) {
    if (!(select.operands().get(0) instanceof Expr.Value condition)) {
      return false;
    }
    RuleStatement definition = pattern.statement(condition.name());
    return definition != null
        && definition.operation() instanceof Operation.Compare
        && pattern.reads(condition.name()) == 1;
  }

  static boolean isKindOf(Operation operation, Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (operation instanceof Operation.Apply apply) {
      return opcode == apply.opcode();
    }
    if (operation instanceof Operation.Extract extract) {
      return opcode == Opcode.EXTRACT_VALUE
          && instruction.indices().equals(List.of(extract.index()));
    }
    if (operation instanceof Operation.ZExtOrTrunc) {
      return opcode == Opcode.ZEXT || opcode == Opcode.TRUNC;
    }
    return operation instanceof Operation.Compare && opcode == Opcode.ICMP;
  }

  private static boolean predicate(Operation.Compare compare, Comparison found, Match match) {
    return found
        == compare
            .fixed()
            .orElseGet(() -> match.comparisons.computeIfAbsent(compare.predicate(), p -> found));
  }

  private static @Nullable Goal goals(
      RuleStatement statement, List<Operand> operands, boolean inverse, @Nullable Goal rest) {
    Goal goals = rest;
    for (int i = operands.size() - 1; i >= 0; i--) {
      Expr expr = statement.operands().get(i);
      goals = new Goal(expr, operands.get(i), statement.name(), inverse && i == 0, goals);
    }
    return goals;
  }

  private static boolean constant(Goal goal, Match match) {
    if (!(goal.operand() instanceof Constant found) || !PatternMatch.isInteger(found.type())) {
      return false;
    }
    Expr expr = goal.expr();
    if (!expr.isConstant()) {
      match.demands.add(new Match.Demand(expr, found));
      Type type = found.type();
      return found.equals(
          expr instanceof Expr.Undef ? Constant.undef(type) : Constant.poison(type));
    }
    Constant value = PatternMatch.filled(found).orElse(null);
    if (value == null
        || (expr instanceof Expr.Literal literal
            && !value.equals(Constant.of(value.type(), literal.value())))) {
      return false;
    }
    if (!value.equals(found)) {
      match.loose.add(goal.owner());
    }
    match.demands.add(new Match.Demand(expr, value));
    if (SourcePattern.solvable(expr) instanceof Expr.Symbol symbol) {
      Constant solved = solve(expr, value);
      return match.symbols.computeIfAbsent(symbol.name(), name -> solved).equals(solved);
    }
    return true;
  }

  private static Constant solve(Expr expr, Constant value) {
    if (!(expr instanceof Expr.Call call)) {
      return value;
    }
    List<Lane> lanes = new ArrayList<>();
    for (Lane lane : value.lanes()) {
      BigInteger bits = ((Lane.Bits) lane).unsigned();
      lanes.add(
          Lane.of(
              value.type().width(), call.function() == Builtin.NOT ? bits.not() : bits.negate()));
    }
    return solve(call.arguments().get(0), new Constant(value.type(), lanes));
  }
}
