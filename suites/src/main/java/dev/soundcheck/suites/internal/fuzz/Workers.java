package dev.soundcheck.suites.internal.fuzz;

import java.time.Instant;
import java.util.Iterator;
import java.util.function.Consumer;

/** What runs a campaign's units: threads of this process, or a cluster. */
public interface Workers extends AutoCloseable {
  /** A way to reach a cluster, which {@link java.util.ServiceLoader} finds if it was built. */
  interface Cluster {
    /** Connects to the cluster whose master is at {@code address}. */
    Workers connect(String address);
  }

  /** Runs each of {@code units}, which may be endless, and hands over the reports in that order. */
  void run(Campaign campaign, Iterator<Long> units, Instant deadline, Consumer<UnitReport> reports);

  @Override
  void close();
}
