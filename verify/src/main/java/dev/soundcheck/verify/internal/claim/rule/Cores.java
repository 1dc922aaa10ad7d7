package dev.soundcheck.verify.internal.claim.rule;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The processors that the rules of one run share. Each rule occupies one processor and borrows idle
 * ones. Many rules thus run in parallel, and when few rules are left their typings do.
 */
public final class Cores {
  private final int count;
  private final AtomicInteger busy = new AtomicInteger();

  /** Allows {@code count} threads to work at once. */
  public Cores(int count) {
    this.count = count;
  }

  /** Does work on the calling thread, which counts as busy meanwhile. */
  public <T> T using(Supplier<T> work) {
    busy.incrementAndGet();
    try {
      return work.get();
    } finally {
      busy.decrementAndGet();
    }
  }

  boolean borrow() {
    return busy.getAndUpdate(now -> now < count ? now + 1 : now) < count;
  }

  void giveBack() {
    busy.decrementAndGet();
  }

  /**
   * Returns whether more threads are busy than allowed, so that a borrowed processor should be
   * returned.
   */
  boolean isOversubscribed() {
    return busy.get() > count;
  }
}
