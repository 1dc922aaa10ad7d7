package dev.soundcheck.verify.internal.claim.value.statement;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Something said of one value or loop. It holds if it is true throughout every execution that is
 * free of undefined behaviour, and it says nothing of a value that is poison. Its {@code toString}
 * is the text that may follow {@code ; claim:} in a comment.
 */
public sealed interface Statement {
  /** Returns the name, without {@code %}, of the value or of the loop's header. */
  String subject();

  /** Returns the expressions in the statement. */
  default List<Expression> expressions() {
    return List.of();
  }

  /** Each lane of the value lies in the range: {@code %a in [10,21)}. */
  record InRange(String subject, Range range) implements Statement {
    @Override
    public String toString() {
      return Names.local(subject) + " in " + range;
    }
  }

  /** Each lane of the value has these bits, the highest first: {@code %a has bits 0?10}. */
  record HasBits(String subject, KnownBits bits) implements Statement {
    @Override
    public String toString() {
      return Names.local(subject) + " has bits " + bits;
    }
  }

  /**
   * For consecutive values a and b within one entry to the innermost loop, neither of them poison,
   * {@code a + (b - a)} does not overflow: {@code %i is nuw}, {@code %i is nsw}.
   */
  record NoWrap(String subject, boolean signed) implements Statement {
    @Override
    public String toString() {
      return Names.local(subject) + " is " + (signed ? Wrap.NSW : Wrap.NUW);
    }
  }

  /**
   * The value equals the expression: {@code %i == {0,+,1}<%loop>}, {@code %i on exit == 99}.
   *
   * @param onExit only when the value's innermost loop is left from a block that the value
   *     dominates, rather than whenever it is computed
   */
  record Equal(String subject, boolean onExit, Expression expression) implements Statement {
    @Override
    public List<Expression> expressions() {
      return List.of(expression);
    }

    @Override
    public String toString() {
      return Names.local(subject) + (onExit ? " on exit == " : " == ") + expression;
    }
  }

  /**
   * A sum, product or recurrence does not wrap where the value is computed, or where the loop is
   * left: {@code %r: (2 * %x) is nuw}. For a recurrence this covers all its steps so far.
   *
   * @param onExit as for {@link Equal}; false for a loop
   */
  record Flagged(String subject, boolean onExit, Expression expression, Wrap wrap)
      implements Statement {
    @Override
    public List<Expression> expressions() {
      return List.of(expression);
    }

    @Override
    public String toString() {
      return Names.local(subject)
          + (onExit ? " on exit: " : ": ")
          + expression.typedText()
          + " is "
          + wrap;
    }
  }

  /**
   * Each time that the loop is entered, its back edges are taken at most {@code count} times, read
   * as an unsigned number: {@code %loop backedges <= 99}.
   *
   * @param relation what more is said of the number when the loop is left by a branch
   * @param exiting the label of the one block whose exits {@code relation} speaks of, if not all
   * @param premises the statement says nothing while one of these is false
   */
  record Backedges(
      String subject,
      Relation relation,
      Expression count,
      Optional<String> exiting,
      List<Premise> premises)
      implements Statement {
    public Backedges {
      premises = List.copyOf(premises);
      if (count instanceof Expression.Literal literal) {
        count = Expression.Literal.natural(literal.value());
      }
    }

    /** Returns the statement that the loop takes at most {@code count} back edges. */
    public static Backedges atMost(String header, BigInteger count) {
      return new Backedges(
          header, Relation.AT_MOST, Expression.Literal.natural(count), Optional.empty(), List.of());
    }

    @Override
    public List<Expression> expressions() {
      List<Expression> all = new ArrayList<>(List.of(count));
      premises.forEach(premise -> all.addAll(premise.expressions()));
      return all;
    }

    @Override
    public String toString() {
      return Names.local(subject)
          + (relation == Relation.AT_MOST ? " backedges <= " : " backedges == ")
          + (count instanceof Expression.Literal literal ? literal.value() : count.typedText())
          + (relation == Relation.EXACTLY_OR_ZERO ? " or 0" : "")
          + exiting.map(label -> " from " + Names.local(label)).orElse("")
          + (premises.isEmpty() ? "" : " if ")
          + premises.stream().map(Premise::toString).collect(Collectors.joining(" and "));
    }
  }

  /** How the backedge-taken count compares with the stated count when the loop is left. */
  enum Relation {
    AT_MOST,
    EXACTLY,
    EXACTLY_OR_ZERO
  }

  /**
   * When the loop is left by a branch, its header has run a multiple of {@code factor} times:
   * {@code %loop trips multiple of 4}.
   */
  record TripMultiple(String subject, BigInteger factor) implements Statement {
    public TripMultiple {
      if (factor.signum() <= 0) {
        throw new IllegalArgumentException("the factor must be positive, not " + factor);
      }
    }

    @Override
    public String toString() {
      return Names.local(subject) + " trips multiple of " + factor;
    }
  }
}
