package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.command.InferRun;
import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "infer",
    description = {
      "Find the precondition a fold needs and the flags its target may keep.",
      "Each rule or pair gets its own verdict, and under it suggestions that have been proved."
    },
    footer = {"", "Example:", "  soundcheck infer examples/rules/wrong.opt"})
final class InferCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file of rules or pairs, a folder to search, or - for standard input.")
  List<String> paths = new ArrayList<>();

  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin WidthOptions widths = new WidthOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    noteWidths(terminal, true);
    OrderedExecutor executor = checking.executor();
    List<InputFile> files = ProveRun.find(paths);
    try (Verifier verifier = new Verifier(widths.applyTo(checking.builder()).build())) {
      InferRun run =
          new InferRun(new Checker(verifier, storing.keeping()), names.filter(), terminal.in());
      return output.report(
          terminal,
          names.ifNothing("no file has a rule or a pair"),
          sink -> run.run(files, executor, sink));
    }
  }
}
