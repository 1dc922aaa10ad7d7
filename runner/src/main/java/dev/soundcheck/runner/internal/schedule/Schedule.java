package dev.soundcheck.runner.internal.schedule;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of an {@link OrderedExecutor}.
 *
 * <p>Two bounds keep memory flat. Only a few inputs are drawn ahead of the workers, since an input
 * may be large. Many finished results may wait behind a slow job, since a result is small, and so
 * the other workers stay busy.
 *
 * <p>The calling thread owns the order and the counts. A worker changes them only by posting an
 * event, which the calling thread runs.
 */
final class Schedule<R> {
  static final int MAX_WAITING_RESULTS = 8192;
  private static final int INPUTS_PER_WORKER = 4;

  /** Address space only: a thread uses the pages that it touches. */
  private static final long STACK_BYTES = 256L << 20;

  /** How often progress is told while no event comes, so that a clock on the terminal moves. */
  private static final long TICK_MILLIS = 250;

  /** Hears, on the calling thread, all that is no result. */
  interface Listener {
    default void progress(double inputsDone, String status) {}

    default void remark(String line) {}
  }

  /** A job's place in the output. */
  private final class Slot {
    /** The fraction of an input that this slot stands for. */
    final double share;

    @Nullable Job<R> job;
    @Nullable R result;
    @Nullable Throwable escaped;
    List<Slot> parts = List.of();

    /** What the job passed on while it ran, and is not yet in the order. Null until it does. */
    @Nullable List<Slot> early;

    /** How much of the share the job has said that it has done. */
    double progress;

    String status = "";

    /** Set by the calling thread once it has seen the worker's writes. */
    boolean finished;

    Slot(@Nullable Job<R> job, double share) {
      this.job = job;
      this.share = share;
    }
  }

  /** The outbox of one job. Only the job's worker calls it. */
  private final class SlotOutbox implements Outbox<R> {
    private final Slot slot;
    private int given;
    private int posted;

    SlotOutbox(Slot slot) {
      this.slot = slot;
    }

    @Override
    public void result(R result) {
      Slot part = new Slot(null, 0);
      part.result = result;
      if (post(part)) {
        events.add(() -> collect(part));
      }
    }

    @Override
    public void job(Job<R> job) {
      Slot part = new Slot(job, 0);
      if (post(part)) {
        waiting.addFirst(part);
      }
    }

    @Override
    public void remark(String line) {
      events.add(() -> listener.remark(line));
    }

    @Override
    public void progress(double fraction, String status) {
      events.add(
          () -> {
            advance(slot, fraction);
            slot.status = status;
          });
    }

    /** Returns false for a part that the job's first attempt has posted already. */
    private boolean post(Slot part) {
      if (given++ < posted) {
        return false;
      }
      posted++;
      events.add(
          () -> {
            if (slot.early == null) {
              slot.early = new ArrayList<>();
            }
            slot.early.add(part);
            unfinished++;
            hire();
          });
      return true;
    }
  }

  private final Listener listener;
  private final int threads;
  private final Iterator<? extends Job<R>> inputs;
  private final List<Thread> workers = new ArrayList<>();
  private final Deque<Slot> order = new ArrayDeque<>();
  private final BlockingDeque<Slot> waiting = new LinkedBlockingDeque<>();
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final ReadWriteLock heap = new ReentrantReadWriteLock();
  private volatile boolean stopped;
  private int unfinished;
  private int unreported;
  private double done;

  Schedule(int threads, Iterator<? extends Job<R>> inputs, Listener listener) {
    this.listener = listener;
    this.threads = threads;
    this.inputs = inputs;
  }

