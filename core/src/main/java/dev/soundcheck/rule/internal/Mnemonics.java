package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How rules spell opcodes: instructions as LLVM does, and intrinsics as Alive2 does. */
final class Mnemonics {
  /** The word for all fast-math flags together. */
  static final String FAST = "fast";

  private static final String UNMODELLED =
      " call br ret phi unreachable atomicrmw cmpxchg fence addrspacecast"
          + " assume extractelement insertelement shufflevector insertvalue ";

  private Mnemonics() {}

  /** Returns the opcode of the {@link Operation.Memory} that {@code word} names, if any. */
  static Optional<Opcode> onMemory(String word) {
    return Stream.of(
            Opcode.ALLOCA, Opcode.LOAD, Opcode.STORE, Opcode.GEP, Opcode.PTRTOINT, Opcode.INTTOPTR)
        .filter(opcode -> opcode.mnemonic().equals(word))
        .findAny();
  }

  static String of(Opcode opcode) {
    // Without its prefix, llvm.trunc would be the integer cast.
    return opcode == Opcode.FTRUNC
        ? "ftrunc"
        : opcode.mnemonic().replace("llvm.", "").replace(".with", "").replace('.', '_');
  }

  /** Returns the opcodes on scalars, by their spelling. */
  static Map<String, Opcode> all() {
    Map<String, Opcode> opcodes = new LinkedHashMap<>();
    for (Opcode opcode : Opcode.values()) {
      if (arity(opcode) > 0 && opcode != Opcode.EXPECT) {
        opcodes.put(of(opcode), opcode);
      }
    }
    opcodes.put("fmin", Opcode.MINNUM);
    opcodes.put("fmax", Opcode.MAXNUM);
    return opcodes;
  }

  /** Returns the number of operands, or 0 if rules have no such opcode. */
  static int arity(Opcode opcode) {
    return switch (opcode.shape()) {
      case UNARY, EXTEND, TRUNCATE, FREEZE, EXTRACT_VALUE -> 1;
      case BINARY, COMPARE, THREE_WAY, WITH_OVERFLOW -> 2;
      case TERNARY, SELECT, FLOAT_TERNARY -> 3;
      case BITCAST, FLOAT_UNARY, FLOAT_CAST, FLOAT_TO_INT, INT_TO_FLOAT, FLOAT_SPLIT -> 1;
      case FLOAT_BINARY, FLOAT_COMPARE, FLOAT_CLASS, FLOAT_SCALE -> 2;
      default -> 0;
    };
  }

  /** Returns whether {@code word} is an instruction on vectors, threads or control. */
  static boolean isUnmodelled(String word) {
    return !word.isEmpty() && UNMODELLED.contains(" " + word + " ");
  }

  /** Returns the width of the second part of an opcode's pair, or 0 if that is a float too. */
  static int secondWidth(Opcode opcode) {
    return opcode.shape() == Shape.WITH_OVERFLOW ? 1 : opcode == Opcode.FREXP ? Integer.SIZE : 0;
  }

  /** Returns the format that {@code word} names, if any. */
  static Optional<Type.Floating> format(String word) {
    return Type.Floating.ALL.stream().filter(format -> format.toString().equals(word)).findAny();
  }

  /** Returns the flags that a statement may carry. Fast-math flags make a select one of floats. */
  static List<Flag> legalFlags(Opcode opcode) {
    boolean fastMath =
        switch (opcode.shape()) {
          case INT_TO_FLOAT, FLOAT_TO_INT, FLOAT_CLASS -> false;
          case FLOAT_SPLIT -> opcode != Opcode.FREXP;
          default -> opcode == Opcode.SELECT || opcode.shape().isFloatingPoint();
        };
    return fastMath
        ? Arrays.stream(Flag.values()).filter(Flag::isFastMath).toList()
        : opcode.legalFlags();
  }

  /** Returns whether the flag is written as a last operand of {@code true}. */
  static boolean isArgument(Flag flag) {
    return flag == Flag.ZERO_IS_POISON || flag == Flag.MIN_IS_POISON;
  }
}
