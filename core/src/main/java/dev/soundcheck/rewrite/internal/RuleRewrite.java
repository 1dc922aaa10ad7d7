package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rewrite.internal.match.Match;
import dev.soundcheck.rewrite.internal.match.Matcher;
import dev.soundcheck.rewrite.internal.match.PatternMatch;
import dev.soundcheck.rewrite.internal.match.PreconditionQueries;
import dev.soundcheck.rewrite.internal.match.SourcePattern;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Typing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a rule. On vectors it applies in each lane, with that lane's constants. */
final class RuleRewrite implements Rewrite {
  private final Rule rule;
  private final SourcePattern pattern;
  private final List<String> inputs;
  private final Set<Precondition> negated = new HashSet<>();
  private final int minWidth;
  private final int maxWidth;

  RuleRewrite(Rule rule, int minWidth, int maxWidth) {
    this.rule = rule;
    this.pattern = new SourcePattern(rule);
    this.inputs = rule.inputs();
    this.minWidth = minWidth;
    this.maxWidth = maxWidth;
    collectNegated(rule.precondition(), false);
  }

  @Override
  public String name() {
    return rule.name();
  }

  @Override
  public Optional<Edit> at(Instruction root, RewriteContext context) {
    if (!pattern.mayMatch(root, context)) {
      return Optional.empty();
    }
    Matcher matcher = new Matcher(pattern, root, context);
    for (Match match = matcher.next(); match != null; match = matcher.next()) {
      Optional<Edit> edit = edit(match, root, context);
      if (edit.isPresent()) {
        return edit.filter(found -> !changesNothing(found, context));
      }
    }
    return Optional.empty();
  }

  /** A rule that adds a flag or trims a constant matches its own result, and is done with it. */
  private static boolean changesNothing(Edit edit, RewriteContext context) {
    Map<Operand, Operand> old = new HashMap<>();
    edit.replacements().forEach((root, value) -> old.put(value, root));
    for (int i = edit.added().size() - 1; i >= 0; i--) {
      Instruction made = edit.added().get(i);
      Instruction was =
          context.definition(old.getOrDefault(made.result(), made.result())).orElse(null);
      if (was == null
          || was.opcode() != made.opcode()
          || !was.type().equals(made.type())
          || !was.flags().equals(made.flags())
          || !was.detail().equals(made.detail())) {
        return false;
      }
      for (int j = 0; j < made.operands().size(); j++) {
        Operand now = made.operand(j);
        Operand then = was.operand(j);
        boolean isNew = edit.added().stream().anyMatch(other -> other.result().equals(now));
        if (!then.equals(isNew ? old.computeIfAbsent(now, unused -> then) : now)) {
          return false;
        }
      }
    }
    return !edit.added().isEmpty();
  }

  private Optional<Edit> edit(Match match, Instruction root, RewriteContext context) {
    Type shape = scalarOrVector(root.type());
    Typing typing = typing(match, shape);
    if (typing == null || !isSafe(match, root, context)) {
      return Optional.empty();
    }
    List<ConstantEvaluator> lanes = new ArrayList<>();
    for (int lane = 0; lane < shape.laneWidths().size(); lane++) {
      ConstantEvaluator evaluator = evaluator(match, context, typing, lane, Set.of());
      // An analysis that says no has only failed to say yes, so a negated test must also pass
      // when each that is not known to be false is taken to be true.
      if (!meetsDemands(match, evaluator, lane)
          || !evaluator.holds(rule.precondition())
          || (!negated.isEmpty()
              && !evaluator(match, context, typing, lane, negated).holds(rule.precondition()))) {
        return Optional.empty();
      }
      lanes.add(evaluator);
    }
    return new TargetBuilder(rule, match, context, shape, lanes).build(root);
  }

  /** Returns the typing of a match, unless there is none among those that the rule is proved at. */
  private @Nullable Typing typing(Match match, Type shape) {
    Map<String, Integer> widths = new HashMap<>();
    List<Type> types = new ArrayList<>();
    for (Map.Entry<String, Operand> value : match.values.entrySet()) {
      RuleStatement statement = pattern.statement(value.getKey());
      Type type = value.getValue().type();
      type = statement != null && statement.isPair() ? scalarOrVector(type) : type;
      if (!PatternMatch.isInteger(type)) {
        return null;
      }
      types.add(type);
      widths.put("%" + value.getKey(), type.width());
    }
    match.symbols.forEach((name, value) -> widths.put(name, value.type().width()));
    match.demands.forEach(demand -> types.add(demand.value().type()));
    if (!types.stream().allMatch(type -> type.equals(Type.like(shape, type.width())))) {
      return null;
    }
    Map<String, String> predicates = new HashMap<>();
    match.comparisons.forEach((name, comparison) -> predicates.put(name, comparison.keyword()));
    return rule.types()
        .solve(widths, predicates)
        .filter(t -> t.widths().values().stream().allMatch(w -> w >= minWidth && w <= maxWidth))
        .filter(
            t ->
                match.demands.stream().allMatch(d -> t.width(d.expr()) == d.value().type().width()))
        .orElse(null);
  }

  /** Checks what a proof on scalars, with the source in isolation, does not cover. */
  private boolean isSafe(Match match, Instruction root, RewriteContext context) {
    // The proof lets the source's freeze choose whatever suits the target. That needs a freeze
    // which nothing else sees, and which runs again whenever the root does.
    for (String name : pattern.frozen()) {
      if (!(match.value(name) instanceof Register register)
          || context.useCount(register) != pattern.reads(name)
          || !context.blockOf(register).equals(context.blockOf(root.result()))) {
        return false;
      }
    }
    // Each lane of the source may need another of the target's draws, so lanes must draw apart.
    for (String input : pattern.repeatedInputs()) {
      if (PatternMatch.mayTieLanes(match.value(input), context)) {
        return false;
      }
    }
    return inputs.stream().noneMatch(input -> match.value(input).equals(root.result()));
  }

  private ConstantEvaluator evaluator(
      Match match, RewriteContext context, Typing typing, int lane, Set<Precondition> assumed) {
    Map<String, BigInteger> symbols = new HashMap<>();
    match.symbols.forEach((name, value) -> symbols.put(name, bits(value, lane)));
    return new ConstantEvaluator(
        typing, symbols, new PreconditionQueries(pattern, match, context, typing, lane, assumed));
  }

  private static boolean meetsDemands(Match match, ConstantEvaluator evaluator, int lane) {
    return match.demands.stream()
        .filter(demand -> demand.expr().isConstant())
        .allMatch(d -> evaluator.value(d.expr()).equals(Optional.of(bits(d.value(), lane))));
  }

  private static BigInteger bits(Constant constant, int lane) {
    return ((Lane.Bits) constant.lanes().get(lane)).unsigned();
  }

  private static Type scalarOrVector(Type type) {
    return type instanceof Type.Struct pair && !pair.fields().isEmpty()
        ? pair.fields().get(0)
        : type;
  }

  private void collectNegated(Precondition condition, boolean negative) {
    if (condition instanceof Precondition.Not not) {
      collectNegated(not.operand(), !negative);
    } else if (condition instanceof Precondition.And and) {
      collectNegated(and.left(), negative);
      collectNegated(and.right(), negative);
    } else if (condition instanceof Precondition.Or or) {
      collectNegated(or.left(), negative);
      collectNegated(or.right(), negative);
    } else if (negative
        && condition instanceof Precondition.Test test
        && !test.predicate().isSyntactic()) {
      negated.add(test);
    }
  }

  @Override
  public String toString() {
    return rule.toString();
  }
}
