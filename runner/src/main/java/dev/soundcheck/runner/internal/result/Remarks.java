package dev.soundcheck.runner.internal.result;

import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Gathers the workers' remarks, and prints them at the end, sorted so that output is repeatable.
 */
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
