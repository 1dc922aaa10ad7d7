package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.input.NameFilter;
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

  /** Returns the error for a run without results, given the cause where there is no filter. */
  String ifNothing(String cause) {
    return "nothing to check: " + (globs.isEmpty() ? cause : "no name matches " + filter());
  }

  NameFilter filter() {
    return new NameFilter(globs);
  }
}
