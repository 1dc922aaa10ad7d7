package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.ExitStatus;
import dev.soundcheck.runner.internal.Item;
import dev.soundcheck.runner.internal.Sink;
import dev.soundcheck.runner.internal.Totals;
import java.io.IOException;
import picocli.CommandLine.Mixin;

/** Where results go, and in what form. */
final class OutputOptions {
  /** A run that makes results. */
  interface Run {
    void into(Sink sink) throws IOException;
  }

  @Mixin FormatOption format = new FormatOption();

  boolean isJson() {
    return format.isJson();
  }

  /** As the other {@code report}, for a run in which no result at all is no mistake. */
  ExitStatus report(Terminal terminal, Run run) throws IOException {
    return report(terminal, "", run);
  }

  /**
   * Prints the results of {@code run} as they come, with a progress bar, and then their totals.
   *
   * @param ifNothing the error to give if there is no result
   */
  ExitStatus report(Terminal terminal, String ifNothing, Run run) throws IOException {
    Totals totals = new Totals();
    Sink printer = format.printer(terminal);
    ProgressBar bar = new ProgressBar(terminal);
    run.into(
        new Sink() {
          @Override
          public void accept(Item item) {
            totals.accept(item);
            terminal.settle();
            printer.accept(item);
            terminal.flush();
          }

          @Override
          public void progress(double fraction, String status) {
            bar.update(fraction, status.isEmpty() ? totals : status);
          }

          @Override
          public void remark(String line) {
            terminal.error(line);
          }
        });
    if (totals.items() == 0 && !ifNothing.isEmpty()) {
      terminal.error("soundcheck: error: " + ifNothing);
      return ExitStatus.BAD_INPUT;
    }
    if (!isJson() && totals.items() > 1) {
      terminal.print(totals.toString());
    }
    return totals.status();
  }
}
