package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.command.ValidateRun;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.pipeline.EachPassRun;
import dev.soundcheck.runner.internal.pipeline.Pipeline;
import dev.soundcheck.runner.internal.pipeline.StepTime;
import dev.soundcheck.runner.internal.result.ExitStatus;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "validate",
    customSynopsis = {
      "soundcheck validate [OPTIONS] BEFORE.ll AFTER.ll",
      "       soundcheck validate [OPTIONS] [--each-pass] --opt EXE --passes P PATH..."
    },
    description = "Check that each function after a transformation refines the one before.",
    footer = {
      "",
      "Examples:",
      "  soundcheck validate examples/folds/clamp.src.ll examples/folds/clamp.tgt.ll",
      "  soundcheck validate --opt opt-22 --passes instcombine examples/folds/clamp.src.ll",
      "  soundcheck validate --each-pass --opt opt-22 --passes 'default<O2>' examples/passes/wide-product.ll"
    })
final class ValidateCommand extends Subcommand {

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "Two files; with --opt, any files, bitcode too, and folders. - is standard input.")
  List<String> paths = new ArrayList<>();

  @Option(names = "--passes", paramLabel = "P", description = "What opt runs, as for its -passes.")
  @Nullable String passes;

  @Option(
      names = "--each-pass",
      description =
          "Check each step of the passes that changed a function. Without --timeout, a step has 2 to 10 seconds, by its size.")
  boolean eachPass;

  @Option(
      names = "--save-steps",
      paramLabel = "DIR",
      description = "With --each-pass, write each step that is not proved as a pair of modules.")
  @Nullable Path savedSteps;

  @Mixin OptOptions program = new OptOptions();
  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin ShardOption sharing = new ShardOption();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {

    try (Verifier verifier = new Verifier(checking.builder().build())) {
      Checker checker = new Checker(verifier, storing.keeping());
      ValidateRun run = new ValidateRun(checker, names.filter(), terminal.in());
      if (!eachPass) {
        noteUnused(terminal, "without --each-pass", "--save-steps");
      }
      String nothing = names.ifNothing("no .ll file defines a function");
      return program.opt().isPresent() || passes != null || eachPass
          ? transform(checker, run, nothing, terminal)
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

  private ExitStatus transform(Checker checker, ValidateRun run, String nothing, Terminal terminal)
      throws IOException {
    Opt opt = program.required();
    if (passes == null) {
      throw new UsageException("name what opt should run, as in --passes instcombine");
    }
    Pipeline pipeline = new Pipeline(opt, passes);
    OrderedExecutor executor = checking.executor();
    List<InputFile> all = InputFile.find(paths, ".ll", ".bc");
    List<InputFile> files = sharing.shard().of(all);
    String ifNothing = files.size() < all.size() ? "" : nothing;
    if (!eachPass) {
      return output.report(
          terminal, ifNothing, sink -> run.transform(files, pipeline, executor, sink));
    }
    EachPassRun.Keeping keeping =
        new EachPassRun.Keeping(output.html != null, Optional.ofNullable(savedSteps));
    StepTime time = isGiven("--timeout") ? StepTime.WHOLE : StepTime.BY_SIZE;
    EachPassRun steps =
        new EachPassRun(checker, pipeline, names.filter(), time, keeping, terminal.in());
    output.tabulatePasses();
    return output.report(terminal, ifNothing, sink -> steps.run(files, executor, sink));
  }
}
