package dev.soundcheck.runner.internal.result;

import java.util.function.Consumer;

/** Takes the results of a run, in input order. Its methods are called by one thread at a time. */
public interface Sink {
  /** Takes the next result. */
  void accept(Item item);

  /**
   * Tells how far the run is. It is cheap to call often.
   *
   * @param fraction from 0 to 1, or negative if the end is not known
   * @param status a few words, such as a count of cases; empty for the totals so far
   */
  default void progress(double fraction, String status) {}

  /** Gives the summary that stands for the run if it is stopped now. Each replaces the last. */
  default void summarySoFar(Item summary) {}

  /** Tells the user something that is no result, such as the seed. It goes to standard error. */
  default void remark(String line) {}

  /** Returns a sink that also shows each item to {@code observer}. */
  default Sink peek(Consumer<Item> observer) {
    Sink outer = this;
    return new Sink() {
      @Override
      public void accept(Item item) {
        observer.accept(item);
        outer.accept(item);
      }

      @Override
      public void progress(double fraction, String status) {
        outer.progress(fraction, status);
      }

      @Override
      public void summarySoFar(Item summary) {
        outer.summarySoFar(summary);
      }

      @Override
      public void remark(String line) {
        outer.remark(line);
      }
    };
  }
}
