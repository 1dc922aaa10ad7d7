package dev.soundcheck.verify.internal.engine.eval;

import dev.soundcheck.verify.internal.term.Bits;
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
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Local search for a term for each of some variables, under which a condition is false on a batch
 * of examples. The result is a guess, for a solver to prove.
 *
 * <p>The examples are mutations of the models that earlier guesses had. Many of their values are
 * zero or unchanged, which hides some wrong picks, so a guess scores better as it nears a right
 * one.
 */
public final class InstanceSearch {
  private static final int EXAMPLES_PER_MODEL = 32;
  private static final int MOST_VARIABLES = 12;
  private static final int MOST_MODELS = 4;
  private static final int BATCH = EXAMPLES_PER_MODEL * MOST_MODELS;

  /** How many operators one search may apply to the batch. */
  private static final int WORK = 200_000;

  private final List<Term> order;
  private final List<Term> variables;
  private final List<List<Term>> options;
  private final SplittableRandom random;
  private final List<Model> examples = new ArrayList<>();
  private final int[] picks;

  /**
   * @param options for each variable, the terms that it may be; the search starts from the first
   */
  public InstanceSearch(Term condition, Map<Term, List<Term>> options, long seed) {
    this.order = Dag.postOrder(condition);
    this.variables = Dag.variables(condition).stream().filter(options::containsKey).toList();
    this.options = variables.stream().map(options::get).toList();
    this.random = new SplittableRandom(seed);
    this.picks = new int[variables.size()];
  }

  /** Returns a guess that this model and all earlier ones do not refute, if one is soon found. */
  public Optional<Map<Term, Term>> without(Model model) {
    if (picks.length == 0
        || picks.length > MOST_VARIABLES
        || examples.size() == BATCH
        || !BatchEvaluator.supports(order)) {
      return Optional.empty();
    }
    addExamples(model);
    BatchEvaluator batch = new BatchEvaluator(order, examples.size());
    Map<Term, long[]> columns = new HashMap<>();
    for (Term term : order) {
      if (term.op() == Op.VARIABLE) {
        System.arraycopy(column(term), 0, batch.of(term), 0, examples.size());
      }
    }
    IntConsumer load =
        i ->
            System.arraycopy(
                columns.computeIfAbsent(options.get(i).get(picks[i]), this::column),
                0,
                batch.of(variables.get(i)),
                0,
                examples.size());
    IntStream.range(0, picks.length).forEach(load);
    if (!descend(batch, load)) {
      return Optional.empty();
    }
    Map<Term, Term> guess = new HashMap<>();
    for (int i = 0; i < picks.length; i++) {
      guess.put(variables.get(i), options.get(i).get(picks[i]));
    }
    return Optional.of(guess);
  }

  /**
   * Changes one pick or two at a time. A change for the worse is undone, except now and then, which
   * leads out of a local minimum.
   */
  private boolean descend(BatchEvaluator batch, IntConsumer load) {
    int hits = batch.countHits();
    long moves = Math.min(WORK / order.size(), 40L * picks.length * picks.length);
    for (int move = 0; move < moves && hits > 0; move++) {
      int one = random.nextInt(picks.length);
      int other = random.nextBoolean() ? one : random.nextInt(picks.length);
      int oldOne = picks[one];
      int oldOther = picks[other];
      picks[one] = random.nextInt(options.get(one).size());
      // The two often belong together, or have each other's terms.
      int same =
          options
              .get(other)
              .indexOf(options.get(one).get(random.nextBoolean() ? picks[one] : oldOne));
      if (other != one) {
        picks[other] = same >= 0 ? same : random.nextInt(options.get(other).size());
      }
      load.accept(one);
      load.accept(other);
      int now = batch.countHits();
      if (now <= hits || (now <= hits + 2 && random.nextInt(16) == 0)) {
        hits = now;
      } else {
        picks[other] = oldOther;
        picks[one] = oldOne;
        load.accept(one);
        load.accept(other);
      }
    }
    return hits == 0;
  }

  /** Flags are kept, since they say which case the model is in. */
  private void addExamples(Model model) {
    List<Term> roots = new ArrayList<>(List.of(order.get(order.size() - 1)));
    options.forEach(roots::addAll);
    List<Term> inputs = Dag.variables(roots);
    for (int i = 0; i < EXAMPLES_PER_MODEL; i++) {
      Map<Term, BigInteger> changes = new HashMap<>();
      for (Term input : inputs) {
        if (input.width() > 1 && random.nextInt(EXAMPLES_PER_MODEL / 2) < i) {
          long value = i % 2 == 0 && random.nextBoolean() ? 0 : random.nextLong();
          changes.put(input, Bits.wrap(BigInteger.valueOf(value), input.width()));
        }
      }
      examples.add(model.with(changes));
    }
  }

  private long[] column(Term term) {
    long[] values = new long[examples.size()];
    Arrays.setAll(values, i -> examples.get(i).value(term).longValue());
    return values;
  }
}
