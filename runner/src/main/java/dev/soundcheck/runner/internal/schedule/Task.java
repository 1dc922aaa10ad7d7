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

  private final Origin origin;

  private Task(Origin origin) {
    this.origin = origin;
  }

  /** Returns a task that makes one item, and gives it the time taken. */
  public static Task of(Origin origin, Work<Item> work) {
    return new Task(origin) {
      @Override
      public Step<Item> run() throws IOException {
        long start = System.nanoTime();
        Item item = work.get();
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Step<>(
            item.seconds() > 0 ? item : item.toBuilder().seconds(seconds).build(), List.of());
      }
    };
  }

  /** Returns a task that finds further tasks, as by reading a file. Those run in parallel too. */
  public static Task expanding(Origin origin, Work<List<Task>> work) {
    return new Task(origin) {
      @Override
      public Step<Item> run() throws IOException {
        return new Step<>(null, work.get());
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
