package dev.soundcheck.llvm;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Folds constant expressions over integers, as LLVM does when it reads them. */
final class ConstantExpressions {
  private static final int DEEPEST = 16;

  private final Lexer lexer;
  private final TypeParser types;
  private final Function<Type, Operand> operand;
  private final boolean bigEndian;
  private int depth;

  ConstantExpressions(
      Lexer lexer, TypeParser types, Function<Type, Operand> operand, boolean bigEndian) {
    this.lexer = lexer;
    this.types = types;
    this.operand = operand;
    this.bigEndian = bigEndian;
  }

  /**
   * Returns the value of the expression that starts here, and stays put. One with a flag, a
   * division, undef or anything that is not modelled has none.
   */
  Optional<Constant> fold(Type type) {
    String word = lexer.word();
    Optional<Opcode> opcode =
        Arrays.stream(Opcode.values())
            .filter(
                o -> o.mnemonic().equals(word) && !o.isDivision() && !o.shape().isFloatingPoint())
            .findFirst();
    if (opcode.isEmpty() || depth == DEEPEST || lexer.peek() != '(') {
      return Optional.empty();
    }
    depth++;
    try {
      return lexer.visit(lexer.end(), () -> operation(opcode.get(), type)).flatMap(this::value);
    } finally {
      depth--;
    }
  }

  private Optional<Instruction> operation(Opcode opcode, Type type) {
    List<Operand> operands = new ArrayList<>();
    lexer.expect('(');
    do {
      if (!types.atType()
          || !(operand.apply(types.value()) instanceof Constant value)
          || value.hasUndef()) {
        return Optional.empty();
      }
      operands.add(value);
    } while (lexer.accept(','));
    if (lexer.accept("to") && !types.value().equals(type)) {
      return Optional.empty();
    }
    return Optional.of(Instruction.of(opcode, "value", type).withOperands(operands));
  }

  private Optional<Constant> value(Instruction operation) {
    Block body =
        new Block(
            "entry",
            List.of(operation, Instruction.of(Opcode.RET, "", Type.VOID, operation.result())));
    IrFunction function =
        new IrFunction(
            Declaration.of("fold", operation.type(), List.of()),
            List.of(body),
            bigEndian,
            List.of(),
            0);
    long bits = operation.type().laneWidths().stream().mapToLong(width -> width).sum();
    return bits <= Limits.WIDTH
            && Validator.isValid(function)
            && Interpreter.run(function, Inputs.of(List.of()), 2).outcome()
                instanceof Outcome.Returned end
        ? Optional.of(end.value().value())
        : Optional.empty();
  }
}
