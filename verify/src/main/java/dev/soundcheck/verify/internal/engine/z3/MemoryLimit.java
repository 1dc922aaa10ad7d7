package dev.soundcheck.verify.internal.engine.z3;

import com.microsoft.z3.Native;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * The limit on Z3's memory, which all of a process's queries share.
 *
 * <p>Past the high watermark every solver stops at its next checkpoint, and frees all that it held.
 * The hard limit fails an allocation instead, and leaks much of the solver's memory for good, so
 * the hard limit is only a last resort. Z3 itself holds both settings.
 */
final class MemoryLimit {
  static final String WATERMARK = "memory_high_watermark_mb";

  /** In MiB, as are all amounts here. */
  private static final long LIMIT = 2048;

  private static final long HARD_LIMIT = 3 * LIMIT;
  private static final long PAUSE_NANOS = 10_000_000;

  private MemoryLimit() {}

  /** Sets the limits, unless that has been done. */
  static synchronized void limit() {
    if (watermark() == 0) {
      allowAbove(0);
    }
  }

  /**
   * Frees a query that ran out of memory, and returns whether it held a large part of the whole.
   * Queries that stop together are freed one at a time, so that each query is measured alone.
   */
  static synchronized boolean isToBlame(String reason, Runnable free) {
    long before = used();
    boolean leaks = reason.contains("out of memory");
    if (leaks) {
      allowAbove(before); // Freeing allocates too.
    }
    free.run();
    if (leaks) {
      allowAbove(used());
    }
    return leaks || before - used() > Math.min(LIMIT, watermark()) / 4;
  }

  /** Waits until the queries to blame have gone, and returns false if time runs out first. */
  static boolean awaitRoom(LongSupplier millisLeft) {
    while (used() >= watermark() && millisLeft.getAsLong() > 0) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return millisLeft.getAsLong() > 0;
  }

  private static void allowAbove(long lost) {
    Native.globalParamSet("memory_max_size", String.valueOf(lost + HARD_LIMIT));
    Native.globalParamSet(WATERMARK, String.valueOf(lost + LIMIT));
  }

  private static synchronized long watermark() {
    Native.StringPtr value = new Native.StringPtr();
    return Native.globalParamGet(WATERMARK, value) ? Long.parseLong(value.value) : 0;
  }

  static long used() {
    return Native.getEstimatedAllocSize() >> 20;
  }
}
