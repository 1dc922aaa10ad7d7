package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import java.util.LinkedHashMap;
import java.util.Map;

/** How rules spell opcodes: instructions as LLVM does, and intrinsics as Alive2 does. */
final class Mnemonics {
  private static final String UNMODELLED =
      " load store alloca getelementptr inttoptr ptrtoint bitcast call skip br ret phi unreachable"
          + " assume fadd fsub fmul fdiv frem fneg fabs fcmp fpext fptrunc fptosi fptoui sitofp"
          + " uitofp fma fmin fmax extractelement insertelement shufflevector insertvalue ";

  private Mnemonics() {}

  static String of(Opcode opcode) {
    return opcode.mnemonic().replace("llvm.", "").replace(".with", "").replace('.', '_');
  }

  /** Returns the opcodes on integers, by their spelling. */
  static Map<String, Opcode> all() {
    Map<String, Opcode> opcodes = new LinkedHashMap<>();
    for (Opcode opcode : Opcode.values()) {
      if (arity(opcode) > 0 && opcode != Opcode.EXPECT) {
        opcodes.put(of(opcode), opcode);
      }
    }
    return opcodes;
  }

  /** Returns the number of operands, or 0 if rules have no such opcode. */
  static int arity(Opcode opcode) {
    return switch (opcode.shape()) {
      case UNARY, EXTEND, TRUNCATE, FREEZE, EXTRACT_VALUE -> 1;
      case BINARY, COMPARE, THREE_WAY, WITH_OVERFLOW -> 2;
      case TERNARY, SELECT -> 3;
      default -> 0;
    };
  }

  /** Returns whether {@code word} is an instruction on memory, floats, vectors or control. */
  static boolean isUnmodelled(String word) {
    return !word.isEmpty() && UNMODELLED.contains(" " + word + " ");
  }

  /** Returns whether the flag is written as a last operand of {@code true}. */
  static boolean isArgument(Flag flag) {
    return flag == Flag.ZERO_IS_POISON || flag == Flag.MIN_IS_POISON;
  }
}
