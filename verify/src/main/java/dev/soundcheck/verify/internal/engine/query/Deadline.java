package dev.soundcheck.verify.internal.engine.query;

import java.time.Duration;

/** The moment at which work on a claim must stop. */
public final class Deadline {
  private final long end;

  private Deadline(long end) {
    this.end = end;
  }

  /** Returns the moment {@code duration} from now, or a year from now if that is sooner. */
  public static Deadline after(Duration duration) {
    Duration year = Duration.ofDays(365);
    return new Deadline(
        System.nanoTime() + (duration.compareTo(year) < 0 ? duration : year).toNanos());
  }

  /** Returns a deadline that passes only when the thread is told to stop. */
  public static Deadline never() {
    return after(Duration.ofDays(365));
  }

  /** Returns the moment at which {@code share} of the remaining time will have gone. */
  public Deadline share(double share) {
    long now = System.nanoTime();
    return new Deadline(now + (long) (Math.max(0, end - now) * share));
  }

  /** Returns the sooner of this and {@code millis} from now. */
  public Deadline atMost(long millis) {
    return millis < millisLeft() ? after(Duration.ofMillis(millis)) : this;
  }

  public long millisLeft() {
    return Math.max(0, (end - System.nanoTime()) / 1_000_000);
  }

  /** Returns whether time is up, or the thread has been told to stop. */
  public boolean hasPassed() {
    return end - System.nanoTime() <= 0 || Thread.currentThread().isInterrupted();
  }
}
