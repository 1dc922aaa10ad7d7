package dev.soundcheck.verify.internal.engine.eval;

import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tries a condition on every value of its variables. */
public final class Exhaustive {
  static final String NAME = "exhaustive";

  private static final int BATCH_BITS = 9;

  /** How many terms of at most 64 bits are evaluated in the time of one wider term. */
  private static final int WIDE_COST = 200;

  private final List<Term> order;
  private final List<Term> variables = new ArrayList<>();
  private final long bits;

  /** Prepares to search for values that make {@code condition} true. */
  public Exhaustive(Term condition) {
    order = Dag.postOrder(condition);
    long total = 0;
    for (Term term : order) {
      if (term.op() == Op.VARIABLE) {
        variables.add(term);
        total += term.width();
      }
    }
    bits = total;
  }

  /** Returns about how many operators the whole search applies. */
  public double cost() {
    double perInput = hasUninterpreted() ? Double.POSITIVE_INFINITY : 0;
    for (Term term : order) {
      boolean scalar =
          term.op().isDivision() || (term.op().isShift() && !term.operand(1).isConstant());
      perInput += term.op().isBitVector() ? (scalar ? 10 : 1) : 40;
    }
    return Math.scalb(
        perInput * (BatchEvaluator.supports(order) ? 1 : WIDE_COST), (int) Math.min(bits, 1000));
  }

  private boolean hasUninterpreted() {
    return order.stream().anyMatch(term -> term.op() == Op.UNINTERPRETED);
  }

  /** Searches every input. */
  public Answer search(Deadline deadline) {
    return search(deadline, 0, 1);
  }

  /**
   * Searches one of {@code parts} shares of the inputs, so that threads can divide them. The
   * condition cannot hold only if every share says so.
   */
  public Answer search(Deadline deadline, int part, int parts) {
    if (bits > 48) {
      return new Answer.Unknown(bits + " bits of input are too many to try");
    }
    if (hasUninterpreted()) {
      return new Answer.Unknown("evaluation cannot try every value of a math function");
    }
    boolean narrow = BatchEvaluator.supports(order);
    int batchBits = narrow ? (int) Math.min(bits, BATCH_BITS) : 0;
    BatchEvaluator columns = narrow ? new BatchEvaluator(order, 1 << batchBits) : null;
    for (long batch = part; batch < 1L << (bits - batchBits); batch += parts) {
      if ((batch / parts & 63) == 63 && deadline.hasPassed()) {
        return new Answer.Unknown("time ran out");
      }
      Model model =
          columns != null ? tryBatch(columns, batch << batchBits, batch == part) : tryOne(batch);
      if (model != null) {
        return new Answer.Sat(model, NAME);
      }
    }
    return new Answer.Unsat(NAME);
  }

  /** Input number n gives each variable its own field of n's bits. */
  private @Nullable Model tryBatch(BatchEvaluator columns, long start, boolean first) {
    int offset = 0;
    for (Term variable : variables) {
      long[] column = columns.of(variable);
      long mask = -1L >>> -variable.width();
      if (offset < BATCH_BITS) {
        if (first || offset + variable.width() > BATCH_BITS) {
          count(column, start, offset, mask, first);
        }
      } else if (first || column[0] != (start >>> offset & mask)) {
        Arrays.fill(column, start >>> offset & mask);
      }
      offset += variable.width();
    }
    int hit = columns.firstHit();
    return hit < 0 ? null : columns.model(variables, hit);
  }

  private static void count(long[] column, long start, int offset, long mask, boolean first) {
    if (first) {
      for (int i = 0; i < column.length; i++) {
        column[i] = (start + i) >>> offset & mask;
      }
      return;
    }
    // From batch to batch, only the bits above those that vary within a batch change.
    long change = column[0] ^ (start >>> offset & mask);
    for (int i = 0; i < column.length; i++) {
      column[i] ^= change;
    }
  }

  private @Nullable Model tryOne(long input) {
    Map<Term, BigInteger> values = new HashMap<>();
    int offset = 0;
    for (Term variable : variables) {
      values.put(variable, BigInteger.valueOf(input >>> offset & (-1L >>> -variable.width())));
      offset += variable.width();
    }
    Model model = new Model(values);
    return model.holds(order.get(order.size() - 1)) ? model : null;
  }
}
