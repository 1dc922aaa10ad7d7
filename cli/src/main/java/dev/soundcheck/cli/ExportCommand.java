package dev.soundcheck.cli;

import dev.soundcheck.counterexamples.internal.export.Format;
import dev.soundcheck.runner.internal.command.ExportRun;
import dev.soundcheck.runner.internal.command.LitChecker;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = {
      "Write a rule or counterexample for another tool.",
      "alive2 is a @src and @tgt proof, lit a set of InstCombine tests, junit a regression test,",
      "smt2 the query, and markdown the text for a pull request.",
      "With --opt, lit tests get the CHECK lines that it passes."
    },
    footer = {
      "",
      "Example:",
      "  soundcheck export --to alive2 --name mul-to-shl examples/rules/right.opt"
    })
final class ExportCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Rules, pairs or counterexamples: a file, a folder, or - for standard input.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FORM",
      description = "lit, alive2, junit, smt2 or markdown.")
  @Nullable Format to;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "Write a file for each into DIR. Default: one document on standard output.")
  @Nullable Path folder;

  @Mixin OptOptions opt = new OptOptions();
  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin WidthOptions widths = new WidthOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    OrderedExecutor executor = checking.executor();
    List<InputFile> files = InputFile.find(paths, ".opt", ".ll", ".txt");
    try (Verifier verifier = new Verifier(widths.applyTo(checking.builder()).build())) {
      Optional<LitChecker> checker =
          opt.opt()
              .filter(unused -> to == Format.LIT)
              .map(program -> new LitChecker(program, verifier, terminal::error));
      ExportRun run =
          new ExportRun(
              Objects.requireNonNull(to),
              verifier,
              names.filter(),
              terminal.in(),
              checker,
              new TextOutput(terminal)::error);
      ExitStatus status =
          folder == null
              ? run.toStream(files, executor, terminal.out())
              : run.toFolder(files, executor, folder, file -> terminal.print(file.toString()));
      terminal.flush();
      noteWidths(terminal, run.sawRule());
      if (to != Format.LIT) {
        noteUnused(terminal, "without --to lit", "--opt", "--opt-timeout");
      } else if (checker.isEmpty()) {
        noteUnused(terminal, "without --opt", "--opt-timeout");
      }
      // Of a pair, a JUnit test and a text need the verdict. A stored entry has its verdict
      // already.
      if (!run.sawRule()
          && !(run.sawPair() && to == Format.JUNIT)
          && to != Format.MARKDOWN
          && checker.isEmpty()) {
        String why = "as this export checks nothing";
        noteUnused(terminal, why, "--timeout", "--seed", "--engine", "--disable-undef-input");
        if (to != Format.SMT2) {
          noteUnused(terminal, why, "--disable-poison-input");
        }
      }
      return status;
    }
  }
}
