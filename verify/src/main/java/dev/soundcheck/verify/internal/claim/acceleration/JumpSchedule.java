package dev.soundcheck.verify.internal.claim.acceleration;

import java.util.HashMap;
import java.util.Map;

/** Says when a search should try to jump. Each failure in a loop makes it wait longer there. */
public final class JumpSchedule {
  private static final long FIRST_WAIT = 8;
  private static final int MOST_JUMPS = 100;

  private final Map<String, Long> visits = new HashMap<>();
  private final Map<String, Long> waits = new HashMap<>();
  private int jumps;

  /** Counts a visit to a loop's header, and returns whether to try there. */
  public boolean isDue(String header) {
    return jumps < MOST_JUMPS
        && visits.merge(header, 1L, Long::sum) > waits.getOrDefault(header, FIRST_WAIT);
  }

  /** Notes how a try went. */
  public void tried(String header, boolean jumped) {
    visits.remove(header);
    waits.put(header, jumped ? FIRST_WAIT : 3 * waits.getOrDefault(header, FIRST_WAIT));
    jumps += jumped ? 1 : 0;
  }

  /** Returns how many jumps were made. */
  public int jumps() {
    return jumps;
  }
}
