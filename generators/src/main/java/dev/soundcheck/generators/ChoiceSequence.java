package dev.soundcheck.generators;

import dev.soundcheck.generators.internal.Stepwise;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/**
 * A value together with the random choices that made it. As in Hypothesis, it shrinks by running
 * its generator again on fewer and smaller choices, so every smaller value is one that could be
 * drawn.
 */
record ChoiceSequence<T>(Generator<T> generator, List<Long> choices, T value) {
  /** The lengths of the runs of choices that a step removes. */
  private static final List<Integer> RUNS = List.of(16, 8, 4, 3, 2, 1);

  /** How many of a long sequence's choices are edited. */
  private static final int MOST_PLACES = 200;

  /** Returns an arbitrary for any generator. */
  static <T> Arbitrary<T> arbitrary(Generator<T> generator) {
    return Stepwise.of(random -> run(generator, random::nextLong), ChoiceSequence<T>::smaller)
        .map(ChoiceSequence::value);
  }

  private static <T> ChoiceSequence<T> run(Generator<T> generator, Source source) {
    Recorder recorder = new Recorder(source);
    T value = generator.next(recorder);
    return new ChoiceSequence<>(generator, List.copyOf(recorder.choices), value);
  }

  private Stream<ChoiceSequence<T>> smaller() {
    List<Supplier<List<Long>>> edits = new ArrayList<>();
    int places = Math.min(choices.size(), MOST_PLACES);
    for (int run : RUNS) {
      for (int at = 0; at + run <= places; at += run) {
        edits.add(replaced(at, run, List.of()));
      }
    }
    for (int at = 0; at < places; at++) {
      long choice = choices.get(at);
      for (long less = choice; less > 0; less /= 2) {
        edits.add(replaced(at, 1, List.of(choice - less)));
      }
    }
    return edits.stream().flatMap(edit -> replay(edit.get()).stream());
  }

  private Supplier<List<Long>> replaced(int at, int count, List<Long> by) {
    return () ->
        Stream.of(choices.subList(0, at), by, choices.subList(at + count, choices.size()))
            .flatMap(List::stream)
            .toList();
  }

  /** A run takes at most the edited choices, and none larger, so it is smaller than this one. */
  private Optional<ChoiceSequence<T>> replay(List<Long> edited) {
    Iterator<Long> rest = edited.iterator();
    try {
      return Optional.of(run(generator, bound -> Math.min(rest.next(), bound - 1)));
    } catch (NoSuchElementException ranOutOfChoices) {
      return Optional.empty();
    }
  }

  private interface Source {
    long below(long bound);
  }

  /** Every other method of {@link Random} gets its bits from {@code next}. */
  private static final class Recorder extends Random {
    private static final long serialVersionUID = 1;

    private final transient Source source;
    private final transient List<Long> choices = new ArrayList<>();

    Recorder(Source source) {
      super(0);
      this.source = source;
    }

    @Override
    protected int next(int bits) {
      return choose(1L << bits);
    }

    @Override
    public int nextInt(int bound) {
      return choose(bound);
    }

    private int choose(long bound) {
      long choice = source.below(bound);
      choices.add(choice);
      return (int) choice;
    }
  }
}
