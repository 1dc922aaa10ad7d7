package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prove",
    description = {
      "Check rules, function pairs and claims.",
      "*.opt holds rules. NAME.src.ll and NAME.tgt.ll hold functions that are paired by name.",
      "Any other *.ll holds @src and @tgt pairs, and claims."
    },
    footer = {"", "Example:", "  soundcheck prove examples/folds/select-to-and.ll"})
final class ProveCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file, a folder to search, or - for standard input.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--semantics",
      paramLabel = "LANGUAGE",
      description = "Whose meaning rules have: ${COMPLETION-CANDIDATES}. Default: llvm.")
  Semantics semantics = Semantics.LLVM;

  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin WidthOptions widths = new WidthOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin ShardOption sharing = new ShardOption();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    OrderedExecutor executor = checking.executor();
    List<InputFile> all = ProveRun.find(paths);
    List<InputFile> files = sharing.shard().of(all);
    try (Verifier verifier = new Verifier(widths.applyTo(checking.builder()).build())) {
      ProveRun run =
          new ProveRun(
              new Checker(verifier, storing.keeping()), names.filter(), semantics, terminal.in());
      ExitStatus status =
          output.report(
              terminal,
              files.size() < all.size()
                  ? ""
                  : names.ifNothing("no .ll or .opt file has a rule, pair or claim"),
              sink -> run.run(files, executor, sink));
      noteWidths(terminal, run.sawRule());
      return status;
    }
  }
}
