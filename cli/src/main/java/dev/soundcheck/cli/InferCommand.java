package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.command.InferRun;
import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.result.ExitStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "infer",
    description = {
      "Find the precondition a fold needs and the flags its target may keep.",
      "Each rule or pair gets its own verdict, and under it suggestions that have been proved."
    },
    footer = {"", "Example:", "  soundcheck infer examples/rules/wrong.opt"})
final class InferCommand extends FoldCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file of rules or pairs, a folder to search, or - for standard input.")
  List<String> paths = new ArrayList<>();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    return report(
        terminal,
        "no file has a rule or a pair",
        (checker, executor, sink) ->
            new InferRun(checker, names.filter(), terminal.in())
                .run(ProveRun.find(paths), executor, sink));
  }
}
