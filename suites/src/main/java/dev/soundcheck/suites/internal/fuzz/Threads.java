package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs units in this process, and stores each finding the moment that it is made. */
record Threads(Fuzzer fuzzer, OrderedExecutor executor, Path store) implements Workers {
  @Override
  public void run(
      Campaign campaign, Iterator<Long> units, Instant deadline, Consumer<UnitReport> reports) {
    executor.<Long, Supplier<UnitReport>>map(
        units,
        unit -> {
          UnitReport report = fuzzer.run(unit, deadline, this::keep);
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

  /** What would stop every unit stops the campaign. Any other failure costs one unit. */
  private static UnitReport failed(long unit, Throwable thrown) {
    if (thrown instanceof CancellationException
        || thrown instanceof UsageException
        || thrown instanceof UncheckedIOException) {
      throw (RuntimeException) thrown;
    }
    UnitReport report = UnitReport.empty(unit);
    report.faults().add(thrown + "\nin unit " + unit);
    return report;
  }

  @Override
  public void close() {}
}
