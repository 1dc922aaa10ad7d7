package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.RewriteFlags;
import dev.soundcheck.semantics.Semantics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A rule at one typing, as two functions with the same parameters: the rule's inputs, and then one
 * for each constant operand that is not a literal. Each returns the registers that are {@link
 * Rule#compared()}: the root alone, or else a struct of them, or nothing if there are none. The
 * target has none of the source's stores, and starts with those of its other statements that it
 * reads.
 */
public final class Instance {
  private final Rule rule;
  private final Typing typing;
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<Expr> constants = new ArrayList<>();
  private final Map<String, Operand> operands = new HashMap<>();
  private final Map<Instruction, RuleStatement> origins = new HashMap<>();
  private final int inputs;
  private final List<Instruction> written;
  private final IrFunction source;
  private final IrFunction target;

  /** Instantiates {@code rule} at one of its own typings. */
  public Instance(Rule rule, Typing typing) {
    this(rule, typing, false);
  }

  /**
   * Returns an instance whose target computes its float constant expressions by instructions. Such
   * a target may yield other NaNs than the rule's does, and is otherwise the same.
   */
  public static Instance unfolded(Rule rule, Typing typing) {
    return new Instance(rule, typing, true);
  }

  private Instance(Rule rule, Typing typing, boolean unfolds) {
    this.rule = rule;
    this.typing = typing;
    for (String input : rule.inputs()) {
      parameters.add(Parameter.of(input, typing.type("%" + input)));
    }
    inputs = parameters.size();
    parameters.forEach(parameter -> operands.put(parameter.name(), parameter.register()));
    List<String> compared = rule.compared();
    List<Instruction> before = statements(rule.source(), Set.of(), false);
    List<Operand> results = results(compared);
    // Source instructions that the target uses are copied, and renamed if it redefines them.
    List<Instruction> kept = statements(rule.source(), Set.copyOf(compared), false);
    List<Instruction> after = statements(rule.target(), Set.of(), unfolds);
    after.addAll(0, needed(kept, after.stream().flatMap(i -> i.operands().stream()).toList()));
    if (Stream.concat(before.stream(), after.stream()).anyMatch(i -> i.opcode() == Opcode.ALLOCA)) {
      before.add(restOfProgram(results));
      after.add(restOfProgram(results));
    }
    written = before;
    source = lowered(function("src", before, results));
    target = lowered(function("tgt", after, results));
  }

  /**
   * An {@code alloca} dies when a function returns, but lives on after a rule. A last call, which
   * is given the pointers among the results, stands for the code that may still reach it.
   */
  private static Instruction restOfProgram(List<Operand> results) {
    Operand[] pointers =
        results.stream()
            .filter(result -> result.type().equals(Type.POINTER))
            .toArray(Operand[]::new);
    List<Parameter> parameters =
        IntStream.range(0, pointers.length)
            .mapToObj(i -> Parameter.of("p" + i, Type.POINTER))
            .toList();
    return Instruction.of(Opcode.CALL, "", Type.VOID, pointers)
        .withDetail(Detail.Call.to(Declaration.of("rest", Type.VOID, parameters)));
  }

  /** A lowered instruction keeps its name, and so its origin. */
  private IrFunction lowered(IrFunction function) {
    if (rule.semantics() == Semantics.LLVM) {
      return function;
    }
    Map<String, RuleStatement> byName = new HashMap<>();
    function.instructions().forEach(i -> origin(i).ifPresent(s -> byName.put(i.name(), s)));
    IrFunction lowered = RuleSemantics.lower(rule, function);
    lowered.instructions().stream()
        .filter(i -> byName.containsKey(i.name()))
        .forEach(i -> origins.put(i, byName.get(i.name())));
    return lowered;
  }

  /** Returns the rule. */
  public Rule rule() {
    return rule;
  }

  /** Returns the typing. */
  public Typing typing() {
    return typing;
  }

  /** Returns the source, as {@code @src}. */
  public IrFunction source() {
    return source;
  }

  /** Returns the target, as {@code @tgt}. */
  public IrFunction target() {
    return target;
  }

  /** Returns whether either function has a flag such as {@code reassoc} that licenses anything. */
  public boolean hasRewriteFlags() {
    return RewriteFlags.occurIn(source) || RewriteFlags.occurIn(target);
  }

  /** Returns the parameters that are inputs of the rule. */
  public List<Parameter> inputs() {
    return Collections.unmodifiableList(parameters.subList(0, inputs));
  }

  /** Returns the expression that each parameter after the inputs stands for. */
  public List<Expr> constants() {
    return Collections.unmodifiableList(constants);
  }

  /** Returns the statement that an instruction of either function was made from, if any. */
  public Optional<RuleStatement> origin(Instruction instruction) {
    return Optional.ofNullable(origins.get(instruction));
  }

  /** Returns a function with the same parameters, which computes one value of the source. */
  public IrFunction valueOf(String register) {
    List<Operand> result = results(List.of(register));
    return RuleSemantics.lowerForAnalysis(rule, function("value", needed(written, result), result));
  }

  private List<Operand> results(List<String> registers) {
    List<Operand> results = new ArrayList<>();
    for (String name : registers) {
      Type type = rule.definition(name).map(typing::type).orElseGet(() -> typing.type("%" + name));
      results.add(new Register(name, type));
    }
    return results;
  }

  private List<Instruction> statements(
      List<RuleStatement> statements, Set<String> renamed, boolean unfolds) {
    List<Instruction> instructions = new ArrayList<>();
    for (RuleStatement statement : statements) {
      // No register of a rule has a hyphen in its name.
      String name = statement.name() + (renamed.contains(statement.name()) ? "-old" : "");
      List<Operand> read = new ArrayList<>();
      statement
          .operands()
          .forEach(expr -> read.add(unfolds ? unfold(expr, instructions) : operand(expr)));
      Instruction instruction = typing.instruction(statement, name, read);
      if (statement.hasResult()) {
        operands.put(statement.name(), instruction.result());
      }
      origins.put(instruction, statement);
      instructions.add(instruction);
    }
    return instructions;
  }

  private Operand unfold(Expr expr, List<Instruction> instructions) {
    if (!(expr instanceof Expr.Call call) || !(typing.type(call) instanceof Type.Floating type)) {
      return operand(expr);
    }
    Operand[] arguments =
        call.arguments().stream().map(part -> unfold(part, instructions)).toArray(Operand[]::new);
    Instruction instruction =
        Instruction.of(
            FloatConstants.opcode(call.function()), "fold-" + instructions.size(), type, arguments);
    instructions.add(instruction);
    return instruction.result();
  }

  private Operand operand(Expr expr) {
    if (expr instanceof Expr.Value value) {
      return Objects.requireNonNull(operands.get(value.name()));
    }
    Type type = typing.type(expr);
    if (expr.isLiteral()) {
      return Constant.of(type, typing.bits(expr));
    }
    if (expr instanceof Expr.Null) {
      return Constant.of(type, 0);
    }
    if (!expr.isConstant()) {
      return expr instanceof Expr.Undef ? Constant.undef(type) : Constant.poison(type);
    }
    int index = expr instanceof Expr.Symbol ? constants.indexOf(expr) : indexOfSame(expr);
    if (index < 0) {
      index = constants.size();
      constants.add(expr);
      parameters.add(Parameter.of("constant-" + index, type));
    }
    return parameters.get(inputs + index).register();
  }

  @SuppressWarnings("ReferenceEquality") // Equal expressions may differ in their types.
  private int indexOfSame(Expr expr) {
    return IntStream.range(0, constants.size())
        .filter(i -> constants.get(i) == expr)
        .findFirst()
        .orElse(-1);
  }

  private static List<Instruction> needed(List<Instruction> instructions, List<Operand> roots) {
    Set<Operand> live = new HashSet<>(roots);
    List<Instruction> kept = new ArrayList<>();
    for (int i = instructions.size() - 1; i >= 0; i--) {
      Instruction instruction = instructions.get(i);
      if (instruction.hasResult() && live.contains(instruction.result())) {
        live.addAll(instruction.operands());
        kept.add(instruction);
      }
    }
    Collections.reverse(kept);
    return kept;
  }

  private IrFunction function(String name, List<Instruction> body, List<Operand> results) {
    List<Instruction> instructions = new ArrayList<>(body);
    Operand result = results.isEmpty() ? Constant.VOID : results.get(0);
    if (results.size() > 1) {
      Type type = new Type.Struct(results.stream().map(Operand::type).toList());
      result = Constant.poison(type);
      for (int i = 0; i < results.size(); i++) {
        Instruction insert =
            Instruction.of(Opcode.INSERT_VALUE, "result-" + i, type, result, results.get(i))
                .withDetail(new Detail.Indices(List.of(i)));
        instructions.add(insert);
        result = insert.result();
      }
    }
    instructions.add(
        results.isEmpty()
            ? Instruction.of(Opcode.RET, "", Type.VOID)
            : Instruction.of(Opcode.RET, "", Type.VOID, result));
    return new IrFunction(
        Declaration.of(name, result.type(), parameters),
        List.of(new Block("entry-0", instructions)));
  }
}
