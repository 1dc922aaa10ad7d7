package dev.soundcheck.counterexamples.internal.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * Makes a failing case small: it tries each pass's candidates in order, moves to one that is
 * strictly smaller and still fails, and stops when no pass helps or its steps are spent. It is
 * deterministic if the passes and the judge are.
 */
public final class GreedyReducer<T> {
  private record Accepted<T>(int index, T value) {}

  private final List<Pass<T>> passes;
  private final Function<T, Size> size;
  private final int steps;

  /** Makes a descent that makes at most {@code steps} candidates. */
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
   * As {@link #run}, for a judge that completes a candidate, say with a new witness, or refuses it.
   * The completed case counts only if it is smaller too.
   */
  public T adapting(T start, Function<T, Optional<T>> judge) {
    return descend(start, 1, batch -> judge.apply(batch.get(0)).map(t -> new Accepted<>(0, t)));
  }

  /**
   * As {@link #run}, for a judge that is cheaper on up to {@code batch} cases at once. It returns
   * the position of the first that fails, or -1.
   */
  public T inBatches(T start, int batch, ToIntFunction<List<T>> firstFailing) {
    return descend(
        start,
        batch,
        cases -> {
          int index = firstFailing.applyAsInt(cases);
          return index < 0
              ? Optional.empty()
              : Optional.of(new Accepted<>(index, cases.get(index)));
        });
  }

  private T descend(T start, int batch, Function<List<T>, Optional<Accepted<T>>> judge) {
    T best = start;
    Size bound = size.apply(best);
    int left = steps;
    for (int turn = 0, idle = 0; idle < passes.size() && left > 0; turn++) {
      Pass<T> pass = passes.get(turn % passes.size());
      List<Supplier<Optional<T>>> candidates = pass.candidates(best);
      idle++;
      int next = 0;
      while (next < candidates.size() && left > 0) {
        List<T> cases = new ArrayList<>();
        List<Integer> positions = new ArrayList<>();
        for (; cases.size() < batch && next < candidates.size() && left > 0; next++) {
          Optional<T> candidate = candidates.get(next).get();
          left -= candidate.isPresent() ? 1 : 0;
          if (candidate.isPresent() && size.apply(candidate.get()).compareTo(bound) < 0) {
            cases.add(candidate.get());
            positions.add(next);
          }
        }
        Optional<Accepted<T>> accepted = cases.isEmpty() ? Optional.empty() : judge.apply(cases);
        Size reached = accepted.map(found -> size.apply(found.value())).orElse(bound);
        if (accepted.isPresent() && reached.compareTo(bound) < 0) {
          best = accepted.get().value();
          bound = reached;
          idle = 0;
          // What was refused before is likely to be refused again, so it waits for the next turn.
          candidates = pass.candidates(best);
          next = positions.get(accepted.get().index());
        }
      }
    }
    return best;
  }
}
