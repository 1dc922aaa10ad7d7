package dev.soundcheck.cli;

import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.verify.Options;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The widths at which a rule is tried. */
final class WidthOptions {
  @Option(
      names = "--max-width",
      paramLabel = "N",
      description = "The widest integer tried for a rule's free types. Default: 64.")
  @Nullable Integer maxWidth;

  @Option(
      names = "--width",
      paramLabel = "N",
      description = "The only integer tried for a rule's free types.")
  @Nullable Integer width;

  Options.Builder applyTo(Options.Builder options) {

    Integer widest = width != null ? width : maxWidth;
    if (widest == null) {
      return options;
    }
    if (widest < 1 || widest > RuleReader.WIDEST) {
      throw new UsageException("a width must be from 1 to " + RuleReader.WIDEST);
    }
    return options.widths(width != null ? widest : 1, widest);
  }
}
