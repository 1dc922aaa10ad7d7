package dev.soundcheck.verify.internal.claim.value.statement;

import dev.soundcheck.ir.Comparison;
import java.util.List;

/** A condition under which a {@link Statement.Backedges} is asserted. */
public sealed interface Premise {
  /** Returns the expressions in the condition. */
  List<Expression> expressions();

  /** The recurrence has not wrapped so far. */
  record NoWrap(Expression.Recurrence recurrence, Wrap wrap) implements Premise {
    @Override
    public List<Expression> expressions() {
      return List.of(recurrence);
    }

    @Override
    public String toString() {
      return recurrence.typedText() + " is " + wrap;
    }
  }

  /** The comparison is true. */
  record Compares(Expression left, Comparison comparison, Expression right) implements Premise {
    public Compares {
      if (left.width() != right.width()) {
        throw new IllegalArgumentException(left + " and " + right + " differ in width");
      }
    }

    @Override
    public List<Expression> expressions() {
      return List.of(left, right);
    }

    @Override
    public String toString() {
      return left.typedText() + " " + comparison.keyword() + " " + right;
    }
  }
}
