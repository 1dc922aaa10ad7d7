package dev.soundcheck.generators;

import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;

/** A generator whose arbitrary is made for it, and is not derived from its random choices. */
record Tailored<T>(Generator<T> generator, Supplier<Arbitrary<T>> forJqwik)
    implements Generator<T> {
  @Override
  public T next(Random random) {
    return generator.next(random);
  }

  @Override
  public Arbitrary<T> arbitrary() {
    return forJqwik.get();
  }
}
