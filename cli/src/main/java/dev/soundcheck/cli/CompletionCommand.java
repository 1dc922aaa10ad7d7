package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.ExitStatus;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a script with which Bash and Zsh complete commands and options.",
    footer = {"", "Example:", "  source <(soundcheck completion)"})
final class CompletionCommand extends Subcommand {
  @Override
  ExitStatus run(Terminal terminal) {
    terminal.print(AutoComplete.bash("soundcheck", Commands.parserFor()));
    return ExitStatus.SUCCESS;
  }
}
