package dev.soundcheck.suites.internal;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes a failing case small. It must be deterministic. */
@FunctionalInterface
public interface Shrinking<T> {
  /** Returns a case no larger than {@code failing} that {@code fails} too. */
  T shrink(T failing, Predicate<T> fails);

  /**
   * Greedy descent: moves to the first of the {@code smaller} cases that fails, until none does.
   */
  static <T> Shrinking<T> bySteps(Function<T, Stream<T>> smaller) {
    return (failing, fails) -> {
      T best = failing;
      for (int step = 0; step < 1000; step++) {
        Optional<T> next = smaller.apply(best).filter(fails).findFirst();
        if (next.isEmpty()) {
          break;
        }
        best = next.get();
      }
      return best;
    };
  }
}
