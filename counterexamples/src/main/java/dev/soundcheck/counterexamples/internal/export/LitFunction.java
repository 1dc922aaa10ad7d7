package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Writes a rule's source with particular constants, so that LLVM can see its precondition hold. */
final class LitFunction {
  private final Rule rule;
  private final List<RuleWitness> lanes;
  private final Instance instance;
  private final List<String> parameterNames;
  private final StraightLineBuilder body;
  private final Map<String, Operand> values = new HashMap<>();
  private final Set<String> shaped = new HashSet<>();

  /**
   * @param lanes the constants of each lane; just one for a test on integers
   */
  LitFunction(Rule rule, List<RuleWitness> lanes) {
    this.rule = rule;
    this.lanes = lanes;
    this.instance = new Instance(rule, lanes.get(0).typing());
    this.parameterNames = instance.source().parameters().stream().map(Parameter::name).toList();
    this.body = new StraightLineBuilder(lanes.size() == 1 ? 0 : lanes.size());
  }

  /**
   * Returns the function.
   *
   * @param used the registers that get one more use
   * @param edit changes each instruction of the source, once it has its constants
   */
  IrFunction build(String name, Set<String> used, UnaryOperator<Instruction> edit) {
    addSource(used, edit);
    return body.returning(name, value(rule.root()));
  }

  /**
   * Returns the function that {@link #build} gives with no edit, once the rule has been applied.
   */
  IrFunction folded(String name) {
    addSource(Set.of(), instruction -> instruction);
    Operand root =
        Objects.requireNonNull(
            body.inline(withoutResults(instance.target()), this::argument).get(rule.root()));
    IrFunction function = body.returning(name, root);
    Set<Operand> live = new HashSet<>();
    List<Instruction> backwards = new ArrayList<>(function.instructions());
    Collections.reverse(backwards);
    for (Instruction i : backwards) {
      if (!i.hasResult() || live.contains(i.result())) {
        live.addAll(i.operands());
      }
    }
    return Edits.remove(function, i -> i.hasResult() && !live.contains(i.result()));
  }

  /** The struct in which a proof returns several registers has no place in a test. */
  private static IrFunction withoutResults(IrFunction side) {
    return Edits.remove(side, i -> i.isTerminator() || i.opcode() == Opcode.INSERT_VALUE);
  }

  private void addSource(Set<String> used, UnaryOperator<Instruction> edit) {
    for (Parameter input : instance.inputs()) {
      values.put(input.name(), body.parameter(input.name(), input.type(), ValueAttributes.NONE));
    }
    Set<String> shared = new LinkedHashSet<>(used);
    List<Precondition.Test> tests = new ArrayList<>();
    for (Precondition atom : rule.precondition().atoms().distinct().toList()) {
      if (atom instanceof Precondition.Test test && test.asksAnalysis()) {
        boolean holds = RuleWitnessChecker.evaluator(lanes.get(0)).holds(test);
        if (holds && !shape(test) && !test.predicate().isSyntactic()) {
          tests.add(test);
        } else if (!holds
            && test.predicate() == Predicate.ONE_USE
            && test.arguments().get(0) instanceof Expr.Value value) {
          shared.add(value.name());
        }
      }
    }
    List<Expr.Call> analyses = new ArrayList<>();
    for (Expr expr : rule.expressions().distinct().toList()) {
      if (expr instanceof Expr.Call call && call.asksAnalysis() && !shape(call)) {
        analyses.add(call);
      }
    }
    values.putAll(body.inline(withoutResults(instance.source()), this::argument, edit));
    Lowering lowering =
        new Lowering(body, lanes.get(0).typing(), expr -> Optional.of(operand(expr)));
    tests.forEach(test -> body.assume(lowering.property(test)));
    analyses.forEach(call -> body.assume(lowering.allows(call, answer(call))));
    shared.forEach(register -> body.use(value(register)));
  }

  /** Makes an input that plainly has a property, and returns whether it could. */
  private boolean shape(Precondition.Test test) {
    Expr last = test.arguments().get(test.arguments().size() - 1);
    Expr subject = test.arguments().get(0);
    return switch (test.predicate()) {
      case POWER_OF_2, POWER_OF_2_OR_ZERO ->
          shape(subject, x -> body.apply(Opcode.SHL, Constant.of(x.type(), 1), x));
      case MASKED_ZERO ->
          last.isConstant()
              && shape(
                  subject, x -> body.apply(Opcode.AND, x, map(constant(last), BigInteger::not)));
      case FREE_TO_INVERT -> !rule.types().isFloat(subject) && shape(subject, body::not);
      case CONSTANT ->
          shape(
              subject,
              x ->
                  Floats.occurIn(x.type())
                      ? Floats.constant(x.type(), 42)
                      : Constant.of(x.type(), 42));
      case NOT_NEGATIVE_ZERO -> shape(subject, x -> body.apply(Opcode.FABS, x));
      default -> false;
    };
  }

  private boolean shape(Expr.Call analysis) {
    Constant answer = answer(analysis);
    return shape(
        analysis.arguments().get(0),
        x ->
            switch (analysis.function()) {
              case KNOWN_ZEROS -> body.apply(Opcode.AND, x, map(answer, BigInteger::not));
              case KNOWN_ONES -> body.apply(Opcode.OR, x, answer);
              default -> body.apply(Opcode.ASHR, x, map(answer, n -> n.subtract(BigInteger.ONE)));
            });
  }

  private boolean shape(Expr subject, UnaryOperator<Operand> edit) {
    if (subject instanceof Expr.Value input
        && rule.inputs().contains(input.name())
        && shaped.add(input.name())) {
      values.put(input.name(), edit.apply(value(input.name())));
      return true;
    }
    return false;
  }

  private Operand argument(String parameter) {
    int index = parameterNames.indexOf(parameter);
    if (index < instance.inputs().size()) {
      return value(parameter);
    }
    return constant(instance.constants().get(index - instance.inputs().size()));
  }

  private Operand operand(Expr expr) {
    return expr instanceof Expr.Value register ? value(register.name()) : constant(expr);
  }

  private Operand value(String register) {
    return Objects.requireNonNull(values.get(register));
  }

  private Constant constant(Expr expr) {
    return perLane(
        instance.typing().type(expr),
        witness -> RuleWitnessChecker.evaluator(witness).value(expr).orElse(BigInteger.ZERO));
  }

  private Constant answer(Expr.Call analysis) {
    return perLane(
        instance.typing().type(analysis.arguments().get(0)),
        witness -> witness.answers().getOrDefault(analysis.toString(), BigInteger.ZERO));
  }

  private Constant perLane(Type scalar, Function<RuleWitness, BigInteger> value) {
    int width = scalar.laneWidths().get(0);
    return new Constant(
        body.type(scalar),
        lanes.stream().<Lane>map(witness -> Lane.of(width, value.apply(witness))).toList());
  }

  private static Constant map(Constant constant, UnaryOperator<BigInteger> edit) {
    int width = constant.type().width();
    return new Constant(
        constant.type(),
        constant.lanes().stream()
            .<Lane>map(lane -> Lane.of(width, edit.apply(((Lane.Bits) lane).unsigned())))
            .toList());
  }
}
