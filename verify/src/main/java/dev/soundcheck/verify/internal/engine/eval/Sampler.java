package dev.soundcheck.verify.internal.engine.eval;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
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
  private final EdgeValues edges;
  private final SplittableRandom random;
  private final @Nullable BatchEvaluator columns;
  private int batches;

  public Sampler(Term condition, long seed) {
    order = Dag.postOrder(condition);
    random = new SplittableRandom(seed);
    List<BigInteger> constants = new ArrayList<>();
    for (Term term : order) {
      if (term.op() == Op.VARIABLE) {
        variables.add(term);
      } else if (term.isConstant() && term.width() > 1) {
        constants.add(Bits.signed(term.value(), term.width()));
      }
    }
    edges = new EdgeValues(constants);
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
        column[i] =
            isFloat(variable)
                ? pickFloat(variable, List.of(Bits.unsigned(related))).longValue()
                : pick(width, i, related) & (-1L >>> -width);
      }
      if (width > 1) {
        earlier.add(column);
      }
    }
    int hit = batch.firstHit();
    return hit < 0 ? null : batch.model(variables, hit);
  }

  private long pick(int width, int position, long related) {
    if (width == 1) {
      // Most one-bit variables say that something is poison or fails to return, which ends a test.
      int rarity = position % 4 == 3 ? 1 : position % 4 == 2 ? 3 : 15;
      return (random.nextLong() & rarity) == 0 ? 1 : 0;
    }
    return batches == 0 && position < BATCH / 8
        ? (random.nextLong() >>> 12) % 4 - 1
        : edges.nextLong(random, width, related);
  }

  private static boolean isFloat(Term variable) {
    return variable.low() > 0;
  }

  private BigInteger pickFloat(Term variable, List<BigInteger> related) {
    return edges
        .next(random, new Type.Floating(variable.low(), variable.width() - variable.low()), related)
        .unsigned();
  }

  private @Nullable Model wideBatch() {
    for (int i = 0; i < WIDE_BATCH; i++) {
      Map<Term, BigInteger> values = new HashMap<>();
      List<BigInteger> floats = new ArrayList<>();
      for (Term variable : variables) {
        int width = variable.width();
        values.put(
            variable,
            isFloat(variable)
                ? pickFloat(variable, List.copyOf(floats))
                : width <= Long.SIZE
                    ? Bits.wrap(BigInteger.valueOf(pick(width, i * 5, 0)), width)
                    : edges.next(random, new Type.Int(width)).unsigned());
        if (isFloat(variable)) {
          floats.add(values.get(variable));
        }
      }
      Model model = new Model(values);
      if (model.holds(order.get(order.size() - 1))) {
        return model;
      }
    }
    return null;
  }
}
