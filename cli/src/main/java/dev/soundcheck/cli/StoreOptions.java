package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.StorePolicy;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What becomes of a refutation. */
final class StoreOptions {
  static final String DEFAULT_STORE = ".soundcheck/counterexamples";

  @Option(names = "--store", paramLabel = "DIR", description = "Where counterexamples go.")
  @Nullable Path store;

  @Option(names = "--no-shrink", description = "Report witnesses as they were found.")
  boolean noShrink;

  /** For a command that stores nothing unless it is asked to. */
  StorePolicy keeping() {
    return new StorePolicy(!noShrink, Optional.ofNullable(store));
  }

  /** For a command that always stores. */
  StorePolicy keepingByDefault() {
    return new StorePolicy(!noShrink, Optional.of(store == null ? Path.of(DEFAULT_STORE) : store));
  }
}
