package dev.soundcheck.verify.internal.claim.rule;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.engine.Engines;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks typings in order, on as many threads as can be borrowed. Typings are handed out in order
 * and every started check is finished, so the first failing typing does not depend on thread
 * scheduling.
 */
final class TypingSearch {
  /** A rule that is decided within this time is not worth another thread. */
  private static final long SEQUENTIAL_NANOS = 20_000_000;

  private static final long STACK_BYTES = 64 << 20;

  private final Iterator<Typing> typings;
  private final Function<Typing, Proof> check;
  private final Deadline deadline;
  private final Cores cores;
  private final TreeMap<Long, Proof.Refuted> refuted = new TreeMap<>();
  private final TreeMap<Long, Proof.Open> open = new TreeMap<>();
  private final TreeSet<Integer> widths = new TreeSet<>();
  private final TreeSet<Type.Floating> formats = new TreeSet<>(Typing.FORMAT_ORDER);
  private final TreeSet<Type.Floating> largestFormats = new TreeSet<>(Typing.FORMAT_ORDER);
  private final Set<Flag> licensedBy = EnumSet.noneOf(Flag.class);
  private @Nullable Throwable thrown;
  private String engine = "";
  private long started;

  private record Job(long index, Typing typing) {}

  /**
   * @param check decides one typing
   */
  TypingSearch(
      Iterator<Typing> typings, Function<Typing, Proof> check, Deadline deadline, Cores cores) {
    this.typings = typings;
    this.check = check;
    this.deadline = deadline;
    this.cores = cores;
  }

  Proof run() {
    List<Thread> threads = new ArrayList<>();
    long start = System.nanoTime();
    while (step()) {
      if (System.nanoTime() - start > SEQUENTIAL_NANOS && cores.borrow()) {
        Thread thread = new Thread(null, this::help, "typings", STACK_BYTES);
        thread.setDaemon(true);
        threads.removeIf(other -> !other.isAlive());
        threads.add(thread);
        thread.start();
      }
    }
    threads.forEach(TypingSearch::await);
    return outcome();
  }

  private void help() {
    try {
      boolean more = true;
      while (more && !cores.isOversubscribed()) {
        more = step();
      }
    } finally {
      cores.giveBack();
    }
  }

  private boolean step() {
    Job job = take();
    if (job == null) {
      return false;
    }
    try {
      record(job, check.apply(job.typing()));
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    return true;
  }

  private synchronized @Nullable Job take() {
    if (!refuted.isEmpty() || thrown != null || !typings.hasNext() || deadline.hasPassed()) {
      return null;
    }
    return new Job(started++, typings.next());
  }

  private synchronized void record(Job job, Proof proof) {
    widths.add(job.typing().widest());
    formats.addAll(job.typing().formats());
    job.typing().largestFormat().ifPresent(largestFormats::add);
    if (proof instanceof Proof.Proved proved) {
      engine = engine.isEmpty() ? proved.engine() : Engines.heavier(engine, proved.engine());
      licensedBy.addAll(proved.licensedBy());
    } else if (proof instanceof Proof.Refuted failure) {
      refuted.put(job.index(), failure);
    } else {
      open.put(job.index(), (Proof.Open) proof);
    }
  }

  private synchronized void fail(Throwable e) {
    thrown = thrown == null ? e : thrown;
  }

  private synchronized Proof outcome() {
    if (thrown instanceof RuntimeException e) {
      throw e;
    }
    if (thrown instanceof Error e) {
      throw e;
    }
    if (!refuted.isEmpty()) {
      Proof.Refuted first = refuted.firstEntry().getValue();
      boolean narrowest = open.headMap(refuted.firstKey()).isEmpty();
      return new Proof.Refuted(first.witness(), first.failure(), first.engine(), narrowest);
    }
    if (typings.hasNext()) {
      open.put(started, new Proof.Open(typings.next(), "time ran out"));
    }
    if (open.isEmpty()) {
      return started == 0
          ? new Proof.Untyped()
          : new Proof.Proved(
              engine, new Coverage(List.copyOf(widths), List.copyOf(formats)), licensedBy);
    }
    for (Proof.Open gap : open.values()) {
      widths.remove(gap.at().widest());
      gap.at().largestFormat().ifPresent(format -> largestFormats.tailSet(format, true).clear());
    }
    Proof.Open first = open.firstEntry().getValue();
    boolean byWidth = first.at().widest() > 0;
    boolean none = byWidth ? widths.isEmpty() : largestFormats.isEmpty();
    if (!byWidth && !none) {
      formats.tailSet(largestFormats.last(), false).clear();
    }
    return new Proof.Open(
        first.at(),
        first.reason(),
        none ? Coverage.NONE : new Coverage(List.copyOf(widths), List.copyOf(formats)),
        engine,
        licensedBy);
  }

  /**
   * Joins a thread even if interrupted: the thread ends by the deadline, and must not outlive the
   * solvers that it uses.
   */
  private static void await(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
        thread.interrupt();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
