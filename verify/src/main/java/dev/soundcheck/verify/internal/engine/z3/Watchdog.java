package dev.soundcheck.verify.internal.engine.z3;

import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Waits for native code only so long. Z3 checks its time limit only between steps, and nothing can
 * stop a step. {@link PolynomialDegree} prevents the steps that are known to take hours. Any other
 * query that overruns is left to end on its own thread.
 */
final class Watchdog {
  /** Z3 recurses over terms. */
  private static final long STACK_BYTES = 256L << 20;

  private static final int STOP_TRIES = 1000;
  private static final long STOP_PAUSE_NANOS = 5_000_000;

  private final Executor threads =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), Watchdog::thread);

  /**
   * Returns what {@code work} gives, or nothing if that takes too long or the wait is interrupted.
   *
   * @param stop asks the work to end. It is called once when time is up, and after an interrupt
   *     until the work has ended.
   */
  <T> Optional<T> within(long millis, Supplier<T> work, Runnable stop) {
    FutureTask<T> task = new FutureTask<>(work::get);
    threads.execute(task);
    try {
      return Optional.of(task.get(millis, TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      stop.run();
      return Optional.empty();
    } catch (InterruptedException e) {
      for (int tries = 0; tries < STOP_TRIES && !task.isDone(); tries++) {
        stop.run();
        LockSupport.parkNanos(STOP_PAUSE_NANOS);
      }
      Thread.currentThread().interrupt();
      return Optional.empty();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(null, work, "z3", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
