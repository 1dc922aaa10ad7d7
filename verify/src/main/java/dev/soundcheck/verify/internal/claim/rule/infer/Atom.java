package dev.soundcheck.verify.internal.claim.rule.infer;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Predicate;
import java.util.List;

/** A comparison or a test of quantities, or the negation of a test. */
sealed interface Atom {
  /** Returns about how hard it is to read. */
  int cost();

  Precondition condition();

  boolean holds(Example example);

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
    public boolean holds(Example example) {
      long a = left.aligned(example);
      long b = right.aligned(example);
      int order = comparison.isSigned() ? Long.compare(a, b) : Long.compareUnsigned(a, b);
      return switch (comparison) {
        case EQ -> order == 0;
        case NE -> order != 0;
        case UGT, SGT -> order > 0;
        case UGE, SGE -> order >= 0;
        case ULT, SLT -> order < 0;
        case ULE, SLE -> order <= 0;
      };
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
    public boolean holds(Example example) {
      Quantity first = arguments.get(0);
      Quantity last = arguments.get(arguments.size() - 1);
      // Aligned at the top of a long, a value overflows just when the long does.
      long a = first.aligned(example);
      long b = last.aligned(example);
      long amount = last.unsigned(example);
      boolean shifts = Long.compareUnsigned(amount, first.width(example)) < 0;
      boolean holds =
          switch (predicate) {
            case POWER_OF_2 -> Long.bitCount(a) == 1;
            case POWER_OF_2_OR_ZERO -> Long.bitCount(a) <= 1;
            case SIGN_BIT -> a == Long.MIN_VALUE;
            case SHIFTED_MASK -> a != 0 && ((a + Long.lowestOneBit(a)) & a) == 0;
            case MASKED_ZERO -> (a & b) == 0;
            case NSW_ADD -> ((a ^ (a + b)) & (b ^ (a + b))) >= 0;
            case NUW_ADD -> Long.compareUnsigned(a + b, a) >= 0;
            case NSW_SUB -> ((a ^ b) & (a ^ (a - b))) >= 0;
            case NUW_SUB -> Long.compareUnsigned(a, b) >= 0;
            case NSW_MUL ->
                Math.multiplyHigh(a, last.signed(example)) == (a * last.signed(example)) >> 63;
            case NUW_MUL -> b == 0 || Long.compareUnsigned(a, Long.divideUnsigned(-1, amount)) <= 0;
            case NSW_SHL -> shifts && (a << amount) >> amount == a;
            case NUW_SHL -> shifts && (a << amount) >>> amount == a;
            case ONE_USE, CONSTANT, FREE_TO_INVERT -> true;
          };
      return holds != negated;
    }
  }
}
