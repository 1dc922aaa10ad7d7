package dev.soundcheck.counterexamples.internal.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** One way to make a case smaller. */
@FunctionalInterface
public interface Pass<T> {
  /**
   * Returns the edits to try on {@code current}, the largest reduction first. Each edit is computed
   * lazily, and yields nothing if it does not apply.
   */
  List<Supplier<Optional<T>>> candidates(T current);

  /** Returns a pass whose candidates are cheap enough to make all at once. */
  static <T> Pass<T> of(Function<T, List<T>> smaller) {
    return current -> over(smaller.apply(current), Optional::of);
  }

  /** Returns one candidate for each of {@code places}. */
  static <P, T> List<Supplier<Optional<T>>> over(List<P> places, Function<P, Optional<T>> edit) {
    List<Supplier<Optional<T>>> candidates = new ArrayList<>(places.size());
    places.forEach(place -> candidates.add(() -> edit.apply(place)));
    return candidates;
  }

  /**
   * Lifts this pass to a larger case, of which {@code get} selects a part. {@code put} may reject
   * the edited part.
   */
  default <W> Pass<W> within(Function<W, T> get, BiFunction<W, T, Optional<W>> put) {
    return whole ->
        over(
            candidates(get.apply(whole)),
            candidate -> candidate.get().flatMap(part -> put.apply(whole, part)));
  }
}
