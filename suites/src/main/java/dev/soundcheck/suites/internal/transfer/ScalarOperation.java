package dev.soundcheck.suites.internal.transfer;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.semantics.Semantics;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One instruction on scalar integers, named %r, that reads %a, %b and %c. */
record ScalarOperation(Instruction instruction, Semantics semantics) {
  private static final Set<Shape> SHAPES =
      Collections.unmodifiableSet(
          EnumSet.of(
              Shape.UNARY,
              Shape.BINARY,
              Shape.TERNARY,
              Shape.COMPARE,
              Shape.THREE_WAY,
              Shape.WITH_OVERFLOW,
              Shape.EXTEND,
              Shape.TRUNCATE,
              Shape.SELECT));

  static boolean covers(Opcode opcode) {
    return SHAPES.contains(opcode.shape());
  }

  /**
   * Returns the opcode with every set of flags and every predicate that {@code semantics} has,
   * where the widest integer has {@code width} bits.
   *
   * @param narrower the widths to try for the other side of a cast
   */
  static List<ScalarOperation> variants(
      Opcode opcode, int width, List<Integer> narrower, Semantics semantics) {
    List<Instruction> variants = new ArrayList<>(plain(opcode, width, narrower));
    for (Flag flag : opcode.legalFlags()) {
      for (Instruction without : List.copyOf(variants)) {
        Set<Flag> flags = EnumSet.of(flag);
        flags.addAll(without.flags());
        variants.add(without.withFlags(flags));
      }
    }
    return variants.stream()
        .map(variant -> new ScalarOperation(variant, semantics))
        .filter(ScalarOperation::hasMeaning)
        .toList();
  }

  boolean hasMeaning() {
    return semantics == Semantics.LLVM
        || semantics.obstacle(asWritten(parameters(), List.of())).isEmpty();
  }

  private List<Parameter> parameters() {
    List<Parameter> parameters = new ArrayList<>();
    for (Operand operand : instruction.operands()) {
      parameters.add(Parameter.of(name(parameters.size()), operand.type()));
    }
    return parameters;
  }

  private static List<Instruction> plain(Opcode opcode, int width, List<Integer> narrower) {
    Type type = new Type.Int(width);
    return switch (opcode.shape()) {
      case UNARY ->
          opcode == Opcode.BSWAP && width % 16 != 0 ? List.of() : List.of(of(opcode, type, width));
      case BINARY -> List.of(of(opcode, type, width, width));
      case TERNARY -> List.of(of(opcode, type, width, width, width));
      case SELECT -> List.of(of(opcode, type, 1, width, width));
      case COMPARE ->
          Stream.of(Comparison.values())
              .map(of(opcode, Type.I1, width, width)::withDetail)
              .toList();
      case THREE_WAY -> List.of(of(opcode, new Type.Int(Math.max(2, width)), width, width));
      case WITH_OVERFLOW ->
          List.of(of(opcode, new Type.Struct(List.of(type, Type.I1)), width, width));
      case EXTEND -> narrower.stream().map(from -> of(opcode, type, from)).toList();
      case TRUNCATE -> narrower.stream().map(to -> of(opcode, new Type.Int(to), width)).toList();
      default -> throw new IllegalArgumentException(opcode + " has no transfer function");
    };
  }

  private static Instruction of(Opcode opcode, Type result, int... widths) {
    Operand[] operands = new Operand[widths.length];
    Arrays.setAll(operands, i -> new Register(name(i), new Type.Int(widths[i])));
    return Instruction.of(opcode, "r", result, operands);
  }

  static String name(int operand) {
    return "abc".substring(operand, operand + 1);
  }

  List<Integer> operandWidths() {
    return instruction.operands().stream().map(operand -> operand.type().width()).toList();
  }

  /** Returns the register that a transfer function describes. */
  Register described() {
    return instruction.opcode().shape() == Shape.WITH_OVERFLOW
        ? new Register("overflow", Type.I1)
        : instruction.result();
  }

  /** Returns a function that runs {@code prologue} and the operation, and returns the result. */
  IrFunction function(List<Parameter> parameters, List<Instruction> prologue) {
    return semantics.lower(asWritten(parameters, prologue));
  }

  private IrFunction asWritten(List<Parameter> parameters, List<Instruction> prologue) {
    List<Instruction> body = new ArrayList<>(prologue);
    Register result = described();
    body.add(instruction);
    if (!result.equals(instruction.result())) {
      body.add(
          Instruction.of(Opcode.EXTRACT_VALUE, result.name(), Type.I1, instruction.result())
              .withDetail(new Detail.Indices(List.of(1))));
    }
    body.add(Instruction.of(Opcode.RET, "", Type.VOID, result));
    return new IrFunction(
        Declaration.of("f", result.type(), parameters), List.of(new Block("entry", body)));
  }

  /** Returns what the interpreter makes of operands, unless that is poison, undefined or a trap. */
  Function<List<BigInteger>, Optional<BigInteger>> interpreter() {
    List<Parameter> parameters = parameters();
    IrFunction function = function(parameters, List.of());
    String result = described().name();
    return operands -> {
      List<Constant> arguments = new ArrayList<>();
      for (BigInteger operand : operands) {
        arguments.add(Constant.of(parameters.get(arguments.size()).type(), operand));
      }
      Interpreter interpreter =
          new Interpreter(function, arguments, Inputs.of(arguments).oracle(), Tracer.NONE);
      interpreter.run(Long.MAX_VALUE);
      return interpreter
          .value(result)
          .map(value -> value.lanes().get(0) instanceof Lane.Bits bits ? bits.unsigned() : null);
    };
  }
}
