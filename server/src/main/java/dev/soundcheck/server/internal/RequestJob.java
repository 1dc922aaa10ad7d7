package dev.soundcheck.server.internal;

import dev.soundcheck.runner.internal.report.JsonLines;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The work for one request. A worker writes lines of JSON, and the exchange's thread sends them.
 * Two threads are needed because cancelling interrupts the worker, and an interrupt would close a
 * socket that the worker was writing to.
 */
final class RequestJob extends FutureTask<Void> implements AutoCloseable {
  /** A worker waits for a client that is this many lines behind. */
  private static final int MOST_UNSENT = 64;

  /** Wakes the sender when the work has ended. */
  private static final String END = "";

  private static final Origin ORIGIN = Origin.ofFile("-");

  /** Writes results until it ends, or its thread is interrupted. */
  interface Work {
    void into(JsonLines out) throws IOException;
  }

  private final BlockingQueue<String> unsent;
  private final Duration time;
  private final Deadline deadline;

  /** Makes a job whose {@code time} starts now, and so includes its wait for a worker. */
  RequestJob(Work work, Duration time) {
    this(work, time, new ArrayBlockingQueue<>(MOST_UNSENT));
  }

  private RequestJob(Work work, Duration time, BlockingQueue<String> unsent) {
    super(
        () -> {
          work.into(new JsonLines(new QueueWriter(unsent)));
          return null;
        });
    this.unsent = unsent;
    this.time = time;
    this.deadline = Deadline.after(time);
  }

  /**
   * Sends the lines as they come. If the work is cut short, a last line says why, so that a part of
   * an answer never passes for the whole.
   */
  void copyTo(Writer client) throws IOException {
    JsonLines last = new JsonLines(client);
    try {
      for (String line = next(); !line.equals(END); line = next()) {
        client.write(line);
        client.flush();
      }
      get(0, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      close();
      last.accept(unknown("time ran out: a whole request has " + seconds() + " s on this server"));
    } catch (CancellationException e) {
      last.accept(unknown("cancelled by a newer request from the same page"));
    } catch (ExecutionException e) {
      last.accept(Item.failure(ORIGIN, Objects.requireNonNull(e.getCause())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Cancels the work, unless it has ended. */
  @Override
  public void close() {
    cancel(true);
  }

  /** If the queue is full then the sender is awake, and finds that the job is done. */
  @Override
  protected void done() {
    unsent.offer(END);
  }

  private String next() throws InterruptedException, TimeoutException {
    if (isDone()) {
      return Objects.requireNonNullElse(unsent.poll(), END);
    }
    String line =
        deadline.hasPassed() ? null : unsent.poll(deadline.millisLeft(), TimeUnit.MILLISECONDS);
    if (line == null) {
      throw new TimeoutException();
    }
    return line;
  }

  private String seconds() {
    return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString();
  }

  private static Item unknown(String reason) {
    return Item.builder(ORIGIN, Verdict.UNKNOWN).reason(reason).field("incomplete", true).build();
  }

  /** Queues what was written at each flush, which {@link JsonLines} does after each line. */
  private static final class QueueWriter extends StringWriter {
    private final BlockingQueue<String> lines;

    QueueWriter(BlockingQueue<String> lines) {
      this.lines = lines;
    }

    @Override
    public void flush() {
      try {
        lines.put(toString());
        getBuffer().setLength(0);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("interrupted");
      }
    }
  }
}
