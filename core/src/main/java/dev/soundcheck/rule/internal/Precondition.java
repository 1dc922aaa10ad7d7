package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Comparison;
import java.util.List;
import java.util.stream.Stream;

/** A precondition, or a part of one. {@code toString} gives the rule language. */
public sealed interface Precondition {
  /** Returns the precondition of a rule that states none. */
  static Precondition always() {
    return new Fixed(true);
  }

  /** Returns the conditions that {@code &&} joins here, in order; none for {@code true}. */
  default List<Precondition> clauses() {
    if (this instanceof And and) {
      return Stream.concat(and.left().clauses().stream(), and.right().clauses().stream()).toList();
    }
    return equals(always()) ? List.of() : List.of(this);
  }

  /** Returns the comparisons and tests inside this condition, in order. */
  default Stream<Precondition> atoms() {
    if (this instanceof And and) {
      return Stream.concat(and.left().atoms(), and.right().atoms());
    }
    if (this instanceof Or or) {
      return Stream.concat(or.left().atoms(), or.right().atoms());
    }
    return this instanceof Not not ? not.operand().atoms() : Stream.of(this);
  }

  /** Returns the operands of a comparison or a test, and otherwise none. */
  default List<Expr> arguments() {
    return List.of();
  }

  /** Returns the condition that all of {@code clauses} hold. */
  static Precondition all(List<Precondition> clauses) {
    return clauses.stream().flatMap(c -> c.clauses().stream()).reduce(And::new).orElse(always());
  }

  /** {@code true} or {@code false}. */
  record Fixed(boolean value) implements Precondition {
    @Override
    public String toString() {
      return String.valueOf(value);
    }
  }

  /** {@code !}. */
  record Not(Precondition operand) implements Precondition {
    @Override
    public String toString() {
      return RulePrinter.print(this);
    }
  }

  /** {@code &&}, which evaluates its right side only if its left holds. */
  record And(Precondition left, Precondition right) implements Precondition {
    @Override
    public String toString() {
      return RulePrinter.print(this);
    }
  }

  /** {@code ||}, which evaluates its right side only if its left does not hold. */
  record Or(Precondition left, Precondition right) implements Precondition {
    @Override
    public String toString() {
      return RulePrinter.print(this);
    }
  }

  /**
   * A comparison of two constant expressions. Of floats it is C's: only {@code !=} holds of NaN.
   */
  record Compare(Comparison comparison, Expr left, Expr right) implements Precondition {
    @Override
    public List<Expr> arguments() {
      return List.of(left, right);
    }

    @Override
    public String toString() {
      return RulePrinter.print(this);
    }
  }

  /** A named test of constants or of the source's values. */
  record Test(Predicate predicate, List<Expr> arguments) implements Precondition {
    public Test {
      arguments = List.copyOf(arguments);
    }

    /** Returns whether only an analysis of the program can answer, and may fail to say yes. */
    public boolean asksAnalysis() {
      return predicate == Predicate.ONE_USE
          || (predicate.flag().isEmpty() && !arguments.stream().allMatch(Expr::isConstant));
    }

    @Override
    public String toString() {
      return RulePrinter.print(this);
    }
  }
}
