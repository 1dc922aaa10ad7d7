package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.command.ValidateRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    customSynopsis = {
      "soundcheck validate [OPTIONS] BEFORE.ll AFTER.ll",
      "       soundcheck validate [OPTIONS] --opt EXE --passes P PATH..."
    },
    description = "Check that each function after a transformation refines the one before.",
    footer = {
      "",
      "Examples:",
      "  soundcheck validate examples/folds/clamp.src.ll examples/folds/clamp.tgt.ll",
      "  soundcheck validate --opt opt-22 --passes instcombine examples/folds/clamp.src.ll"
    })
final class ValidateCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Two files; with --opt, any files and folders. - is standard input.")
  List<String> paths = new ArrayList<>();

  @Option(names = "--passes", paramLabel = "P", description = "What opt runs, as for its -passes.")
  @Nullable String passes;

  @Mixin OptOptions program = new OptOptions();
  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin ShardOption sharing = new ShardOption();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    try (Verifier verifier = new Verifier(checking.builder().build())) {
      ValidateRun run =
          new ValidateRun(new Checker(verifier, storing.keeping()), names.filter(), terminal.in());
      String nothing = names.ifNothing("no .ll file defines a function");
      return program.opt().isPresent() || passes != null
          ? transform(run, nothing, terminal)
          : compare(run, nothing, terminal);
    }
  }

  private ExitStatus compare(ValidateRun run, String nothing, Terminal terminal)
      throws IOException {
    if (paths.size() != 2) {
      throw new UsageException("validate takes BEFORE.ll and AFTER.ll, or else --opt and --passes");
    }
    noteUnused(terminal, "without --opt", "--shard", "--opt-timeout");
    OrderedExecutor executor = checking.executor();
    InputFile before = new InputFile(paths.get(0), true);
    InputFile after = new InputFile(paths.get(1), true);
    return output.report(terminal, nothing, sink -> run.compare(before, after, executor, sink));
  }

  private ExitStatus transform(ValidateRun run, String nothing, Terminal terminal)
      throws IOException {
    Opt opt = program.required();
    String pipeline = passes;
    if (pipeline == null) {
      throw new UsageException("name what opt should run, as in --passes instcombine");
    }
    OrderedExecutor executor = checking.executor();
    List<InputFile> all = InputFile.find(paths, ".ll");
    List<InputFile> files = sharing.shard().of(all);
    return output.report(
        terminal,
        files.size() < all.size() ? "" : nothing,
        sink -> run.transform(files, opt, pipeline, executor, sink));
  }
}
