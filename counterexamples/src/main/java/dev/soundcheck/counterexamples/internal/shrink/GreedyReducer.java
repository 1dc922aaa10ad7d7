package dev.soundcheck.counterexamples.internal.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * A greedy test-case reducer, as in C-Reduce. It tries each pass's candidates in order, moves to a
 * candidate that is strictly smaller and still fails, and stops at a fixed point, at its step
 * limit, or when its thread is interrupted. It is deterministic if the passes and the test are.
 */
public final class GreedyReducer<T> {
  private record Accepted<T>(int index, T value) {}

  private final List<Pass<T>> passes;
  private final Function<T, Size> size;
  private final int steps;

  /** Makes a reducer that tries at most {@code steps} candidates. */
  public GreedyReducer(List<Pass<T>> passes, Function<T, Size> size, int steps) {
    this.passes = List.copyOf(passes);
    this.size = size;
    this.steps = steps;
  }

  /** Returns a case, no larger than {@code start}, that {@code fails} too. */
  public T run(T start, Predicate<T> fails) {
    return adapting(start, candidate -> Optional.of(candidate).filter(fails));
  }

  /**
   * As {@link #run}, for a test that may reject a candidate or update it, say with a new witness.
   * The updated case is accepted only if it is smaller too.
   */
  public T adapting(T start, Function<T, Optional<T>> test) {
    return reduce(start, 1, batch -> test.apply(batch.get(0)).map(t -> new Accepted<>(0, t)));
  }

  /**
   * As {@link #run}, for a test that is cheaper on up to {@code batch} cases at once. The test
   * returns the position of the first failing case, or -1.
   */
  public T inBatches(T start, int batch, ToIntFunction<List<T>> firstFailing) {
    return reduce(
        start,
        batch,
        cases -> {
          int index = firstFailing.applyAsInt(cases);
          return index < 0
              ? Optional.empty()
              : Optional.of(new Accepted<>(index, cases.get(index)));
        });
  }

  private T reduce(T start, int batch, Function<List<T>, Optional<Accepted<T>>> test) {
    T best = start;
    Size bound = size.apply(best);
    int left = steps;
    for (int round = 0, idle = 0; idle < passes.size() && mayGoOn(left); round++) {
      Pass<T> pass = passes.get(round % passes.size());
      List<Supplier<Optional<T>>> candidates = pass.candidates(best);
      idle++;
      int next = 0;
      while (next < candidates.size() && mayGoOn(left)) {
        List<T> cases = new ArrayList<>();
        List<Integer> positions = new ArrayList<>();
        for (; cases.size() < batch && next < candidates.size() && mayGoOn(left); next++) {
          Optional<T> candidate = candidates.get(next).get();
          left -= candidate.isPresent() ? 1 : 0;
          if (candidate.isPresent() && size.apply(candidate.get()).compareTo(bound) < 0) {
            cases.add(candidate.get());
            positions.add(next);
          }
        }
        Optional<Accepted<T>> accepted = cases.isEmpty() ? Optional.empty() : test.apply(cases);
        Size reached = accepted.map(found -> size.apply(found.value())).orElse(bound);
        if (accepted.isPresent() && reached.compareTo(bound) < 0) {
          best = accepted.get().value();
          bound = reached;
          idle = 0;
          // Resume at the same position: rejected candidates would likely be rejected again.
          candidates = pass.candidates(best);
          next = positions.get(accepted.get().index());
        }
      }
    }
    return best;
  }

  private static boolean mayGoOn(int stepsLeft) {
    return stepsLeft > 0 && !Thread.currentThread().isInterrupted();
  }
}
