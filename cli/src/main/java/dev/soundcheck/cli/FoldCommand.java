package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import picocli.CommandLine.Mixin;

/** The options and the frame of a command that makes rules of folds. */
abstract class FoldCommand extends Subcommand {
  /** The part in which the commands differ. */
  interface Work {
    void run(Checker checker, OrderedExecutor executor, Sink sink) throws IOException;
  }

  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin WidthOptions widths = new WidthOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  /**
   * Does the work, and prints its results.
   *
   * @param ifNothing the error to give if there is no result
   */
  ExitStatus report(Terminal terminal, String ifNothing, Work work) throws IOException {
    noteWidths(terminal, true);
    OrderedExecutor executor = checking.executor();
    try (Verifier verifier = new Verifier(widths.applyTo(checking.builder()).build())) {
      Checker checker = new Checker(verifier, storing.keeping());
      return output.report(
          terminal, names.ifNothing(ifNothing), sink -> work.run(checker, executor, sink));
    }
  }
}
