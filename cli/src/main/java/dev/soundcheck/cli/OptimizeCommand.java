package dev.soundcheck.cli;

import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.rewriting.OptimizeRun;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "optimize",
    description = {
      "Apply soundcheck's rewrites, or the given rules, and print the IR.",
      "What became of each function goes to standard error. With --format json that is the output,",
      "and the IR goes only to the file named by --output."
    },
    footer = {"", "Example:", "  soundcheck optimize --verify examples/rewrites/clamp.ll"})
final class OptimizeCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE.ll",
      description = "A file, or - for standard input.")
  @Nullable String file;

  @Option(
      names = "--rules",
      paramLabel = "FILE.opt",
      description = "Apply these rules instead. It may be a folder, and may be repeated.")
  List<String> rules = new ArrayList<>();

  @Option(names = "--verify", description = "Check each step, and name the rule at fault.")
  boolean verify;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.ll",
      description = "Write the IR here.")
  @Nullable Path destination;

  @Option(names = "--list-rules", description = "Print soundcheck's own rules, and do no more.")
  boolean listRules;

  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin WidthOptions widths = new WidthOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    if (listRules) {
      noteAllBut(terminal, "with --list-rules", "--list-rules");
      if (file != null) {
        terminal.error("soundcheck: note: " + file + " is not read with --list-rules");
      }
      ShippedRewrites.rules().forEach(rule -> terminal.print(rule.toString().strip() + "\n"));
      return ExitStatus.SUCCESS;
    }
    if (file == null) {
      throw new UsageException("give the file to optimize");
    }
    noteUnusedOptions(terminal);
    InputFile input = new InputFile(file, true);
    List<InputFile> ruleFiles = InputFile.find(rules, ".opt");
    if (ruleFiles.isEmpty() && !rules.isEmpty()) {
      throw new UsageException("there is no .opt file in " + String.join(" or ", rules));
    }
    OrderedExecutor executor = checking.executor();
    List<String> texts = new ArrayList<>();
    ExitStatus status;
    try (Verifier verifier = new Verifier(widths.applyTo(checking.builder()).build())) {
      OptimizeRun run =
          new OptimizeRun(
              new Checker(verifier, storing.keeping()), names.filter(), terminal.in(), verify);
      status =
          output.report(
              output.isJson() ? terminal : terminal.aside(),
              names.ifNothing(file + " defines no function"),
              sink -> run.run(input, ruleFiles, executor, sink).ifPresent(texts::add));
    }
    for (String text : texts) {
      if (destination != null) {
        AtomicFiles.writeOutput(destination, text);
      } else if (!output.isJson()) {
        terminal.out().write(text);
        terminal.flush();
      }
    }
    return status;
  }

  private void noteUnusedOptions(Terminal terminal) {
    if (rules.isEmpty()) {
      noteUnused(terminal, "without --rules", "--width", "--max-width");
    }
    noteWidths(terminal, true);
    if (!verify) {
      noteUnused(
          terminal,
          "without --verify",
          "--timeout",
          "--engine",
          "--disable-undef-input",
          "--disable-poison-input");
    }
    // The user's own rules may loop, which gives a counterexample even without --verify.
    if (!verify && rules.isEmpty()) {
      noteUnused(terminal, "without --verify or --rules", "--seed", "--store", "--no-shrink");
    }
  }
}
