package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes a rule at one typing as a pair of functions. */
final class RulePairs {
  private final Instance instance;
  private final List<String> parameterNames;
  private final Rule rule;
  private final Typing typing;
  private final StraightLineBuilder body = new StraightLineBuilder(0);

  /** By the text of a register, a symbol or a question to an analysis. */
  private final Map<String, Operand> named = new HashMap<>();

  private final Lowering lowering;

  private RulePairs(Instance instance) {
    this.instance = instance;
    this.parameterNames = instance.source().parameters().stream().map(Parameter::name).toList();
    this.rule = instance.rule();
    this.typing = instance.typing();
    this.lowering = new Lowering(body, typing, this::known);
  }

  /**
   * Returns the pair in which constants are {@code noundef} arguments, and the precondition is
   * assumed.
   */
  static Refinement general(Instance instance) {
    return new Refinement(
        new RulePairs(instance).generalSource(), new RulePairs(instance).generalTarget());
  }

  /**
   * Returns the pair that a witness breaks, with its constants filled in. So are the inputs that an
   * argument cannot stand for: those that are partly undef, or that an analysis has promised for.
   */
  static Refinement particular(Rule rule, RuleWitness witness) {
    RuleWitnessChecker replay = new RuleWitnessChecker(rule, witness);
    return new Refinement(
        new RulePairs(replay.instance()).particularSide(replay, witness, false),
        new RulePairs(replay.instance()).particularSide(replay, witness, true));
  }

  private IrFunction generalSource() {
    declare();
    Set<String> temporaries = new HashSet<>();
    rule.source().forEach(statement -> temporaries.add("%" + statement.name()));
    Stream<Expr> asked =
        Stream.concat(
            rule.precondition()
                .atoms()
                .filter(
                    atom ->
                        !(atom instanceof Precondition.Test test && test.predicate().isSyntactic()))
                .flatMap(atom -> atom.arguments().stream()),
            analyses().stream().flatMap(call -> call.arguments().stream()));
    boolean early = asked.noneMatch(expr -> temporaries.contains(expr.toString()));
    if (early) {
      assume();
    }
    Map<String, Operand> values = body.inline(instance.source(), this::argument);
    if (!early) {
      values.forEach((name, value) -> named.put("%" + name, value));
      assume();
    }
    return body.returning("src", Objects.requireNonNull(values.get("")));
  }

  private IrFunction generalTarget() {
    declare();
    return finish(true, this::argument);
  }

  private IrFunction particularSide(
      RuleWitnessChecker replay, RuleWitness witness, boolean isTarget) {
    for (Parameter input : instance.inputs()) {
      Constant value = Objects.requireNonNull(witness.values().get("%" + input.name()));
      boolean fixed = value.hasUndef() || !witness.answers().isEmpty();
      named.put(
          "%" + input.name(),
          fixed
              ? standIn(input.name(), value)
              : body.parameter(input.name(), input.type(), ValueAttributes.NONE));
    }
    if (replay.targetFault().isPresent()) {
      // The compiler fails whatever the source does, so only the division is shown.
      Constant zero = Constant.of(new Type.Int(typing.width(replay.targetFault().get())), 0);
      return body.returning(
          isTarget ? "tgt" : "src", isTarget ? body.apply(Opcode.UDIV, zero, zero) : zero);
    }
    return finish(
        isTarget,
        name ->
            named.getOrDefault(
                "%" + name, replay.inputs().arguments().get(parameterNames.indexOf(name))));
  }

  private Operand standIn(String name, Constant value) {
    if (!(value.lanes().get(0) instanceof Lane.Undef undef) || undef.among().isEmpty()) {
      return value;
    }
    Operand result = new Constant(value.type(), List.of(undef.among().get(0)));
    for (Lane member : undef.among().subList(1, undef.among().size())) {
      Constant other = new Constant(value.type(), List.of(member));
      result =
          body.add(
              Instruction.of(
                  Opcode.SELECT, name, value.type(), Constant.undef(Type.I1), result, other));
    }
    return result;
  }

  private IrFunction finish(boolean isTarget, Function<String, Operand> arguments) {
    Map<String, Operand> values =
        body.inline(isTarget ? instance.target() : instance.source(), arguments);
    return body.returning(isTarget ? "tgt" : "src", Objects.requireNonNull(values.get("")));
  }

  private void declare() {
    for (Parameter input : instance.inputs()) {
      named.put(
          "%" + input.name(), body.parameter(input.name(), input.type(), ValueAttributes.NONE));
    }
    rule.symbols().forEach(symbol -> declare(symbol, typing.type(symbol)));
    analyses().forEach(call -> declare(call.toString(), typing.type(call.arguments().get(0))));
    // A test that is a clause of its own must say yes. Elsewhere its answer is open.
    for (Precondition clause : rule.precondition().clauses()) {
      clause
          .atoms()
          .filter(
              atom ->
                  !atom.equals(clause)
                      && atom instanceof Precondition.Test test
                      && test.asksAnalysis())
          .forEach(test -> declare(test.toString(), Type.I1));
    }
  }

  private void declare(String name, Type type) {
    named.computeIfAbsent(name, unused -> body.parameter(name, type, ValueAttributes.NOUNDEF));
  }

  private void assume() {
    analyses().forEach(call -> body.assume(lowering.allows(call, lookUp(call))));
    for (Precondition clause : rule.precondition().clauses()) {
      if (!(clause instanceof Precondition.Test test) || named.containsKey(clause.toString())) {
        body.assume(lowering.condition(clause, this::lookUp));
      } else if (!test.predicate().isSyntactic()) {
        body.assume(lowering.property(test));
      }
    }
  }

  private List<Expr.Call> analyses() {
    return rule.expressions()
        .flatMap(
            expr ->
                expr instanceof Expr.Call call && call.asksAnalysis()
                    ? Stream.of(call)
                    : Stream.empty())
        .distinct()
        .toList();
  }

  private Operand argument(String parameter) {
    int index = parameterNames.indexOf(parameter);
    int inputs = instance.inputs().size();
    return index < inputs
        ? lookUp("%" + parameter)
        : lowering.value(instance.constants().get(index - inputs));
  }

  private Operand lookUp(Object text) {
    return Objects.requireNonNull(named.get(text.toString()));
  }

  private Optional<Operand> known(Expr expr) {
    if (!isGround(expr)) {
      return Optional.ofNullable(named.get(expr.toString()));
    }
    return RuleWitnessChecker.evaluator(new RuleWitness(typing, Map.of(), Map.of(), List.of()))
        .value(expr)
        .map(value -> Constant.of(body.type(typing.type(expr)), value));
  }

  private static boolean isGround(Expr expr) {
    if (expr instanceof Expr.Call call) {
      return call.function().isOfType() || call.arguments().stream().allMatch(RulePairs::isGround);
    }
    return expr.isLiteral();
  }
}
