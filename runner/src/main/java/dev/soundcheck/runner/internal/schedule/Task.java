package dev.soundcheck.runner.internal.schedule;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import java.io.IOException;
import java.util.List;

/**
 * Work towards the items of a run. Whatever it throws becomes an item at its origin: see {@link
 * dev.soundcheck.runner.internal.result.Item#failure}.
 */
public abstract class Task implements Job<Item> {
  /** Work that may read or write files. */
  public interface Work<T> {
    /** Does the work. */
    T get() throws IOException;
  }

  /** Work that may pass on items and progress while it runs. */
  public interface LongWork<T> {
    /** Does the work. What it returns follows the items that it gave to {@code outbox}. */
    T run(Outbox<Item> outbox) throws IOException;
  }

  private final Origin origin;

  private Task(Origin origin) {
    this.origin = origin;
  }

  /** Returns a task that makes one item, and gives it the time taken. */
  public static Task of(Origin origin, Work<Item> work) {
    return reporting(origin, outbox -> work.get());
  }

  /** As {@link #of}, for long work that tells its progress. */
  public static Task reporting(Origin origin, LongWork<Item> work) {
    return new Task(origin) {
      @Override
      public Step<Item> run(Outbox<Item> outbox) throws IOException {
        long start = System.nanoTime();
        Item item = work.run(outbox);
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Step<>(
            item.seconds() > 0 ? item : item.toBuilder().seconds(seconds).build(), List.of());
      }
    };
  }

  /** Returns a task that finds further tasks, as by reading a file. Those run in parallel too. */
  public static Task expanding(Origin origin, Work<List<Task>> work) {
    return streaming(origin, outbox -> work.get());
  }

  /** As {@link #expanding}, for long work whose first items need not wait for its end. */
  public static Task streaming(Origin origin, LongWork<List<Task>> work) {
    return new Task(origin) {
      @Override
      public Step<Item> run(Outbox<Item> outbox) throws IOException {
        return new Step<>(null, work.run(outbox));
      }
    };
  }

  /** Returns a task whose item is known already. */
  public static Task done(Item item) {
    return of(item.origin(), () -> item);
  }

  /** Returns what the task is about. */
  public Origin origin() {
    return origin;
  }

  @Override
  public Item failed(Throwable thrown) {
    return Item.failure(origin, thrown);
  }
}
