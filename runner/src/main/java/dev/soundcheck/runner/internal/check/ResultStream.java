package dev.soundcheck.runner.internal.check;

import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Outbox;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import java.util.function.Supplier;

/** Passes on the items for the statements of one function, while the others are still checked. */
public final class ResultStream {
  /** With more statements, one that is settled late can hold back the results for a long time. */
  private static final int MANY = 50;

  private static final long LONGEST_SILENCE_NANOS = 2_000_000_000;

  private final Outbox<Item> outbox;
  private final String function;
  private final int total;
  private int told;
  private long last = System.nanoTime();
  private long lastOutput = last;

  /** Starts the stream for {@code total} statements about the function at {@code origin}. */
  public ResultStream(Outbox<Item> outbox, Origin origin, int total) {
    this.outbox = outbox;
    this.function = origin.name();
    this.total = total;
    settled(0);
  }

  /** Returns the index of the next statement. */
  public int next() {
    return told;
  }

  /**
   * Passes on the item for the next statement, with the time since the last. A refutation is shrunk
   * by another job, so that shrinking takes no time from the statements that are still open.
   */
  public void add(Origin origin, Result result, Supplier<Item.Builder> item) {
    long now = System.nanoTime();
    double seconds = (now - last) / 1e9;
    last = now;
    if (result.verdict() == Verdict.REFUTED) {
      outbox.job(Task.of(origin, () -> item.get().seconds(seconds).build()));
    } else {
      outbox.result(item.get().seconds(seconds).build());
    }
    told++;
    lastOutput = now;
  }

  /** Tells the progress, which counts the results that wait for an earlier statement too. */
  public void settled(int count) {
    String status = function + ": " + count + " of " + total + " claims are settled";
    outbox.progress(count / (double) Math.max(1, total), status);
    if (total > MANY && System.nanoTime() - lastOutput > LONGEST_SILENCE_NANOS) {
      outbox.remark(status);
      lastOutput = System.nanoTime();
    }
  }
}
