package dev.soundcheck.verify.internal.claim.value.syntax;

import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A parsed expression before type inference. Literals are written without a type, so their width
 * comes later, from sibling operands or from the context.
 *
 * @param width 0 if the text does not show it
 * @param offset where it starts in its line
 */
public record UntypedExpression(
    int width,
    List<UntypedExpression> operands,
    UntypedExpression.Builder builder,
    List<Wrap> flags,
    int offset) {
  /** Makes the expression, given its width and its operands. */
  interface Builder {
    Expression build(int width, List<Expression> operands);
  }

  /** Returns the expression, at {@code wanted} bits, without its flags. */
  public Expression at(int wanted) {
    return at(wanted, (expression, wrap) -> {});
  }

  /**
   * Returns the expression at {@code wanted} bits, and passes each flag to {@code flagged}, the
   * innermost first.
   */
  public Expression at(int wanted, BiConsumer<Expression, Wrap> flagged) {
    if (wanted == 0) {
      throw new SyntaxError(offset, 1, "the width of this expression is not shown");
    }
    if (width != 0 && width != wanted) {
      throw new SyntaxError(offset, 1, "this is i" + width + ", but i" + wanted + " is needed");
    }
    List<Expression> parts = new ArrayList<>();
    for (UntypedExpression operand : operands) {
      // Only a cast has one operand, and it gives that operand's type.
      parts.add(operand.at(operands.size() == 1 ? operand.width : wanted, flagged));
    }
    Expression expression;
    try {
      expression = builder.build(wanted, parts);
    } catch (IllegalArgumentException e) {
      throw new SyntaxError(offset, 1, String.valueOf(e.getMessage()));
    }
    flags.forEach(wrap -> flagged.accept(expression, wrap));
    return expression;
  }

  /** Returns this expression with its width fixed. */
  UntypedExpression ofWidth(int known) {
    if (width != 0 && width != known) {
      throw new SyntaxError(offset, 1, "this is i" + width + ", not i" + known);
    }
    return new UntypedExpression(known, operands, builder, flags, offset);
  }
}
