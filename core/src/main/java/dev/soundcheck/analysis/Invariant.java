package dev.soundcheck.analysis;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.Locale;

/** A wrapping expression over registers that do not change while a loop runs. */
public sealed interface Invariant {
  /** Returns the number of bits in the value. */
  int width();

  /** A number, which is wrapped to the width and held unsigned. */
  record Literal(int width, BigInteger value) implements Invariant {
    /**
     * Wraps the value.
     *
     * @throws IllegalArgumentException if the width is not positive
     */
    public Literal {
      value = Range.of(width, value).lower();
    }

    @Override
    public String toString() {
      return Range.signed(width, value).toString();
    }
  }

  /** What an integer register holds. */
  record Read(Register register) implements Invariant {
    /**
     * Checks the register.
     *
     * @throws IllegalArgumentException if it is no integer
     */
    public Read {
      if (!Definitions.isInteger(register)) {
        throw new IllegalArgumentException(
            register + " is " + register.type() + ", not an integer");
      }
    }

    @Override
    public int width() {
      return register.type().width();
    }

    @Override
    public String toString() {
      return register.toString();
    }
  }

  /**
   * The address in a pointer, as {@code ptrtoint} gives it.
   *
   * @param pointer a register, or a global's {@link Operand.Address}
   * @param width the bits of a pointer
   */
  record Address(Operand pointer, int width) implements Invariant {
    /**
     * Checks the parts.
     *
     * @throws IllegalArgumentException for any other operand, or a width that is not positive
     */
    public Address {
      if (width <= 0
          || !pointer.type().equals(Type.POINTER)
          || !(pointer instanceof Register || pointer instanceof Operand.Address)) {
        throw new IllegalArgumentException(pointer + " is no pointer of " + width + " bits");
      }
    }

    @Override
    public String toString() {
      return pointer.toString();
    }
  }

  /** A {@code trunc}, {@code zext} or {@code sext} of the operand to {@code width} bits. */
  record Cast(Opcode opcode, Invariant operand, int width) implements Invariant {
    /**
     * Checks the parts.
     *
     * @throws IllegalArgumentException unless the opcode is a cast that leads to the width
     */
    public Cast {
      boolean fits =
          opcode == Opcode.TRUNC
              ? width > 0 && width < operand.width()
              : opcode.shape() == Shape.EXTEND && width > operand.width();
      if (!fits) {
        throw new IllegalArgumentException(
            opcode + " does not cast i" + operand.width() + " to i" + width);
      }
    }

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

  /** An {@code add}, a {@code mul}, a {@code udiv}, or a signed or unsigned minimum or maximum. */
  record Binary(Opcode opcode, Invariant left, Invariant right) implements Invariant {
    /**
     * Checks the parts.
     *
     * @throws IllegalArgumentException for another opcode, or operands of two widths
     */
    public Binary {
      if (!EnumSet.of(
              Opcode.ADD,
              Opcode.MUL,
              Opcode.UDIV,
              Opcode.SMIN,
              Opcode.SMAX,
              Opcode.UMIN,
              Opcode.UMAX)
          .contains(opcode)) {
        throw new IllegalArgumentException(
            opcode + " is no sum, product, quotient, minimum or maximum");
      }
      if (left.width() != right.width()) {
        throw new IllegalArgumentException(left + " and " + right + " differ in width");
      }
    }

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
            case UDIV -> "/u";
            default -> opcode.name().toLowerCase(Locale.ROOT);
          };
      return "(" + left + " " + symbol + " " + right + ")";
    }
  }
}
