package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import java.util.HashMap;
import java.util.Map;

/** For each loop, the number of entries so far, and of back edges taken since the last entry. */
final class Counters {
  private final LoopForest forest;
  private final Map<String, Count> counts = new HashMap<>();

  /** The state of one loop. */
  record Count(long entries, long backedges) {}

  Counters(LoopForest forest) {
    this.forest = forest;
  }

  /** Notes a branch. */
  void pass(String from, String to) {
    Loop loop = forest.headedBy(to).orElse(null);
    if (loop != null) {
      Count count = of(to);
      counts.put(
          to,
          loop.contains(from)
              ? new Count(count.entries, count.backedges + 1)
              : new Count(count.entries + 1, 0));
    }
  }

  Count of(String header) {
    Count count = counts.get(header);
    return count == null ? new Count(0, 0) : count;
  }

  Map<String, Count> snapshot() {
    return new HashMap<>(counts);
  }
}
