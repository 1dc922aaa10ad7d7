package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs units in this process, and stores each finding the moment that it is made. */
record Threads(Fuzzer hunter, OrderedExecutor executor, Path store) implements Workers {
  @Override
  public void run(
      Campaign campaign, Iterator<Long> units, Instant deadline, Consumer<UnitReport> reports) {
    executor.<Long, Supplier<UnitReport>>map(
        units,
        unit -> {
          // The executor draws units ahead of its workers, so one may start after the deadline.
          UnitReport report =
              Instant.now().isAfter(deadline)
                  ? empty(unit, List.of())
                  : hunter.run(unit, deadline, this::keep);
          return () -> report;
        },
        (unit, thrown) -> () -> failed(unit, thrown),
        report -> {
          reports.accept(report.get());
          return true;
        });
  }

  private void keep(OptFailure finding) {
    try {
      finding.keep(store);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What would stop every unit stops the campaign. Anything else costs just this one. */
  private static UnitReport failed(long unit, Throwable thrown) {
    if (thrown instanceof CancellationException
        || thrown instanceof UsageException
        || thrown instanceof UncheckedIOException) {
      throw (RuntimeException) thrown;
    }
    return empty(unit, List.of(thrown + "\nin unit " + unit));
  }

  private static UnitReport empty(long unit, List<String> faults) {
    return new UnitReport(unit, Map.of(), Map.of(), List.of(), faults);
  }

  @Override
  public void close() {}
}