  /** Feeds {@code consumer} until it returns false. */
  void run(Predicate<R> consumer) {
    try {
      for (draw(); !order.isEmpty(); draw()) {
        Runnable event = events.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
        if (event != null) {
          event.run();
        }
        if (!report(consumer)) {
          return;
        }
        listener.progress(done, order.isEmpty() ? "" : order.getFirst().status);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } finally {
      stop();
    }
  }

  private void draw() {
    while (unfinished / INPUTS_PER_WORKER < threads
        && unreported < MAX_WAITING_RESULTS
        && inputs.hasNext()) {
      Slot slot = new Slot(inputs.next(), 1);
      order.add(slot);
      waiting.add(slot);
      unfinished++;
      hire();
    }
  }

  private void hire() {
    while (workers.size() < Math.min(threads, unfinished)) {
      Thread worker = new Thread(null, this::work, "worker-" + workers.size(), STACK_BYTES);
      worker.setDaemon(true);
      workers.add(worker);
      worker.start();
    }
  }

  private void collect(Slot slot) {
    slot.finished = true;
    unreported++;
    unfinished += slot.parts.size() - 1;
    // A job with parts has handed its share on to them.
    advance(slot, slot.parts.isEmpty() ? 1 : 0);
    hire();
  }

  private void advance(Slot slot, double progress) {
    done += (progress - slot.progress) * slot.share;
    slot.progress = progress;
  }

  private void putFirst(List<Slot> slots) {
    for (int i = slots.size() - 1; i >= 0; i--) {
      order.addFirst(slots.get(i));
    }
  }

  private boolean report(Predicate<R> consumer) {
    while (!order.isEmpty()) {
      Slot slot = order.getFirst();
      if (slot.early != null) {
        putFirst(slot.early);
        slot.early = null;
        continue;
      }
      if (!slot.finished) {
        break;
      }
      order.removeFirst();
      unreported--;
      if (slot.escaped != null) {
        throw new IllegalStateException("a failure could not be reported", slot.escaped);
      }
      putFirst(slot.parts);
      if (slot.result != null && !consumer.test(slot.result)) {
        return false;
      }
    }
    return true;
  }

  private void work() {
    try {
      for (Slot slot = waiting.take(); !stopped && slot.job != null; slot = waiting.take()) {
        try {
          perform(slot, slot.job);
        } catch (RuntimeException | Error e) {
          slot.escaped = e;
        }
        slot.job = null;
        // The parent is announced before its parts can be, so the counts never go below zero.
        Slot ended = slot;
        events.add(() -> collect(ended));
        for (int i = slot.parts.size() - 1; i >= 0; i--) {
          waiting.addFirst(slot.parts.get(i));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void perform(Slot slot, Job<R> job) {
    try {
      SlotOutbox outbox = new SlotOutbox(slot);
      Job.Step<R> step;
      try {
        step = holding(heap.readLock(), job, outbox);
      } catch (OutOfMemoryError e) {
        // Another job may have taken the memory. Only a job that fails alone is to blame.
        outbox.given = 0;
        step = holding(heap.writeLock(), job, outbox);
      }
      List<Slot> parts = new ArrayList<>();
      for (Job<R> part : step.parts()) {
        parts.add(new Slot(part, slot.share / step.parts().size()));
      }
      slot.result = step.result();
      slot.parts = parts;
    } catch (IOException | RuntimeException | Error e) {
      slot.result = job.failed(e);
    }
  }

  private Job.Step<R> holding(Lock lock, Job<R> job, Outbox<R> outbox) throws IOException {
    lock.lock();
    try {
      return job.run(outbox);
    } finally {
      lock.unlock();
    }
  }

  /**
   * Waits for running jobs, whose solvers the caller is about to close. An interrupt of the calling
   * thread is passed on to them, which ends their deadlines.
   */
  private void stop() {
    stopped = true;
    for (int i = 0; i < workers.size(); i++) {
      waiting.addFirst(new Slot(null, 0));
    }
    boolean interrupted = false;
    for (Thread worker : workers) {
      while (worker.isAlive()) {
        try {
          worker.join();
        } catch (InterruptedException e) {
          interrupted = true;
          workers.forEach(Thread::interrupt);
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
