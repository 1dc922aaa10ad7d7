package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.report.Reports;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.IoErrors;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.PassTable;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.Totals;
import dev.soundcheck.runner.internal.schedule.ShutdownHook;
import dev.soundcheck.verify.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where results go, and in what form. */
final class OutputOptions {
  /** A run that makes results. */
  interface Run {
    void into(Sink sink) throws IOException;
  }

  @Mixin FormatOption format = new FormatOption();

  @Option(names = "--report", paramLabel = "FILE.html", description = "Also write a web page.")
  @Nullable Path html;

  @Option(
      names = "--junit-xml",
      paramLabel = "FILE",
      description = "Also write XML for CI systems.")
  @Nullable Path junitXml;

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  private @Nullable Sink ownText;
  private @Nullable PassTable passTable;

  /** Replaces the text of each result that is no error, and leaves out the totals. */
  void printWith(Sink printer) {
    ownText = printer;
  }

  /** Ends the text with a table of the results by pass. */
  void tabulatePasses() {
    passTable = new PassTable();
  }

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
    if (html == null && junitXml == null) {
      return print(terminal, ifNothing, run, item -> {});
    }
    Reports reports = new Reports(Objects.requireNonNull(command).qualifiedName(), html, junitXml);
    ShutdownHook hook = new ShutdownHook(() -> write(reports, Reports.INTERRUPTED, terminal));
    ExitStatus status;
    try {
      status = print(terminal, ifNothing, run, reports);
    } catch (IOException | RuntimeException | Error e) {
      write(reports, "the run ended with an error", terminal);
      hook.cancel();
      throw e;
    }
    status = status.and(write(reports, "", terminal));
    hook.cancel();
    return status;
  }

  private static ExitStatus write(Reports reports, String incomplete, Terminal terminal) {
    try {
      if (incomplete.isEmpty()) {
        reports.write();
      } else {
        reports.writeIncomplete(incomplete);
      }
      return ExitStatus.SUCCESS;
    } catch (IOException e) {
      terminal.error("soundcheck: error: " + IoErrors.describe(e));
      return ExitStatus.BAD_INPUT;
    }
  }

  private ExitStatus print(Terminal terminal, String ifNothing, Run run, Sink reports)
      throws IOException {
    Totals totals = new Totals();
    Sink printer = format.printer(terminal);
    ProgressBar bar = new ProgressBar(terminal);
    run.into(
        new Sink() {
          @Override
          public void accept(Item item) {
            totals.accept(item);
            reports.accept(item);
            if (passTable != null) {
              passTable.accept(item);
            }
            terminal.settle();
            (ownText == null || isJson() || item.verdict() == Verdict.ERROR ? printer : ownText)
                .accept(item);
            terminal.flush();
          }

          @Override
          public void progress(double fraction, String status) {
            bar.update(fraction, status.isEmpty() ? totals : status);
          }

          @Override
          public void summarySoFar(Item summary) {
            reports.summarySoFar(summary);
          }

          @Override
          public void remark(String line) {
            terminal.error(line);
          }
        });
    terminal.settle();
    if (totals.items() == 0 && !ifNothing.isEmpty()) {
      terminal.error("soundcheck: error: " + ifNothing);
      return ExitStatus.BAD_INPUT;
    }
    if (!isJson() && passTable != null && !passTable.rows().isEmpty()) {
      terminal.print("\n" + String.join("\n", passTable.lines()));
    }
    if (!isJson() && ownText == null && totals.items() > 1) {
      terminal.print(totals.toString());
    }
    return totals.status();
  }
}
