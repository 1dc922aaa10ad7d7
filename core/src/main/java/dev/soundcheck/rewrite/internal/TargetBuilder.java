package dev.soundcheck.rewrite.internal;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.RewriteContext;
import dev.soundcheck.rewrite.internal.match.Match;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the instructions of a rule's target for one match.
 *
 * <p>Only the root is replaced. Where the target redefines an inner register, it gets a new
 * instruction, and the old one stays for its other users.
 */
final class TargetBuilder {
  private final Rule rule;
  private final Match match;
  private final RewriteContext context;
  private final Type shape;
  private final List<ConstantEvaluator> lanes;
  private final Typing typing;
  private final Map<String, Operand> scope = new HashMap<>();
  private final List<Instruction> built = new ArrayList<>();

  TargetBuilder(
      Rule rule, Match match, RewriteContext context, Type shape, List<ConstantEvaluator> lanes) {
    this.rule = rule;
    this.match = match;
    this.context = context;
    this.shape = shape;
    this.lanes = lanes;
    this.typing = lanes.get(0).typing();
  }

  /** Returns the edit, unless a constant expression divides by zero. */
  Optional<Edit> build(Instruction root) {
    scope.putAll(match.values);
    List<RuleStatement> statements = new ArrayList<>();
    for (RuleStatement statement : rule.source()) {
      if (!match.isExact(statement.name()) || match.value(statement.name()).equals(root.result())) {
        statements.add(statement);
      }
    }
    statements.addAll(rule.target());
    for (RuleStatement statement : statements) {
      List<Operand> operands = new ArrayList<>();
      statement.operands().forEach(expr -> operand(expr).ifPresent(operands::add));
      if (operands.size() < statement.operands().size()) {
        return Optional.empty();
      }
      scope.put(statement.name(), emit(statement, operands));
    }
    Operand result = Objects.requireNonNull(scope.get(rule.root()));
    List<Instruction> matched =
        rule.source().stream()
            .flatMap(statement -> context.definition(match.value(statement.name())).stream())
            .toList();
    List<Instruction> added = WeightTransfer.apply(matched, neededFor(result), context);
    return Optional.of(new Edit(added, Map.of(root.result(), result)));
  }

  private Optional<Operand> operand(Expr expr) {
    if (expr instanceof Expr.Value value) {
      return Optional.of(Objects.requireNonNull(scope.get(value.name())));
    }
    Type type = Type.like(shape, typing.width(expr));
    if (!expr.isConstant()) {
      return Optional.of(expr instanceof Expr.Undef ? Constant.undef(type) : Constant.poison(type));
    }
    List<Lane> values = new ArrayList<>();
    lanes.forEach(lane -> lane.value(expr).ifPresent(v -> values.add(new Lane.Bits(v))));
    return values.size() < lanes.size()
        ? Optional.empty()
        : Optional.of(new Constant(type, values));
  }

  private Operand emit(RuleStatement statement, List<Operand> operands) {
    List<Operand> scalars =
        operands.stream()
            .map(
                o ->
                    o.type() instanceof Type.Vector v
                        ? Constant.poison(new Type.Int(v.width()))
                        : o)
            .toList();
    Instruction scalar = typing.instruction(statement, statement.name(), scalars);
    if (scalar.opcode() == Opcode.BITCAST) {
      return operands.get(0);
    }
    Type type = Type.like(shape, typing.width("%" + statement.name()));
    if (statement.isPair()) {
      type = new Type.Struct(List.of(type, Type.like(shape, 1)));
    }
    Instruction instruction = scalar.withType(type).withOperands(operands);
    Optional<Constant> folded = fold(instruction);
    if (folded.isPresent()) {
      return folded.get();
    }
    built.add(instruction.withName(context.freshName(statement.name())));
    return built.get(built.size() - 1).result();
  }

  private static Optional<Constant> fold(Instruction instruction) {
    if (!instruction.operands().stream().allMatch(o -> o instanceof Constant c && !c.hasUndef())) {
      return Optional.empty();
    }
    Instruction exit = Instruction.of(Opcode.RET, "", Type.VOID, instruction.result());
    IrFunction function =
        new IrFunction(
            Declaration.of("fold", instruction.type(), List.of()),
            List.of(new Block("entry", List.of(instruction, exit))));
    return Interpreter.run(function, Inputs.of(List.of()), 2).outcome()
            instanceof Outcome.Returned returned
        ? Optional.of(returned.value().value())
        : Optional.empty();
  }

  private List<Instruction> neededFor(Operand result) {
    Set<Operand> live = new HashSet<>(List.of(result));
    List<Instruction> needed = new ArrayList<>();
    for (int i = built.size() - 1; i >= 0; i--) {
      if (live.contains(built.get(i).result())) {
        live.addAll(built.get(i).operands());
        needed.add(built.get(i));
      }
    }
    Collections.reverse(needed);
    return needed;
  }
}
