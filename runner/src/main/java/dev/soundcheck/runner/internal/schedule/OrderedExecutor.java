package dev.soundcheck.runner.internal.schedule;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Sink;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Does work on several threads, and hands the results back in input order on the calling thread.
 * Inputs are drawn on the calling thread too, and only a little ahead of the workers.
 */
public final class OrderedExecutor {
  private final int threads;

  /** Makes an executor that starts up to {@code threads} workers for each call. */
  public OrderedExecutor(int threads) {
    if (threads < 1) {
      throw new IllegalArgumentException("there must be a thread, not " + threads);
    }
    this.threads = threads;
  }

  /** Returns the number of workers. */
  public int threads() {
    return threads;
  }

  /** Runs {@code tasks}, and tells {@code sink} of their items and of the progress made. */
  public void run(List<Task> tasks, Sink sink) {
    Schedule.Listener listener =
        new Schedule.Listener() {
          @Override
          public void progress(double inputsDone, String status) {
            sink.progress(inputsDone / Math.max(1, tasks.size()), status);
          }

          @Override
          public void remark(String line) {
            sink.remark(line);
          }
        };
    run(tasks.iterator(), listener, sink);
  }

  /** Runs tasks that are found on the way. Whoever finds them says how far the run is. */
  public void run(Iterator<Task> tasks, Runnable tellProgress, Sink sink) {
    Schedule.Listener listener =
        new Schedule.Listener() {
          @Override
          public void progress(double inputsDone, String status) {
            tellProgress.run();
          }

          @Override
          public void remark(String line) {
            sink.remark(line);
          }
        };
    run(tasks, listener, sink);
  }

  private void run(Iterator<Task> tasks, Schedule.Listener listener, Sink sink) {
    new Schedule<Item>(threads, tasks, listener)
        .run(
            item -> {
              sink.accept(item);
              return true;
            });
  }

  /**
   * Applies {@code work} to each input. The inputs may be endless.
   *
   * @param onFailure gives the result for an input on which {@code work} threw anything
   * @param consumer returns false to stop: work that has begun is then awaited and dropped
   */
  public <T, R> void map(
      Iterator<T> inputs,
      Function<T, R> work,
      BiFunction<T, Throwable, R> onFailure,
      Predicate<R> consumer) {
    Iterator<Job<R>> jobs =
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return inputs.hasNext();
          }

          @Override
          public Job<R> next() {
            return new Application<>(inputs.next(), work, onFailure);
          }
        };
    new Schedule<R>(threads, jobs, new Schedule.Listener() {}).run(consumer);
  }

  private record Application<T, R>(
      T input, Function<T, R> work, BiFunction<T, Throwable, R> onFailure) implements Job<R> {
    @Override
    public Step<R> run(Outbox<R> outbox) {
      return new Step<>(work.apply(input), List.of());
    }

    @Override
    public R failed(Throwable thrown) {
      return onFailure.apply(input, thrown);
    }
  }
}
