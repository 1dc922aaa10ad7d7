package dev.soundcheck.suites.internal;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Something that should hold of every case. This one definition serves the {@code suite} command
 * and the tests. Cases are made on one thread and checked on many, so a check must keep no state.
 *
 * @param <T> a case: the input of the subject, which the check asks anew each time
 */
public final class Property<T> {
  private final Builder<T> data;
  private final int batchSize;
  private final BiConsumer<List<T>, Trial> check;

  private Property(Builder<T> data, int batchSize, BiConsumer<List<T>, Trial> check) {
    this.data = data;
    this.batchSize = batchSize;
    this.check = check;
  }

  /** Starts a property of random cases. */
  public static <T> Builder<T> sampled(String name, Generator<T> generator) {
    return new Builder<>(
        name,
        Optional.of(generator),
        seed -> LongStream.iterate(0, i -> i + 1).mapToObj(i -> generator.sample(seed, i)));
  }

  /** Starts a property of all of {@code cases}, which should come smallest first. */
  public static <T> Builder<T> exhaustive(String name, Supplier<Stream<T>> cases) {
    return new Builder<T>(name, Optional.empty(), seed -> cases.get())
        .cases(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /**
   * Starts a property of random functions. It counts their {@link Feature}s, and knows how to print
   * and shrink one, and how to find one in a stored pair or claim.
   */
  public static Builder<IrFunction> overFunctions(String name, Generator<IrFunction> generator) {
    return FunctionCases.equip(sampled(name, generator));
  }

  /** Returns the name, which is unique within its suite. */
  public String name() {
    return data.name;
  }

  /** Returns the source of random cases, unless the property is exhaustive. */
  public Optional<Generator<T>> generator() {
    return data.generator;
  }

  /** Returns why {@code value} fails, if it does. */
  public Optional<String> failureOn(T value, Verifier verifier) {
    return attempt(List.of(value), verifier).failure().map(Trial.Failure::reason);
  }

  /** Returns a case as text. */
  public String print(T value) {
    return data.printer.apply(value);
  }

  Trial attempt(List<T> batch, Verifier verifier) {
    return attempt(batch, new Trial(verifier, Trial.Purpose.NEW_CASE));
  }

  Trial shrinkingAttempt(T candidate, Verifier verifier) {
    return attempt(List.of(candidate), new Trial(verifier, Trial.Purpose.SHRINKING));
  }

  Trial recheck(T stored, Verifier verifier) {
    return attempt(List.of(stored), new Trial(verifier, Trial.Purpose.RECHECK));
  }

  private Trial attempt(List<T> batch, Trial trial) {
    batch.forEach(value -> data.shapes.apply(value).forEach(shape -> trial.saw(shape.toString())));
    check.accept(batch, trial);
    return trial;
  }

  Stream<T> cases(long seed) {
    return data.cases.apply(seed);
  }

  int batchSize() {
    return batchSize;
  }

  long usualCases() {
    return data.usualCases;
  }

  long quickCases() {
    return data.quickCases;
  }

  List<String> expectedShapes() {
    return data.expected;
  }

  Optional<String> judgedShape() {
    return data.judged;
  }

  Shrinking<T> shrinking() {
    return data.shrinking;
  }

  Optional<T> recall(Refutation stored) {
    return data.recall.apply(stored);
  }

  boolean keepsCases() {
    return data.keepsCases;
  }

  Optional<T> read(String text) {
    return data.reader.apply(text);
  }

  /** Builds a property. {@link #check} ends it. */
  public static final class Builder<T> {
    private final String name;
    private final Optional<Generator<T>> generator;
    private final Function<Long, Stream<T>> cases;
    private boolean keepsCases;
    private long usualCases = 300;
    private long quickCases = 40;
    private List<String> expected = List.of();
    private Optional<String> judged = Optional.empty();
    private Function<T, List<?>> shapes = value -> List.of();
    private Function<T, String> printer = String::valueOf;
    private Shrinking<T> shrinking = (failing, fails) -> failing;
    private Function<Refutation, Optional<T>> recall = stored -> Optional.empty();

    private Function<String, Optional<T>> reader = text -> Optional.empty();

    private Builder(
        String name, Optional<Generator<T>> generator, Function<Long, Stream<T>> cases) {
      this.name = name;
      this.generator = generator;
      this.cases = cases;
    }

    /**
     * Sets how many cases {@code suite} runs when it is given no budget, and how many the tests
     * run: 300 and 40 unless set. Of an exhaustive property {@code suite} runs all, and the tests
     * the first {@code quick}.
     */
    public Builder<T> cases(long usual, long quick) {
      usualCases = usual;
      quickCases = quick;
      return this;
    }

    /** Names shapes that must occur. Each should be too common for any seed to miss. */
    public Builder<T> expecting(String... shapeNames) {
      expected = List.of(shapeNames);
      return this;
    }

    /** Says that only cases of one shape need a verdict, so that most of those must get one. */
    public Builder<T> judgedOn(String shapeName) {
      judged = Optional.of(shapeName);
      return this;
    }

    /** Sets the shapes that a case has in itself. A check adds others by {@link Trial#saw}. */
    public Builder<T> shapes(Function<T, List<?>> value) {
      shapes = value;
      return this;
    }

    /** Sets how a case is shown when it fails without a witness. */
    public Builder<T> printing(Function<T, String> value) {
      printer = value;
      return this;
    }

    /**
     * Sets how to read a printed case, so that a failure without a witness is checked again too.
     */
    public Builder<T> reading(Function<String, T> value) {
      reader = value.andThen(Optional::of);
      return this;
    }

    /** Sets how a failing case is made small. The check is run again on each candidate. */
    public Builder<T> shrinking(Shrinking<T> value) {
      shrinking = value;
      return this;
    }

    /** Sets how to find the case in a stored refutation, so that it can be checked again. */
    public Builder<T> recalling(Function<Refutation, Optional<T>> value) {
      recall = value;
      return this;
    }

    /** Shows and stores a failing case beside its entry, as the claim does not hold the case. */
    public Builder<T> keepingCases() {
      keepsCases = true;
      return recalling(stored -> Optional.empty());
    }

    /** Returns the property that {@code check} finds nothing wrong with any case. */
    public Property<T> check(BiConsumer<T, Trial> check) {
      return new Property<>(this, 1, (batch, trial) -> check.accept(batch.get(0), trial));
    }

    /** As {@link #check}, for a check that starts a process. A batch that fails is halved. */
    public Property<T> checkBatches(int size, BiConsumer<List<T>, Trial> check) {
      return new Property<>(this, size, check);
    }
  }
}
