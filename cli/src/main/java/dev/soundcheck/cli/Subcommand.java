package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.ExitStatus;
import java.io.IOException;
import picocli.CommandLine.Option;

/**
 * One command. It declares its options and hands them to the runner; {@link Commands} lists it. A
 * {@link dev.soundcheck.runner.internal.result.UsageException} or an {@link IOException} that it
 * throws is printed as an error, and anything else as a fault in soundcheck.
 */
abstract class Subcommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  abstract ExitStatus run(Terminal terminal) throws IOException;
}
