package dev.soundcheck.rule.internal;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/**
 * An operand in a rule: a register, {@code undef}, {@code poison}, {@code null} or a constant
 * expression.
 *
 * <p>Equal expressions may have different types at different places, so a {@link Typing} knows each
 * by its identity. {@code toString} gives the rule language.
 */
public sealed interface Expr {
  /** Returns the expressions directly inside this one. */
  default List<Expr> parts() {
    return List.of();
  }

  /** Returns whether the compiler knows the value when it applies the rule. */
  default boolean isConstant() {
    return !(this instanceof Value
        || this instanceof Null
        || this instanceof Undef
        || this instanceof Poison);
  }

  /** Returns whether this is a number, {@code true} or {@code false}. */
  default boolean isLiteral() {
    return this instanceof Literal || this instanceof FloatLiteral || this instanceof Bool;
  }

  /** Returns this expression and all that are inside it, outermost first. */
  default Stream<Expr> all() {
    return Stream.concat(Stream.of(this), parts().stream().flatMap(Expr::all));
  }

  /**
   * An input of the rule, or the result of one of its statements.
   *
   * @param name without {@code %}
   */
  record Value(String name) implements Expr {
    @Override
    public String toString() {
      return "%" + name;
    }
  }

  /** A symbolic constant, such as {@code C1}. It is never undef or poison. */
  record Symbol(String name) implements Expr {
    @Override
    public String toString() {
      return name;
    }
  }

  /** A whole number. As an integer it must fit its width, signed or unsigned. It may be a float. */
  record Literal(BigInteger value) implements Expr {
    /** Returns the narrowest width that it fits. */
    public int bits() {
      return Math.max(1, value.bitLength() + (value.signum() < 0 ? 1 : 0));
    }

    @Override
    public String toString() {
      return value.toString();
    }
  }

  /**
   * A decimal number, {@code inf} or {@code nan}, with its sign. It stands for the nearest value of
   * its format.
   */
  record FloatLiteral(String text) implements Expr {
    @Override
    public String toString() {
      return text;
    }
  }

  /** {@code true} or {@code false}, an i1. */
  record Bool(boolean value) implements Expr {
    @Override
    public String toString() {
      return String.valueOf(value);
    }
  }

  /** {@code undef}. */
  record Undef() implements Expr {
    @Override
    public String toString() {
      return "undef";
    }
  }

  /** {@code poison}. */
  record Poison() implements Expr {
    @Override
    public String toString() {
      return "poison";
    }
  }

  /** {@code null}. It is no part of any constant expression. */
  record Null() implements Expr {
    @Override
    public String toString() {
      return "null";
    }
  }

  /** An operator or a function, applied to as many arguments as it takes. */
  record Call(Builtin function, List<Expr> arguments) implements Expr {
    public Call {
      arguments = List.copyOf(arguments);
    }

    @Override
    public List<Expr> parts() {
      return arguments;
    }

    /** Returns whether the value is an analysis's answer about a run-time value. */
    public boolean asksAnalysis() {
      return function.isAnalysis() && !arguments.get(0).isConstant();
    }

    @Override
    public String toString() {
      return RulePrinter.print(this);
    }
  }
}
