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
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of an {@link OrderedExecutor}.
 *
 * <p>Two bounds keep memory flat. Few inputs are drawn before a worker is free for them, since an
 * input may be large. Many finished results may wait behind a slow one, since a result is small,
 * and that is what keeps the other workers busy meanwhile.
 */
final class Schedule<R> {
  static final int MAX_WAITING_RESULTS = 8192;
  private static final int INPUTS_PER_WORKER = 4;

  /** Address space only: a thread uses the pages that it touches. */
  private static final long STACK_BYTES = 256L << 20;

  /** A job's place in the output. */
  private final class Slot {
    /** The part of one input that this stands for. */
    final double share;

    @Nullable Job<R> job;
    @Nullable R result;
    @Nullable Throwable escaped;
    List<Slot> parts = List.of();

    /** Set by the calling thread once it has seen the worker's writes. */
    boolean finished;

    Slot(@Nullable Job<R> job, double share) {
      this.job = job;
      this.share = share;
    }
  }

  private final int threads;
  private final Iterator<? extends Job<R>> inputs;
  private final List<Thread> workers = new ArrayList<>();
  private final Deque<Slot> order = new ArrayDeque<>();
  private final BlockingDeque<Slot> waiting = new LinkedBlockingDeque<>();
  private final BlockingQueue<Slot> finished = new LinkedBlockingQueue<>();
  private final ReadWriteLock heap = new ReentrantReadWriteLock();
  private volatile boolean stopped;
  private int unfinished;
  private int unreported;
  private double done;

  Schedule(int threads, Iterator<? extends Job<R>> inputs) {
    this.threads = threads;
    this.inputs = inputs;
  }

  /** Feeds {@code consumer} until it returns false; {@code progress} gets the inputs done. */
  void run(Predicate<R> consumer, DoubleConsumer progress) {
    try {
      for (draw(); !order.isEmpty(); draw()) {
        collect(finished.take());
        if (!report(consumer)) {
          return;
        }
        progress.accept(done);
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
    done += slot.parts.isEmpty() ? slot.share : 0;
    hire();
  }

  private boolean report(Predicate<R> consumer) {
    while (!order.isEmpty() && order.getFirst().finished) {
      Slot slot = order.removeFirst();
      unreported--;
      if (slot.escaped != null) {
        throw new IllegalStateException("a failure could not be reported", slot.escaped);
      }
      for (int i = slot.parts.size() - 1; i >= 0; i--) {
        order.addFirst(slot.parts.get(i));
      }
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
        finished.add(slot);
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
      Job.Step<R> step;
      try {
        step = holding(heap.readLock(), job);
      } catch (OutOfMemoryError e) {
        // Another job may have taken the memory. Only one that fails alone is to blame.
        step = holding(heap.writeLock(), job);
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

  private Job.Step<R> holding(Lock lock, Job<R> job) throws IOException {
    lock.lock();
    try {
      return job.run();
    } finally {
      lock.unlock();
    }
  }

  /** Waits for running jobs, whose solvers the caller is about to close. */
  private void stop() {
    stopped = true;
    for (int i = 0; i < workers.size(); i++) {
      waiting.addFirst(new Slot(null, 0));
    }
    try {
      for (Thread worker : workers) {
        worker.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
