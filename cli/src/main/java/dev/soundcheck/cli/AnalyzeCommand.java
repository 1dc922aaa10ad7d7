package dev.soundcheck.cli;

import dev.soundcheck.analysis.Analyzer;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.command.AnalyzeRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.report.JsonLines;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "analyze",
    description = {
      "Print ranges, recurrences and trip counts.",
      "Each fact comes with the rule that gave it, and --verify checks each."
    },
    footer = {"", "Example:", "  soundcheck analyze --verify examples/analyses/swapped-phis.ll"})
final class AnalyzeCommand extends Subcommand {
  /** A fact longer than this does not push the other facts' rules to the right. */
  private static final int WIDEST_COLUMN = 56;

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file, a folder to search, or - for standard input.")
  List<String> paths = new ArrayList<>();

  @Option(names = "--verify", description = "Prove or refute each fact.")
  boolean verify;

  @Option(
      names = "--phi-cycle-limit",
      paramLabel = "N",
      description = "The most phis in a cycle that is treated as a whole. Default: 8.")
  int phiCycleLimit = Analyzer.DEFAULT_PHI_CYCLE_LIMIT;

  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    if (phiCycleLimit < 0) {
      throw new UsageException("--phi-cycle-limit must not be negative");
    }
    Options options = checking.builder().build();
    Analyzer analyzer =
        Analyzer.standard()
            .withPhiCycleLimit(phiCycleLimit)
            .withUndefArguments(options.undefInputs());
    AnalyzeRun run = new AnalyzeRun(analyzer, names.filter(), terminal.in());
    OrderedExecutor executor = checking.executor();
    List<InputFile> files = InputFile.find(paths, ".ll");
    if (!verify) {
      return list(run, files, executor, terminal);
    }
    try (Verifier verifier = new Verifier(options)) {
      Checker checker = new Checker(verifier, storing.keeping());
      return output.report(
          terminal,
          names.ifNothing("the analyses found no fact"),
          sink -> run.verify(files, checker, executor, sink));
    }
  }

  private ExitStatus list(
      AnalyzeRun run, List<InputFile> files, OrderedExecutor executor, Terminal terminal) {
    noteAllBut(
        terminal,
        "without --verify",
        "--phi-cycle-limit",
        "--name",
        "--jobs",
        "--disable-undef-input",
        "--format");
    Sink errors = output.format.printer(terminal);
    JsonLines json = output.isJson() ? new JsonLines(terminal.out()) : null;
    List<ExitStatus> statuses = new ArrayList<>();
    run.list(
        files,
        executor,
        listing -> {
          statuses.add(listing.error().map(error -> error.status()).orElse(ExitStatus.SUCCESS));
          if (listing.error().isPresent()) {
            errors.accept(listing.error().get());
          } else if (json != null) {
            listing.findings().forEach(finding -> json.write(finding.fields()));
          } else {
            terminal.print(text(listing));
          }
        });
    return statuses.stream()
        .reduce(ExitStatus::and)
        .orElseThrow(() -> new UsageException(names.ifNothing("no .ll file defines a function")));
  }

  private static String text(AnalyzeRun.Listing listing) {
    StringBuilder text = new StringBuilder(Names.global(listing.origin().name()));
    text.append("  (").append(listing.origin().position()).append(')');
    int column =
        listing.findings().stream()
            .mapToInt(finding -> finding.statement().toString().length())
            .filter(length -> length <= WIDEST_COLUMN)
            .max()
            .orElse(0);
    for (AnalyzeRun.Finding finding : listing.findings()) {
      String fact = finding.statement().toString();
      text.append("\n  ").append(fact).append(" ".repeat(Math.max(0, column - fact.length()) + 2));
      text.append(finding.rule());
    }
    return text.append(listing.findings().isEmpty() ? "\n  nothing is known" : "").toString();
  }
}
