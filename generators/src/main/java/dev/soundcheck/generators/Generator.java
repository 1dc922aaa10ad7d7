package dev.soundcheck.generators;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/**
 * A source of random values. It keeps no state, so any number of threads may share one. A seed
 * gives the same values on any machine, but may give others in a later release.
 *
 * @param <T> what it makes
 */
@FunctionalInterface
public interface Generator<T> {
  /** Makes a value, which depends on nothing but what {@code random} yields. */
  T next(Random random);

  /** Returns the value at {@code index} in the endless sequence that {@code seed} stands for. */
  default T sample(long seed, long index) {
    // Random's first outputs are alike for nearby seeds, so both numbers are hashed first.
    long mixed = new SplittableRandom(new SplittableRandom(seed).nextLong() + index).nextLong();
    return next(new Random(mixed));
  }

  /**
   * Returns the first {@code count} values of the sequence that {@code seed} stands for.
   *
   * @throws IllegalArgumentException if the count is negative
   */
  default List<T> samples(long seed, int count) {
    if (count < 0) {
      throw new IllegalArgumentException("the count of samples is negative: " + count);
    }
    return IntStream.range(0, count).mapToObj(index -> sample(seed, index)).toList();
  }

  /**
   * Returns this generator for a jqwik {@code @Provide} method. A failing value shrinks within what
   * the generator allows. Functions, constants, inputs and region graphs shrink by the steps of
   * soundcheck's shrinker, which {@code soundcheck-suites} brings. A generator of your own shrinks
   * by being run again on smaller random choices.
   */
  default Arbitrary<T> arbitrary() {
    return ChoiceSequence.arbitrary(this);
  }

  /** Returns a generator that applies {@code function} to each value. */
  default <U> Generator<U> map(Function<? super T, ? extends U> function) {
    return new Tailored<>(random -> function.apply(next(random)), () -> arbitrary().map(function));
  }

  /** Returns a generator that draws a value, and then draws from the generator made from it. */
  default <U> Generator<U> flatMap(Function<? super T, Generator<U>> function) {
    return new Tailored<>(
        random -> function.apply(next(random)).next(random),
        () -> arbitrary().flatMap(value -> function.apply(value).arbitrary()));
  }

  /**
   * Returns a generator that draws from each of {@code choices} equally often.
   *
   * @throws IllegalArgumentException if there are none
   */
  static <T> Generator<T> oneOf(List<Generator<T>> choices) {
    if (choices.isEmpty()) {
      throw new IllegalArgumentException("there is no generator to choose from");
    }
    List<Generator<T>> copy = List.copyOf(choices);
    return new Tailored<>(
        random -> copy.get(random.nextInt(copy.size())).next(random),
        () -> Arbitraries.oneOf(copy.stream().map(Generator::arbitrary).toList()));
  }
}
