package dev.soundcheck.verify.internal.engine.eval;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Tries a condition on edge values, on values near its own constants, and on random ones. Small
 * values come first, so that the witness found is easy to read.
 */
public final class Sampler {
  public static final String NAME = "sampling";

  private static final int BATCH = 128;
  private static final int WIDE_BATCH = 24;

  private final List<Term> order;
  private final List<Term> variables = new ArrayList<>();
  private final List<BigInteger> constants = new ArrayList<>();
  private final long[] narrowConstants;
  private final SplittableRandom random;
  private final @Nullable BatchEvaluator columns;
  private int batches;

  public Sampler(Term condition, long seed) {
    order = Dag.postOrder(condition);
    random = new SplittableRandom(seed);
    constants.add(BigInteger.ZERO);
    for (Term term : order) {
      if (term.op() == Op.VARIABLE) {
        variables.add(term);
      } else if (term.isConstant() && term.width() > 1) {
        constants.add(Bits.signed(term.value(), term.width()));
      }
    }
    narrowConstants = new long[constants.size()];
    for (int i = 0; i < narrowConstants.length; i++) {
      narrowConstants[i] = constants.get(i).longValue();
    }
    columns = BatchEvaluator.supports(order) ? new BatchEvaluator(order, BATCH) : null;
  }

  /** Tries {@code count} more batches, and returns a model of the condition if one has any. */
  public @Nullable Model search(int count) {
    for (int i = 0; i < count; i++) {
      Model model = columns != null ? narrowBatch(columns) : wideBatch();
      batches++;
      if (model != null) {
        return model;
      }
    }
    return null;
  }

  private @Nullable Model narrowBatch(BatchEvaluator batch) {
    List<long[]> earlier = new ArrayList<>();
    for (Term variable : variables) {
      long[] column = batch.of(variable);
      int width = variable.width();
      for (int i = 0; i < BATCH; i++) {
        long related = earlier.isEmpty() ? 0 : earlier.get(random.nextInt(earlier.size()))[i];
        column[i] = pick(width, i, related) & (-1L >>> -width);
      }
      if (width > 1) {
        earlier.add(column);
      }
    }
    int hit = batch.firstHit();
    return hit < 0 ? null : batch.model(variables, hit);
  }

  private long pick(int width, int position, long related) {
    long dice = random.nextLong();
    if (width == 1) {
      // Most one-bit variables say that something is poison or fails to return, which ends a test.
      int rarity = position % 4 == 3 ? 1 : position % 4 == 2 ? 3 : 15;
      return (dice & rarity) == 0 ? 1 : 0;
    }
    long near = (dice >>> 8 & 3) == 0 ? -1 : (dice >>> 8 & 3) == 1 ? 1 : 0;
    int below = (int) (dice >>> 40) % width;
    if (batches == 0 && position < BATCH / 8) {
      return (dice >>> 12) % 4 - 1;
    }
    long constant = narrowConstants[(int) (dice >>> 16 & 0xffffff) % narrowConstants.length];
    return switch ((int) dice & 15) {
      case 0, 1 -> near;
      case 2 -> (1L << (width - 1)) + near;
      case 3 -> (1L << below) + near;
      case 4 -> -(1L << below) + near;
      case 5, 6 -> below;
      case 7, 8 -> constant + near;
      case 9 -> -constant + near;
      case 10 -> related + near;
      case 11 -> ~related + near;
      case 12 -> random.nextLong() >> (Long.SIZE - 1 - below);
      case 13 -> random.nextLong() << below;
      default -> random.nextLong();
    };
  }

  private @Nullable Model wideBatch() {
    for (int i = 0; i < WIDE_BATCH; i++) {
      Map<Term, BigInteger> values = new HashMap<>();
      for (Term variable : variables) {
        int width = variable.width();
        values.put(
            variable,
            Bits.wrap(
                width <= Long.SIZE ? BigInteger.valueOf(pick(width, i * 5, 0)) : pickWide(width),
                width));
      }
      Model model = new Model(values);
      if (model.holds(order.get(order.size() - 1))) {
        return model;
      }
    }
    return null;
  }

  private BigInteger pickWide(int width) {
    BigInteger near = BigInteger.valueOf(random.nextInt(-1, 2));
    return switch (random.nextInt(7)) {
      case 0 -> near;
      case 1 -> Bits.signBit(width).add(near);
      case 2 -> BigInteger.ONE.shiftLeft(random.nextInt(width)).add(near);
      case 3 -> BigInteger.valueOf(random.nextInt(width));
      case 4 -> constants.get(random.nextInt(constants.size())).add(near);
      default -> new BigInteger(width, new Random(random.nextLong()));
    };
  }
}
