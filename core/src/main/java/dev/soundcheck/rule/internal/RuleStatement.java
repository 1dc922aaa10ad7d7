package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import java.util.List;
import java.util.Set;

/**
 * A line of a rule's source or target. {@code toString} gives the rule language.
 *
 * @param name the register that it defines, without {@code %}, or the empty string for a {@code
 *     store}
 * @param operandTypes for each operand, the type written before it, such as {@code i8} or {@code
 *     Ty}, or the empty string
 * @param resultType the type written after {@code to}, or the empty string
 */
public record RuleStatement(
    String name,
    Operation operation,
    List<Expr> operands,
    List<String> operandTypes,
    String resultType) {
  public RuleStatement {
    operands = List.copyOf(operands);
    operandTypes = List.copyOf(operandTypes);
  }

  /**
   * Returns this statement with other flags.
   *
   * @throws IllegalArgumentException if its operation cannot carry one of them
   */
  public RuleStatement withFlags(Set<Flag> flags) {
    if (!operation.legalFlags().containsAll(flags)) {
      throw new IllegalArgumentException(this + " cannot carry " + flags);
    }
    Operation other = operation;
    if (operation instanceof Operation.Apply apply) {
      other = new Operation.Apply(apply.opcode(), flags);
    } else if (operation instanceof Operation.Compare compare) {
      other = new Operation.Compare(compare.opcode(), compare.predicate(), flags);
    }
    return new RuleStatement(name, other, operands, operandTypes, resultType);
  }

  /** Returns whether it defines a register, as all but a {@code store} do. */
  public boolean hasResult() {
    return !name.isEmpty();
  }

  /** Returns whether it is the instruction on memory that has {@code opcode}. */
  boolean is(Opcode opcode) {
    return operation instanceof Operation.Memory memory && memory.opcode() == opcode;
  }

  /** Returns this statement with as many other operands. */
  public RuleStatement withOperands(List<Expr> others) {
    return new RuleStatement(name, operation, others, operandTypes, resultType);
  }

  /**
   * Returns whether the result is a value together with an overflow bit, or two parts of a float.
   */
  public boolean isPair() {
    return operation instanceof Operation.Apply apply
        && (apply.opcode().shape() == Shape.WITH_OVERFLOW
            || apply.opcode().shape() == Shape.FLOAT_SPLIT);
  }

  @Override
  public String toString() {
    return RulePrinter.print(this);
  }
}
