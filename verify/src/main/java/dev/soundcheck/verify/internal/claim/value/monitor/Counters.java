package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.LoopForest;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/** For each loop, the number of entries so far, and of back edges taken since the last entry. */
final class Counters {
  private final LoopForest forest;
  private final Map<String, Count> counts = new HashMap<>();

  /** The state of one loop. */
  record Count(long entries, BigInteger backedges) {
    static final Count NONE = new Count(0, BigInteger.ZERO);
  }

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
              ? new Count(count.entries, count.backedges.add(BigInteger.ONE))
              : new Count(count.entries + 1, BigInteger.ZERO));
    }
  }

  /** Notes back edges that a jump has taken. */
  void skip(String header, BigInteger backedges) {
    Count count = of(header);
    counts.put(header, new Count(count.entries, count.backedges.add(backedges)));
  }

  Count of(String header) {
    Count count = counts.get(header);
    return count == null ? Count.NONE : count;
  }

  Map<String, Count> snapshot() {
    return new HashMap<>(counts);
  }
}
