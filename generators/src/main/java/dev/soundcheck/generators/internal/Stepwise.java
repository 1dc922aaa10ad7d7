package dev.soundcheck.generators.internal;

import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCases;
import net.jqwik.api.ExhaustiveGenerator;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/**
 * An arbitrary whose values shrink by steps of their own, such as edits of a function, rather than
 * by the way in which they were made.
 *
 * @param smaller the values one step from a value. There must be no endless chain of steps.
 * @param edges the edge cases
 * @param all every value, if they can be listed
 */
public record Stepwise<T>(
    Function<Random, T> draw,
    Function<T, Stream<T>> smaller,
    Supplier<List<T>> edges,
    Optional<ExhaustiveGenerator<T>> all)
    implements Arbitrary<T> {

  /** Returns an arbitrary with no edge case, whose values cannot be listed. */
  public static <T> Stepwise<T> of(Function<Random, T> draw, Function<T, Stream<T>> smaller) {
    return new Stepwise<>(draw, smaller, List::of, Optional.empty());
  }

  /** Returns this arbitrary with other edge cases. */
  public Stepwise<T> withEdges(Supplier<List<T>> values) {
    return new Stepwise<>(draw, smaller, values, all);
  }

  /**
   * Returns this arbitrary with a list of all its {@code count} values, if they are not too many.
   */
  public Stepwise<T> listing(BigInteger count, Supplier<Stream<T>> values) {
    if (count.bitLength() >= Long.SIZE) {
      return this;
    }
    ExhaustiveGenerator<T> listed =
        new ExhaustiveGenerator<>() {
          @Override
          public long maxCount() {
            return count.longValue();
          }

          @Override
          public Iterator<T> iterator() {
            return values.get().iterator();
          }
        };
    return new Stepwise<>(draw, smaller, edges, Optional.of(listed));
  }

  @Override
  public RandomGenerator<T> generator(int genSize) {
    return random -> new Step<>(draw.apply(random), smaller, 0);
  }

  @Override
  public EdgeCases<T> edgeCases(int most) {
    return EdgeCases.fromSuppliers(
        edges.get().stream()
            .distinct()
            .limit(Math.max(0, most))
            .<Supplier<Shrinkable<T>>>map(edge -> () -> new Step<>(edge, smaller, 0))
            .toList());
  }

  @Override
  public Optional<ExhaustiveGenerator<T>> exhaustive(long most) {
    return all.filter(listed -> listed.maxCount() <= most);
  }

  /** A value that is {@code depth} steps from one that was drawn. */
  private record Step<T>(T value, Function<T, Stream<T>> smaller, int depth)
      implements Shrinkable<T> {
    /** More steps than any value takes. */
    private static final int FAR = 1_000_000;

    @Override
    public Stream<Shrinkable<T>> shrink() {
      return smaller.apply(value).map(next -> new Step<>(next, smaller, depth + 1));
    }

    /** jqwik needs no more than that each step lessens the distance. */
    @Override
    public ShrinkingDistance distance() {
      return ShrinkingDistance.of(Math.max(0, FAR - depth));
    }
  }
}
