package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Analyses;
import dev.soundcheck.rule.internal.Builtin;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Typing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;

/** Makes functions that return an instance of a rule's source. */
public final class RuleExamples {
  private static final int TYPINGS = 60;
  private static final int TRIES = 200;
  private static final List<Opcode> ABOVE_INPUTS =
      List.of(
          Opcode.XOR,
          Opcode.ADD,
          Opcode.SUB,
          Opcode.AND,
          Opcode.OR,
          Opcode.MUL,
          Opcode.SHL,
          Opcode.LSHR,
          Opcode.ASHR);

  /** Whether an analysis says yes depends on the inputs, which are drawn later. */
  private static final Analyses HOPEFUL =
      new Analyses() {
        @Override
        public boolean holds(Precondition.Test test, ConstantEvaluator evaluator) {
          return test.predicate() != Predicate.FREE_TO_INVERT;
        }

        @Override
        public BigInteger answer(Expr.Call call) {
          return call.function() == Builtin.SIGN_BITS ? BigInteger.ONE : BigInteger.ZERO;
        }
      };

  private final Rule rule;
  private final List<Typing> typings = new ArrayList<>();

  /** Prepares examples whose free types have at most {@code width} bits, if the rule allows. */
  public RuleExamples(Rule rule, int width) {
    this.rule = rule;
    for (int[] range : new int[][] {{width, width}, {(width + 1) / 2, width}, {1, 64}}) {
      Iterator<Typing> all = rule.types().typings(range[0], range[1]).iterator();
      for (int i = typings.isEmpty() ? 0 : TYPINGS; i < TYPINGS && all.hasNext(); i++) {
        typings.add(all.next());
      }
    }
  }

  /**
   * Returns an example, unless the rule has no typing. Its constants meet the precondition if such
   * were found. Each input is a parameter, or with chance {@code shaped} a constant, another input,
   * or one instruction more.
   */
  public Optional<IrFunction> next(Random random, double shaped) {
    if (typings.isEmpty()) {
      return Optional.empty();
    }
    Typing typing = typings.get(random.nextInt(typings.size()));
    ConstantEvaluator constants = constants(typing, random);
    Map<String, Operand> values = new LinkedHashMap<>();
    List<Parameter> parameters = new ArrayList<>();
    List<Instruction> body = new ArrayList<>();
    for (String input : rule.inputs()) {
      Type type = new Type.Int(typing.width("%" + input));
      List<Operand> alike = values.values().stream().filter(o -> o.type().equals(type)).toList();
      int kind = random.nextDouble() < shaped ? random.nextInt(8) : -1;
      Constant constant = Constant.of(type, value(type.width(), List.of(), random));
      if (kind == 0 || kind == 1) {
        values.put(input, kind == 0 || alike.isEmpty() ? constant : pick(alike, random));
        continue;
      }
      Parameter parameter = Parameter.of(name(input), type);
      parameters.add(parameter);
      values.put(input, parameter.register());
      if (kind > 1) {
        body.add(above(parameter.register(), kind < 4 ? Constant.of(type, -1) : constant, random));
        values.put(input, body.get(body.size() - 1).result());
      }
    }
    for (RuleStatement statement : rule.source()) {
      List<Operand> operands =
          statement.operands().stream().map(e -> operand(e, values, constants)).toList();
      Instruction instruction = typing.instruction(statement, name(statement.name()), operands);
      if (instruction.opcode() != Opcode.BITCAST) {
        body.add(instruction);
      }
      values.put(
          statement.name(),
          instruction.opcode() == Opcode.BITCAST ? operands.get(0) : instruction.result());
    }
    Operand root = Objects.requireNonNull(values.get(rule.root()));
    body.add(Instruction.of(Opcode.RET, "", Type.VOID, root));
    return Optional.of(
        new IrFunction(
            Declaration.of("f", root.type(), parameters), List.of(new Block("entry.0", body))));
  }

  private static Instruction above(Register input, Constant constant, Random random) {
    boolean not = constant.equals(Constant.of(input.type(), -1));
    Opcode opcode = not ? Opcode.XOR : pick(ABOVE_INPUTS, random);
    boolean first = opcode == Opcode.SUB || (opcode == Opcode.SHL && random.nextBoolean());
    return Instruction.of(
        opcode,
        input.name() + ".shaped",
        input.type(),
        first ? constant : input,
        first ? input : constant);
  }

  private ConstantEvaluator constants(Typing typing, Random random) {
    Map<String, BigInteger> symbols = new LinkedHashMap<>();
    ConstantEvaluator evaluator = new ConstantEvaluator(typing, symbols, HOPEFUL);
    List<String> names = rule.symbols();
    List<Precondition> aboutConstants =
        rule.precondition().clauses().stream()
            .filter(
                c -> c.atoms().noneMatch(a -> a instanceof Precondition.Test t && t.asksAnalysis()))
            .toList();
    for (int i = 0; i < TRIES; i++) {
      symbols.clear();
      for (String name : names) {
        symbols.put(name, value(typing.width(name), List.copyOf(symbols.values()), random));
      }
      if (aboutConstants.stream().allMatch(evaluator::holds)) {
        break;
      }
    }
    return evaluator;
  }

  /** Favours edge values, and values that stand in a simple relation to the {@code others}. */
  private static BigInteger value(int width, List<BigInteger> others, Random random) {
    BigInteger any = new BigInteger(width, random);
    BigInteger other = others.isEmpty() ? any : pick(others, random);
    BigInteger power = BigInteger.ONE.shiftLeft(random.nextInt(width));
    BigInteger value =
        switch (random.nextInt(12)) {
          case 0 -> BigInteger.valueOf(random.nextInt(4) - 1L);
          case 1 -> BigInteger.valueOf(random.nextInt(width));
          case 2, 3 -> power;
          case 4 -> random.nextBoolean() ? power.negate() : power.subtract(BigInteger.ONE);
          case 5 -> BigInteger.ONE.shiftLeft(width - 1).subtract(any.and(BigInteger.ONE));
          case 6 -> other;
          case 7 -> other.not();
          case 8 -> other.negate();
          case 9 -> other.add(BigInteger.valueOf(random.nextBoolean() ? 1 : -1));
          default -> any;
        };
    return Lane.of(width, value).unsigned();
  }

  private static Operand operand(
      Expr expr, Map<String, Operand> values, ConstantEvaluator constants) {
    if (expr instanceof Expr.Value value) {
      return Objects.requireNonNull(values.get(value.name()));
    }
    Type type = new Type.Int(constants.typing().width(expr));
    if (expr.isConstant()) {
      return Constant.of(type, constants.value(expr).orElse(BigInteger.ZERO));
    }
    return expr instanceof Expr.Undef ? Constant.undef(type) : Constant.poison(type);
  }

  private static String name(String register) {
    return Character.isDigit(register.charAt(0)) ? "t." + register : register;
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
