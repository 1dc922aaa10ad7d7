package dev.soundcheck.runner.internal.result;

import java.util.TreeSet;
import java.util.function.Consumer;

/** Gathers what workers remark on, and tells it at the end, in an order that no thread decided. */
public final class Remarks implements Consumer<String> {
  private static final int MOST = 20;

  private final TreeSet<String> first = new TreeSet<>();
  private long more;

  @Override
  public synchronized void accept(String line) {
    if (first.add(line) && first.size() > MOST) {
      first.pollLast();
      more++;
    }
  }

  public synchronized void tell(Sink sink) {
    first.forEach(sink::remark);
    if (more > 0) {
      sink.remark("soundcheck: and " + more + " more such notes");
    }
  }
}
