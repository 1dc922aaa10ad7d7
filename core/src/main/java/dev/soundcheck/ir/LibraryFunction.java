package dev.soundcheck.ir;

import java.util.Optional;

/** A C library function whose meaning LLVM knows, and so folds. */
public enum LibraryFunction {
  /** The absolute value, which is poison for the least value. */
  ABS("abs labs llabs"),
  /** The position of the lowest set bit, from 1, or 0 if there is none. */
  FFS("ffs ffsl ffsll"),
  /** The position of the highest set bit, from 1, or 0 if there is none. */
  FLS("fls flsl flsll"),
  /** 1 for a value from 0 to 127, and otherwise 0. */
  ISASCII("isascii"),
  /** 1 for the code of a decimal digit, and otherwise 0. */
  ISDIGIT("isdigit"),
  /** The lowest seven bits. */
  TOASCII("toascii"),
  /** A function of {@code <math.h>}, in any of its forms. Unlike the others, it may set errno. */
  MATH("");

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
        || instruction.call().callee().variadic()) {
      return Optional.empty();
    }
    if (MathPrototypes.match(instruction)) {
      return Optional.of(MATH);
    }
    if (instruction.operands().size() != 1
        || !(instruction.operand(0).type() instanceof Type.Int argument)
        || !(instruction.type() instanceof Type.Int result)) {
      return Optional.empty();
    }
    String name = instruction.call().callee().name();
    for (LibraryFunction function : values()) {
      if (function != MATH && !name.contains(" ") && function.names.contains(" " + name + " ")) {
        boolean takesLong = name.startsWith("l") || name.endsWith("l");
        boolean typed =
            ((argument.width() == 32 && !name.contains("ll"))
                    || (takesLong && argument.width() == 64))
                && result.width() == (function == ABS ? argument.width() : 32);
        return typed ? Optional.of(function) : Optional.empty();
      }
    }
    return Optional.empty();
  }
}
