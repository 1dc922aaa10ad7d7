package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code soundcheck}. */
public final class Main {
  /** Commands that do their work on the first thread need as deep a stack as the workers. */
  private static final long STACK_BYTES = 256L << 20;

  private Main() {}

  /** Runs one command, and exits with its status. */
  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    // Otherwise picocli loads these packages, for converters that no option needs.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    Runnable command = () -> System.exit(run(Terminal.ofProcess(), arguments));
    new Thread(null, command, "command", STACK_BYTES).start();
  }

  static int run(Terminal terminal, String... arguments) {
    try {
      ExitStatus status = execute(terminal, arguments);
      terminal.flush();
      return status.code();
    } catch (ParameterException e) {
      terminal.error("soundcheck: error: " + e.getMessage());
      if (e instanceof UnmatchedArgumentException unmatched
          && !unmatched.getSuggestions().isEmpty()) {
        terminal.error("Did you mean " + unmatched.getSuggestions().get(0) + "?");
      }
      terminal.error("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
      return ExitStatus.BAD_INPUT.code();
    } catch (LoudOutput.Failure e) {
      if (!e.isBrokenPipe()) {
        terminal.error("soundcheck: error: cannot write the output: " + e.getMessage());
      }
      return ExitStatus.BAD_INPUT.code();
    } catch (IOException | RuntimeException | Error e) {
      Item failure = Item.failure(Origin.ofFile(""), e);
      new TextOutput(terminal).error(failure);
      return failure.status().code();
    } finally {
      terminal.settle();
    }
  }

  private static ExitStatus execute(Terminal terminal, String... arguments) throws IOException {
    Optional<ProveCommand> plain = PlainProve.parse(arguments);
    if (plain.isPresent()) {
      return plain.get().run(terminal);
    }
    CommandLine parser = Commands.parserFor(arguments);
    ParseResult parsed = parser.parseArgs(arguments);
    ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    if (parsed.isVersionHelpRequested()) {
      terminal.print(Commands.version());
      return ExitStatus.SUCCESS;
    }
    if (parsed.isUsageHelpRequested() || chosen.isUsageHelpRequested()) {
      terminal.print(Commands.help(chosen.commandSpec().commandLine()));
      return ExitStatus.SUCCESS;
    }
    if (chosen.commandSpec().userObject() instanceof Subcommand command) {
      command.parsedAs(chosen);
      return command.run(terminal);
    }
    terminal.error(Commands.help(parser));
    return ExitStatus.BAD_INPUT;
  }
}
