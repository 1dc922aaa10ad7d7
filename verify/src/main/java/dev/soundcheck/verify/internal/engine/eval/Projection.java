package dev.soundcheck.verify.internal.engine.eval;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Term;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds all values of some variables at which a condition can hold, by trying every input. */
public final class Projection {
  private static final int BATCH_BITS = 9;

  private final List<Term> order;
  private final List<Term> variables;
  private final int keptBits;
  private final long bits;

  /** Prepares to project {@code condition} onto the {@code kept} variables. */
  public Projection(Term condition, List<Term> kept) {
    order = Dag.postOrder(condition);
    Set<Term> all = new LinkedHashSet<>(kept);
    all.addAll(Dag.variables(condition));
    variables = List.copyOf(all);
    keptBits = kept.stream().mapToInt(Term::width).sum();
    bits = variables.stream().mapToLong(Term::width).sum();
  }

  /** Returns whether there are at most {@code most} bits of input, and no term is too wide. */
  public boolean fits(int most) {
    return bits <= most && BatchEvaluator.supports(order);
  }

  /** Returns the number of inputs. */
  public long size() {
    return 1L << bits;
  }

  /**
   * Returns the numbers at which the condition can hold, where the first kept variable is a
   * number's lowest bits, the second the next, and so on. The projection must {@link #fits} 30
   * bits.
   */
  public BitSet run() {
    int batch = 1 << (int) Math.min(bits, BATCH_BITS);
    BatchEvaluator columns = new BatchEvaluator(order, batch);
    long[] result = columns.of(order.get(order.size() - 1));
    Set<Term> used = new HashSet<>(order);
    BitSet hits = new BitSet();
    int keptMask = (1 << keptBits) - 1;
    for (int start = 0; start < size() && hits.nextClearBit(0) <= keptMask; start += batch) {
      int offset = 0;
      for (Term variable : variables) {
        if (used.contains(variable)) {
          long[] column = columns.of(variable);
          for (int i = 0; i < batch; i++) {
            column[i] = (((long) start + i) >>> offset) & ((1L << variable.width()) - 1);
          }
        }
        offset += variable.width();
      }
      for (int i = columns.firstHit(); i >= 0 && i < batch; i++) {
        if (result[i] != 0) {
          hits.set((start + i) & keptMask);
        }
      }
    }
    return hits;
  }
}
