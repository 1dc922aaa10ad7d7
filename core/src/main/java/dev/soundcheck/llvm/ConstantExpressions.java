package dev.soundcheck.llvm;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads constant expressions. Those over integers are folded, as LLVM does when it reads them. */
final class ConstantExpressions {
  private static final int DEEPEST = 16;
  private static final Set<Shape> SHAPES =
      EnumSet.of(
          Shape.BINARY,
          Shape.COMPARE,
          Shape.EXTEND,
          Shape.TRUNCATE,
          Shape.BITCAST,
          Shape.SELECT,
          Shape.EXTRACT_ELEMENT,
          Shape.INSERT_ELEMENT,
          Shape.GEP,
          Shape.PTR_TO_INT,
          Shape.INT_TO_PTR);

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
   * Returns the expression that starts here, and stays put. One with a division, undef or anything
   * that is not modelled has no value, nor has one with a flag that LLVM would lose in folding.
   */
  Optional<Operand> read(Type type) {
    String word = lexer.word();
    Optional<Opcode> opcode =
        Arrays.stream(Opcode.values())
            .filter(o -> o.mnemonic().equals(word) && !o.isDivision() && SHAPES.contains(o.shape()))
            .findFirst();
    if (opcode.isEmpty() || depth == DEEPEST) {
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
    Set<Flag> flags = InstructionParser.flags(lexer, opcode);
    Detail detail = opcode == Opcode.ICMP ? InstructionParser.comparison(lexer) : Detail.NONE;
    if (!lexer.accept('(')) {
      return Optional.empty();
    }
    if (opcode == Opcode.GEP) {
      Type indexed = types.value();
      if (!Aggregates.isSized(indexed) || !lexer.accept(',')) {
        return Optional.empty();
      }
      detail = new Detail.Indexed(indexed);
    }
    List<Operand> operands = new ArrayList<>();
    do {
      Operand read = types.atType() ? operand.apply(types.value()) : null;
      if (read == null
          || read instanceof Operand.Opaque
          || (read instanceof Constant value && value.hasUndef())) {
        return Optional.empty();
      }
      operands.add(read);
    } while (lexer.accept(','));
    if (lexer.accept("to") && !types.value().equals(type)) {
      return Optional.empty();
    }
    return Optional.of(
        new Instruction(opcode, "value", type, operands, flags, detail, Metadata.NONE, 0));
  }

  private Optional<Operand> value(Instruction operation) {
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
    if (!Validator.isValid(function)) {
      return Optional.empty();
    }
    if (Pointers.occurIn(function)) {
      // Typed pointers needed a bitcast wherever a global was used as another type.
      boolean identity =
          operation.opcode() == Opcode.BITCAST
              && operation.operand(0).type().equals(operation.type());
      return Optional.of(identity ? operation.operand(0) : new Operand.Expression(operation));
    }
    long bits = operation.type().laneWidths().stream().mapToLong(width -> width).sum();
    return bits <= Limits.WIDTH
            && operation.flags().isEmpty()
            && Interpreter.run(function, Inputs.of(List.of()), 2).outcome()
                instanceof Outcome.Returned end
        ? Optional.of(end.value().value())
        : Optional.empty();
  }
}
