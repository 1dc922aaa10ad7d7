package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.report.JsonLines;
import dev.soundcheck.runner.internal.result.Sink;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The form of standard output. */
final class FormatOption {
  enum Format {
    TEXT,
    JSON;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--format",
      paramLabel = "text|json",
      description = "json is one object a line on standard output. Default: text.")
  Format format = Format.TEXT;

  boolean isJson() {
    return format == Format.JSON;
  }

  Sink printer(Terminal terminal) {
    return isJson() ? new JsonLines(terminal.out()) : new TextOutput(terminal);
  }
}
