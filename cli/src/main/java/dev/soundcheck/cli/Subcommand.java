package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.ExitStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

/**
 * A command, which declares its options and hands them to the runner. {@link Commands} lists each.
 * A {@link dev.soundcheck.runner.internal.result.UsageException} or an {@link IOException} that a
 * command throws is printed as an error, and anything else as a fault in soundcheck.
 */
abstract class Subcommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** The longest name of each option that was given, and has had no note yet. */
  private final Set<String> given = new LinkedHashSet<>();

  abstract ExitStatus run(Terminal terminal) throws IOException;

  /** Records which options the user gave, which their values do not show. */
  void parsedAs(ParseResult parsed) {
    parsed.matchedOptions().forEach(option -> given.add(option.longestName()));
  }

  /**
   * Notes that each of {@code options} that was given cannot affect this run. Such an option is
   * never refused, since a script may pass one set of options to many runs.
   *
   * @param why ends the sentence "--option has no effect"
   */
  void noteUnused(Terminal terminal, String why, String... options) {
    for (String option : options) {
      if (given.remove(option)) {
        terminal.error("soundcheck: note: " + option + " has no effect " + why);
      }
    }
  }

  boolean isGiven(String option) {
    return given.contains(option);
  }

  /** As {@link #noteUnused}, for every given option but those that are {@code used}. */
  void noteAllBut(Terminal terminal, String why, String... used) {
    List<String> others = new ArrayList<>(given);
    others.removeAll(List.of(used));
    noteUnused(terminal, why, others.toArray(String[]::new));
  }

  /** Notes the width options that cannot affect a run, which did or did not meet a rule. */
  void noteWidths(Terminal terminal, boolean sawRule) {
    if (!sawRule) {
      noteUnused(
          terminal, "without a rule; functions have their own types", "--width", "--max-width");
    } else if (given.contains("--width")) {
      noteUnused(terminal, "with --width", "--max-width");
    }
  }
}
