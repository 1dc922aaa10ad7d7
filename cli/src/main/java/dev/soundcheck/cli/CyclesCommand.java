package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.rewriting.CyclesRun;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "cycles",
    description = {
      "Find rules that rewrite each other for ever.",
      "Each cycle comes with an input on which the rewriter loops."
    },
    footer = {"", "Example:", "  soundcheck cycles examples/rewrites/ping-pong.opt"})
final class CyclesCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file of rules, a folder to search, or - for standard input.")
  List<String> paths = new ArrayList<>();

  @Mixin NameOption names = new NameOption();
  @Mixin EffortOptions checking = new EffortOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    OrderedExecutor executor = checking.executor();
    List<InputFile> files = InputFile.find(paths, ".opt");
    try (Verifier verifier = new Verifier(checking.builder().build())) {
      CyclesRun run =
          new CyclesRun(new Checker(verifier, storing.keeping()), names.filter(), terminal.in());
      return output.report(
          terminal,
          names.ifNothing("no .opt file has a rule that can be applied"),
          sink -> run.run(files, executor, sink));
    }
  }
}
