package dev.soundcheck.server.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The threads that do the work, and the bounded queue before them. */
final class JobQueue implements AutoCloseable {
  /** How many requests may wait, for each that is being worked on. */
  static final int WAITING_PER_WORKER = 8;

  /** Address space only. The readers recurse, as they do on the command line. */
  private static final long STACK_BYTES = 256L << 20;

  private final ThreadPoolExecutor pool;
  private final Duration requestTime;

  /** The jobs that run or wait, each under its page, or under itself if it has none. */
  private final Map<Object, RequestJob> unfinished = new HashMap<>();

  JobQueue(int workers, Duration requestTime) {
    this.requestTime = requestTime;
    this.pool =
        new ThreadPoolExecutor(
            workers,
            workers,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> new Thread(null, work, "request", STACK_BYTES));
  }

  /** Returns how many requests can be running or waiting. */
  int capacity() {
    return pool.getMaximumPoolSize() * (1 + WAITING_PER_WORKER);
  }

  /**
   * Queues work. It cancels the unfinished job of the same page, and so always finds room if there
   * is one.
   *
   * @throws Refusal if the queue is full
   */
  synchronized RequestJob submit(@Nullable String page, RequestJob.Work work) {
    RequestJob older = unfinished.get(page);
    if (older != null) {
      older.close();
    }
    unfinished.values().removeIf(RequestJob::isDone);
    pool.purge();
    if (unfinished.size() >= capacity()) {
      throw new Refusal(Refusal.BUSY, "the server is busy; try again in a moment");
    }
    RequestJob job = new RequestJob(work, requestTime);
    unfinished.put(page == null ? job : page, job);
    pool.execute(job);
    return job;
  }

  /** Interrupts the jobs and waits for them, since their solvers are about to be closed. */
  @Override
  public void close() {
    pool.shutdownNow();
    try {
      pool.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
