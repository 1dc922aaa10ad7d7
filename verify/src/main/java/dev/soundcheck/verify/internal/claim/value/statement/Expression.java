package dev.soundcheck.verify.internal.claim.value.statement;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An integer expression over a function's registers, written as LLVM's ScalarEvolution writes it.
 *
 * <p>Arithmetic wraps. An expression has no value where an operand is poison or a divisor is zero,
 * and a statement holds vacuously where one of its expressions has no value. {@code
 * analysis.Invariant} is the loop-invariant subset that the supported API offers.
 */
public sealed interface Expression {
  /** Returns the number of bits in the value. */
  int width();

  /** Returns the expressions directly inside this one. */
  default List<Expression> operands() {
    return List.of();
  }

  /** Returns this expression and all inside it, once each, operands before their users. */
  default Set<Expression> parts() {
    Set<Expression> parts = new LinkedHashSet<>();
    for (Expression operand : operands()) {
      parts.addAll(operand.parts());
    }
    parts.add(this);
    return parts;
  }

  /** Returns the register that this expression stands for, if it is nothing more. */
  default Optional<Register> asRegister() {
    if (this instanceof Read read) {
      return Optional.of(read.register());
    }
    return this instanceof Address address && address.pointer() instanceof Register register
        ? Optional.of(register)
        : Optional.empty();
  }

  /** Returns whether the text shows the width, as that of bare numbers does not. */
  default boolean showsWidth() {
    return operands().stream().anyMatch(Expression::showsWidth);
  }

  /** Returns the text, with the type in front if the text does not show it. */
  default String typedText() {
    return showsWidth() ? toString() : "i" + width() + " " + this;
  }

  /** A number. The value is wrapped to the width, and held as an unsigned number. */
  record Literal(int width, BigInteger value) implements Expression {
    public Literal {
      value = Lane.of(width, value).unsigned();
    }

    /** Returns a number that is not negative, in as few bits as hold it. */
    public static Literal natural(BigInteger value) {
      return new Literal(Math.max(1, value.bitLength()), value);
    }

    @Override
    public String toString() {
      return new Lane.Bits(value).text(width);
    }
  }

  /** What a register of an integer type holds. */
  record Read(Register register) implements Expression {
    @Override
    public int width() {
      return register.type().width();
    }

    @Override
    public boolean showsWidth() {
      return true;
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
   */
  record Address(Operand pointer, int width) implements Expression {
    @Override
    public boolean showsWidth() {
      return true;
    }

    @Override
    public String toString() {
      return pointer.toString();
    }
  }

  /** A {@code trunc}, {@code zext} or {@code sext}. */
  record Cast(Opcode opcode, Expression operand, int width) implements Expression {
    public Cast {
      boolean widens = opcode == Opcode.ZEXT || opcode == Opcode.SEXT;
      if (widens ? width <= operand.width() : opcode != Opcode.TRUNC || width >= operand.width()) {
        throw new IllegalArgumentException(
            opcode.mnemonic() + " does not lead from i" + operand.width() + " to i" + width);
      }
    }

    @Override
    public List<Expression> operands() {
      return List.of(operand);
    }

    @Override
    public boolean showsWidth() {
      return true;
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

  /** An operator applied, from the left, to two or more operands of one width. */
  record Operation(Operator operator, List<Expression> operands) implements Expression {
    public Operation {
      operands = ofOneWidth(operands);
    }

    @Override
    public int width() {
      return operands.get(0).width();
    }

    @Override
    public String toString() {
      return operands.stream()
          .map(Expression::toString)
          .collect(Collectors.joining(" " + operator + " ", "(", ")"));
    }
  }

  /**
   * The chain of recurrences {@code {start,+,step,+,...}}: at each back edge of the loop, each
   * operand has the next added to it. After the loop it keeps the value of the last iteration.
   *
   * @param operands two or more of one width, none of which changes in the loop
   * @param loop the label of the loop's header
   */
  record Recurrence(List<Expression> operands, String loop) implements Expression {
    public Recurrence {
      operands = ofOneWidth(operands);
    }

    /** Returns whether the step is the same in every iteration. */
    public boolean isAffine() {
      return operands.size() == 2;
    }

    /** Returns the value in the first iteration. */
    public Expression start() {
      return operands.get(0);
    }

    /** Returns what the next back edge adds. */
    public Expression step() {
      return isAffine()
          ? operands.get(1)
          : new Recurrence(operands.subList(1, operands.size()), loop);
    }

    @Override
    public int width() {
      return start().width();
    }

    @Override
    public String toString() {
      return operands.stream()
          .map(Expression::toString)
          .collect(Collectors.joining(",+,", "{", "}<" + Names.local(loop) + ">"));
    }
  }

  /** The operator of an {@link Operation}. */
  enum Operator {
    ADD("+"),
    MUL("*"),
    UDIV("/u"),
    UMAX("umax"),
    SMAX("smax"),
    UMIN("umin"),
    SMIN("smin"),
    /** Like {@code umin}, but zero as soon as an operand is, even if a later one has no value. */
    UMIN_SEQ("umin_seq");

    private final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    /** Returns the operator as it is written. */
    @Override
    public String toString() {
      return symbol;
    }
  }

  private static List<Expression> ofOneWidth(List<Expression> operands) {
    if (operands.size() < 2
        || operands.stream().mapToInt(Expression::width).distinct().count() > 1) {
      throw new IllegalArgumentException("expected two or more operands of one width: " + operands);
    }
    return List.copyOf(operands);
  }
}
