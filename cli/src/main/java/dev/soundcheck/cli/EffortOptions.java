package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Options;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The time, threads and seed of a run. */
class EffortOptions {
  /** A year, which is as good as no limit and overflows no clock. */
  private static final double MAX_SECONDS = 365.0 * 24 * 3600;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "For one rule, pair or claim, all engines together. Default: 10.")
  double timeout = 10;

  @Option(names = "--jobs", paramLabel = "N", description = "Worker threads. Default: all cores.")
  int jobs = Runtime.getRuntime().availableProcessors();

  /** Null unless given, so that a command can draw a fresh one. */
  @Option(names = "--seed", paramLabel = "N", description = "The same seed gives the same cases.")
  @Nullable Long seed;

  /** Returns the options as given, with the verifier's defaults for the rest. */
  Options.Builder builder() {
    Options.Builder builder = Options.builder().timeout(duration("--timeout", timeout));

    if (seed != null) {
      builder.seed(seed);
    }

    return builder;
  }

  OrderedExecutor executor() {
    if (jobs < 1) {
      throw new UsageException("--jobs must be at least 1");
    }
    return new OrderedExecutor(jobs);
  }

  static Duration duration(String option, double seconds) {
    if (Double.isNaN(seconds) || seconds <= 0) {
      throw new UsageException(option + " must be a positive number of seconds");
    }
    return Duration.ofNanos((long) Math.ceil(Math.min(seconds, MAX_SECONDS) * 1e9));
  }
}
