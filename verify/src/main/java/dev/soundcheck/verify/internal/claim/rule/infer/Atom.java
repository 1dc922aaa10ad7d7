package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.ConstantEvaluator;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;

/** A comparison or a test of quantities, or the negation of a test. */
sealed interface Atom {
  /** Returns the cost, an estimate of how hard the atom is to read. */
  int cost();

  Precondition condition();

  /** Returns whether the atom holds at {@code example}, where quantities have the given values. */
  boolean holds(Example example, Function<Quantity, BigInteger> values);

  /** A comparison. */
  record Compare(Comparison comparison, Quantity left, Quantity right) implements Atom {
    @Override
    public int cost() {
      return left.cost() + right.cost() + 1;
    }

    @Override
    public Precondition condition() {
      return new Precondition.Compare(comparison, left.expr(), right.expr());
    }

    @Override
    public boolean holds(Example example, Function<Quantity, BigInteger> values) {
      return ConstantEvaluator.holds(
          comparison, left.width(example), values.apply(left), values.apply(right));
    }
  }

  /** A named test of one or two quantities. */
  record Test(Predicate predicate, List<Quantity> arguments, boolean negated) implements Atom {
    @Override
    public int cost() {
      return arguments.stream().mapToInt(Quantity::cost).sum()
          + (predicate == Predicate.SIGN_BIT ? 1 : 2);
    }

    @Override
    public Precondition condition() {
      Precondition test =
          new Precondition.Test(predicate, arguments.stream().map(Quantity::expr).toList());
      return negated ? new Precondition.Not(test) : test;
    }

    @Override
    public boolean holds(Example example, Function<Quantity, BigInteger> values) {
      Quantity first = arguments.get(0);
      List<BigInteger> operands =
          List.of(values.apply(first), values.apply(arguments.get(arguments.size() - 1)));
      return ConstantEvaluator.holds(predicate, first.width(example), operands) != negated;
    }
  }
}
