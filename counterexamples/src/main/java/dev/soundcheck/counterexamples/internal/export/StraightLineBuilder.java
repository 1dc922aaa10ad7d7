package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Builds one straight-line function, on scalars or on vectors of them, with names LLVM accepts. */
final class StraightLineBuilder {
  private static final Pattern UNSAFE = Pattern.compile("[^\\w.]+");
  private static final Pattern OUTER_DOT = Pattern.compile("^\\.|\\.$");
  private static final Pattern INITIAL = Pattern.compile("[A-Za-z_]");

  private final int lanes;
  private final Map<String, Integer> lastSuffix = new HashMap<>();
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<Instruction> instructions = new ArrayList<>();
  private final Set<String> names = new HashSet<>(Set.of("entry"));

  /**
   * @param lanes of every value, or 0 for scalars
   */
  StraightLineBuilder(int lanes) {
    this.lanes = lanes;
  }

  /** Returns {@code scalar} with this function's lanes. */
  Type type(Type scalar) {
    if (scalar instanceof Type.Struct struct) {
      return new Type.Struct(struct.fields().stream().map(this::type).toList());
    }
    return lanes == 0 ? scalar : Type.vector(lanes, scalar);
  }

  Type type(int width) {
    return type(new Type.Int(width));
  }

  Operand parameter(String name, Type scalar, ValueAttributes attributes) {
    Parameter parameter = new Parameter(fresh(name), type(scalar), attributes);
    parameters.add(parameter);
    return parameter.register();
  }

  Operand add(Instruction instruction) {
    Instruction named = instruction.withName(fresh(instruction.name()));
    instructions.add(named);
    return named.result();
  }

  /** Adds an instruction whose result has the type of its last operand. */
  Operand apply(Opcode opcode, Operand... operands) {
    String name = opcode.mnemonic().replace("llvm.", "");
    return add(Instruction.of(opcode, name, operands[operands.length - 1].type(), operands));
  }

  Operand compare(Detail comparison, Operand a, Operand b) {
    Opcode opcode = comparison instanceof FloatComparison ? Opcode.FCMP : Opcode.ICMP;
    return add(Instruction.of(opcode, "cmp", type(1), a, b).withDetail(comparison));
  }

  Operand is(Operand a, long value) {
    return compare(Comparison.EQ, a, Constant.of(a.type(), value));
  }

  Operand not(Operand a) {
    return apply(Opcode.XOR, a, Constant.of(a.type(), -1));
  }

  /** Returns {@code a} at {@code width} bits: extended by {@code extension}, or truncated. */
  Operand resize(Opcode extension, Operand a, int width) {
    Opcode opcode = width < a.type().width() ? Opcode.TRUNC : extension;
    return width == a.type().width()
        ? a
        : add(Instruction.of(opcode, opcode.mnemonic(), type(width), a));
  }

  void assume(Operand condition) {
    Operand all =
        lanes == 0 ? condition : add(Instruction.of(Opcode.REDUCE_AND, "all", Type.I1, condition));
    instructions.add(Instruction.of(Opcode.ASSUME, "", Type.VOID, all));
  }

  /** Passes {@code value} to an unknown function, which gives it one more use. */
  void use(Operand value) {
    String name =
        "use." + value.type().toString().replaceAll("<(\\d+) x ", "v$1").replaceAll("\\W", "");
    Declaration callee = Declaration.of(name, Type.VOID, List.of(Parameter.of("", value.type())));
    instructions.add(
        Instruction.of(Opcode.CALL, "", Type.VOID, value).withDetail(Detail.Call.to(callee)));
  }

  /**
   * Adds the instructions of a function on scalars, leaving out its copies.
   *
   * @param arguments gives each of its parameters, when it is first read
   * @return the value of each of its registers, and under the empty name what it returns
   */
  Map<String, Operand> inline(IrFunction function, Function<String, Operand> arguments) {
    return inline(function, arguments, instruction -> instruction);
  }

  /** As the other {@code inline}, with an edit to each instruction just before it is added. */
  Map<String, Operand> inline(
      IrFunction function, Function<String, Operand> arguments, UnaryOperator<Instruction> edit) {
    Map<String, Operand> values = new HashMap<>();
    for (Instruction instruction : function.instructions()) {
      List<Operand> operands = new ArrayList<>();
      for (Operand operand : instruction.operands()) {
        operands.add(
            operand instanceof Register register
                ? values.computeIfAbsent(register.name(), arguments)
                : instruction.opcode() == Opcode.IS_FPCLASS && !operands.isEmpty()
                    ? operand
                    : splat((Constant) operand));
      }
      boolean passesOn =
          (instruction.opcode() == Opcode.BITCAST
                  && instruction.operand(0).type().equals(instruction.type()))
              || instruction.opcode() == Opcode.RET;
      values.put(
          instruction.name(),
          passesOn
              ? operands.get(0)
              : add(
                  edit.apply(
                      instruction.withOperands(operands).withType(type(instruction.type())))));
    }
    return values;
  }

  Constant splat(Constant scalar) {
    List<Lane> all = new ArrayList<>();
    scalar.lanes().forEach(lane -> all.addAll(Collections.nCopies(Math.max(lanes, 1), lane)));
    return new Constant(type(scalar.type()), all);
  }

  IrFunction returning(String name, Operand result) {
    List<Instruction> all = new ArrayList<>(instructions);
    all.add(Instruction.of(Opcode.RET, "", Type.VOID, result));
    return new IrFunction(
        Declaration.of(name, result.type(), parameters), List.of(new Block("entry", all)));
  }

  private String fresh(String wanted) {
    String plain = OUTER_DOT.matcher(UNSAFE.matcher(wanted).replaceAll(".")).replaceAll("");
    String stem = INITIAL.matcher(plain).lookingAt() ? plain : "v" + plain;
    String name = stem;
    while (!names.add(name)) {
      name = stem + "." + lastSuffix.merge(stem, 2, (last, unused) -> last + 1);
    }
    return name;
  }
}
