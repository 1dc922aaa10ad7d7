package dev.soundcheck.generators;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.distribution.EnumeratedDistribution;
import org.apache.commons.math3.random.RandomGeneratorFactory;
import org.apache.commons.math3.util.Pair;

/** The kinds of random choice that the generators make. */
record Dice(Random random) {
  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  /** Both bounds are included. */
  int between(int low, int high) {
    return low + random.nextInt(high - low + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <T> T weighted(List<T> choices, ToDoubleFunction<T> weight) {
    List<Pair<T, Double>> weights = new ArrayList<>();
    for (T choice : choices) {
      weights.add(Pair.create(choice, weight.applyAsDouble(choice)));
    }
    return new EnumeratedDistribution<>(
            RandomGeneratorFactory.createRandomGenerator(random), weights)
        .sample();
  }

  <T> List<T> shuffled(List<T> values) {
    List<T> copy = new ArrayList<>(values);
    Collections.shuffle(copy, random);
    return copy;
  }
}
