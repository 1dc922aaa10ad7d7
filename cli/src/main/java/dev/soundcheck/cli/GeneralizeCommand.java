package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.command.GeneralizeRun;
import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "generalize",
    description = {
      "Turn a concrete pair into the most general rule that is proved.",
      "A wrong pair is refuted, with what would repair it."
    },
    footer = {"", "Example:", "  soundcheck generalize examples/issues/missed-fold.md"})
final class GeneralizeCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file with a @src and a @tgt, a folder to search, or - for standard input.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Also write the rules to FILE.")
  @Nullable Path file;

  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin WidthOptions widths = new WidthOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    noteWidths(terminal, true);
    OrderedExecutor executor = checking.executor();
    List<InputFile> files = ProveRun.find(paths, ".ll");
    try (Verifier verifier = new Verifier(widths.applyTo(checking.builder()).build())) {
      GeneralizeRun run =
          new GeneralizeRun(
              new Checker(verifier, storing.keeping()), names.filter(), terminal.in());
      return output.report(
          terminal,
          names.ifNothing("no .ll file has a @src and a @tgt"),
          sink -> run.run(files, executor, sink, Optional.ofNullable(file)));
    }
  }
}
