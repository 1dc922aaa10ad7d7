package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.NameFilter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Which rules or functions are looked at. */
final class NameOption {
  @Option(
      names = "--name",
      paramLabel = "GLOB",
      description = "Only these rules or functions. May be repeated.")
  List<String> globs = new ArrayList<>();

  NameFilter filter() {
    return new NameFilter(globs);
  }
}
