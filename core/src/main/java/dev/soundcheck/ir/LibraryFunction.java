package dev.soundcheck.ir;

import java.util.Optional;

/** A C library function over integers whose meaning LLVM knows, and so folds. */
public enum LibraryFunction {
  ABS("abs labs llabs"),
  FFS("ffs ffsl ffsll"),
  FLS("fls flsl flsll"),
  ISASCII("isascii"),
  ISDIGIT("isdigit"),
  TOASCII("toascii");

  private final String names;

  LibraryFunction(String names) {
    this.names = " " + names + " ";
  }

  /**
   * Returns the function that {@code instruction} calls, if it has that function's name and type.
   * An {@code int} is taken to have 32 bits.
   */
  public static Optional<LibraryFunction> calledBy(Instruction instruction) {
    if (instruction.opcode() != Opcode.CALL
        || instruction.call().has(FunctionAttribute.NOBUILTIN)
        || instruction.operands().size() != 1
        || !(instruction.operand(0).type() instanceof Type.Int argument)
        || !(instruction.type() instanceof Type.Int result)) {
      return Optional.empty();
    }
    String name = instruction.call().callee().name();
    for (LibraryFunction function : values()) {
      if (!name.contains(" ") && function.names.contains(" " + name + " ")) {
        boolean takesLong = name.startsWith("l") || name.endsWith("l");
        boolean typed =
            (argument.width() == 32 || (takesLong && argument.width() == 64))
                && result.width() == (function == ABS ? argument.width() : 32);
        return typed ? Optional.of(function) : Optional.empty();
      }
    }
    return Optional.empty();
  }
}
