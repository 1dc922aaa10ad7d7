package dev.soundcheck.analysis;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import java.math.BigInteger;
import java.util.Locale;

/** A wrapping expression over registers that do not change while a loop runs. */
public sealed interface Invariant {
  /** Returns the number of bits in the value. */
  int width();

  /** A number, which is wrapped to the width and held unsigned. */
  record Literal(int width, BigInteger value) implements Invariant {
    public Literal {
      value = Range.wrap(width, value);
    }

    @Override
    public String toString() {
      return Range.signed(width, value).toString();
    }
  }

  /** What an integer register holds. */
  record Read(Register register) implements Invariant {
    @Override
    public int width() {
      return register.type().width();
    }

    @Override
    public String toString() {
      return register.toString();
    }
  }

  /** A {@code trunc}, {@code zext} or {@code sext}. */
  record Cast(Opcode opcode, Invariant operand, int width) implements Invariant {
    @Override
    public String toString() {
      return "("
          + opcode.mnemonic()
          + " i"
          + operand.width()
          + " "
          + operand
          + " to i"
          + width
          + ")";
    }
  }

  /** An {@code add}, a {@code mul}, or a signed or unsigned minimum or maximum. */
  record Binary(Opcode opcode, Invariant left, Invariant right) implements Invariant {
    @Override
    public int width() {
      return left.width();
    }

    @Override
    public String toString() {
      String symbol =
          switch (opcode) {
            case ADD -> "+";
            case MUL -> "*";
            default -> opcode.name().toLowerCase(Locale.ROOT);
          };
      return "(" + left + " " + symbol + " " + right + ")";
    }
  }
}
