package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Builds the straight-line body that stands for one call, with a parameter for each operand. */
final class Replacement {
  private final Instruction call;
  private final CLibrary library;
  private final List<Instruction> instructions = new ArrayList<>();

  Replacement(Instruction call, CLibrary library) {
    this.call = call;
    this.library = library;
  }

  /** Returns the parameters of a body for {@code call}. */
  static List<Parameter> parameters(Instruction call) {
    return IntStream.range(0, call.operands().size())
        .mapToObj(i -> Parameter.of("argument" + i, call.operand(i).type()))
        .toList();
  }

  /** Returns the call's operand at {@code index}, as the body sees it. */
  Operand argument(int index) {
    return parameters(call).get(index).register();
  }

  /** Returns the constant string at an argument, which an attribute may still make poison. */
  Optional<String> string(KnownValues values, int index) {
    Optional<String> known = values.string(call.operand(index));
    known.ifPresent(unused -> requireDefined(index));
    return known;
  }

  void requireDefined(int index) {
    add(Inliner.noundef(argument(index)));
  }

  /** Calls a function of the library. */
  Operand call(String name, Operand... arguments) {
    return call(library.header(name).orElseThrow(), List.of(arguments));
  }

  Operand call(Declaration callee, List<Operand> arguments) {
    return add(
        Instruction.of(Opcode.CALL, "", callee.returnType())
            .withOperands(arguments)
            .withDetail(
                new Detail.Call(
                    callee,
                    ValueAttributes.NONE,
                    Collections.nCopies(arguments.size(), ValueAttributes.NONE),
                    FunctionAttributes.NONE)));
  }

  /** Converts an integer to a character, as {@code %c} and {@code putchar} do. */
  Operand character(Operand integer) {
    int width = integer.type().width();
    return width == Byte.SIZE
        ? integer
        : add(
            Instruction.of(
                width > Byte.SIZE ? Opcode.TRUNC : Opcode.ZEXT, "", CLibrary.CHAR, integer));
  }

  /** Adds an instruction, and names its result if it has one. */
  Operand add(Instruction instruction) {
    boolean isVoid = instruction.type().equals(Type.VOID);
    Instruction named = instruction.withName(isVoid ? "" : "value" + instructions.size());
    instructions.add(named);
    return named.result();
  }

  /** Finishes the body. */
  Optional<IrFunction> returning(Operand result) {
    instructions.add(Instruction.of(Opcode.RET, "", Type.VOID, result));
    return Optional.of(
        new IrFunction(
            Declaration.of(CLibrary.name(call), call.type(), parameters(call)),
            List.of(new Block("entry", instructions))));
  }
}
