package dev.soundcheck.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The table of commands. */
final class Commands {
  private Commands() {}

  /** Returns each command's class by its name, in the order of the help page. */
  private static Map<String, Class<? extends Subcommand>> table() {
    Map<String, Class<? extends Subcommand>> table = new LinkedHashMap<>();
    // Folds and functions.
    table.put("prove", ProveCommand.class);
    table.put("validate", ValidateCommand.class);
    table.put("run", RunCommand.class);

    // Rules.
    table.put("infer", InferCommand.class);
    table.put("generalize", GeneralizeCommand.class);
    table.put("export", ExportCommand.class);

    // Claims about values.
    table.put("audit", AuditCommand.class);
    table.put("analyze", AnalyzeCommand.class);

    // Rewriting.
    table.put("optimize", OptimizeCommand.class);
    table.put("cycles", CyclesCommand.class);

    // Hunting.
    table.put("suite", SuiteCommand.class);
    table.put("fuzz", FuzzCommand.class);

    // Counterexamples.
    table.put("replay", ReplayCommand.class);

    // The playground.
    table.put("serve", ServeCommand.class);
    // The shell.
    table.put("completion", CompletionCommand.class);
    return table;
  }

  /**
   * Returns a parser for {@code arguments}. Reading a command's annotations is a good part of a
   * short run, so when the first argument names a command, the parser knows only that one.
   */
  static CommandLine parserFor(String... arguments) {
    CommandSpec root = CommandSpec.create().name("soundcheck");
    root.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    root.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    root.usageMessage()
        .description("Proves or breaks what an optimising compiler claims.")
        .synopsisSubcommandLabel("COMMAND")
        .footer(
            "",
            "Example:",
            "  soundcheck prove fold.ll",
            "",
            "Exit status: 0 all proved, 1 something refuted, 2 bad usage or input,",
            "3 something unknown or unsupported, 4 a fault in soundcheck itself.");
    CommandLine parser = new CommandLine(root);
    Map<String, Class<? extends Subcommand>> table = table();
    boolean chosen = arguments.length > 0 && table.containsKey(arguments[0]);
    for (Map.Entry<String, Class<? extends Subcommand>> command : table.entrySet()) {
      if (!chosen || command.getKey().equals(arguments[0])) {
        parser.addSubcommand(command.getKey(), command.getValue());
      }
    }
    // Picocli knows that -1.5 is no option, but not that -inf and -nan are numbers too.
    parser.setUnmatchedOptionsArePositionalParams(
        chosen
            && arguments[0].equals("run")
            && Stream.of(arguments).anyMatch(text -> text.matches("(?i)-(inf|nan|\\d.* \\().*")));
    // An argument that starts with @ is a function's name, and never a file of more arguments.
    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true);
  }

  static String help(CommandLine command) {
    command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false).width(100);
    return command
        .setUsageHelpLongOptionsMaxWidth(24)
        .getUsageMessage(Help.Ansi.OFF)
        .stripTrailing();
  }

  static String version() throws IOException {
    Properties build = new Properties();
    try (InputStream in = Commands.class.getResourceAsStream("build.properties")) {
      build.load(in);
    }
    return "soundcheck " + build.getProperty("version");
  }
}
