package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.command.GeneralizeRun;
import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.ExitStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "generalize",
    description = {
      "Turn a concrete pair into the most general rule that is proved.",
      "A wrong pair is refuted, with what would repair it."
    },
    footer = {"", "Example:", "  soundcheck generalize examples/issues/missed-fold.md"})
final class GeneralizeCommand extends FoldCommand {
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

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    List<InputFile> files = ProveRun.find(paths, ".ll");
    return report(
        terminal,
        "no .ll file has a @src and a @tgt",
        (checker, executor, sink) -> {
          GeneralizeRun run = new GeneralizeRun(checker, names.filter(), terminal.in());
          if (file == null) {
            run.run(files, executor, sink);
          } else {
            run.run(files, executor, sink, file);
          }
        });
  }
}
