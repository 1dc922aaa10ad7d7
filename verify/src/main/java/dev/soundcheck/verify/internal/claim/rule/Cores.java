package dev.soundcheck.verify.internal.claim.rule;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The processors that the rules of one run share. A rule works on one, and borrows those that are
 * idle: so many rules run side by side, and the typings of the last or only one do.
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

  /** Returns whether a borrowed processor is wanted back. */
  boolean areShort() {
    return busy.get() > count;
  }
}
