package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.audit.AuditRun;
import dev.soundcheck.runner.internal.check.Checker;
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
    name = "audit",
    customSynopsis = {
      "soundcheck audit [OPTIONS] --opt EXE PATH...",
      "       soundcheck audit [OPTIONS] --saved OUTPUT FILE.ll"
    },
    description = "Check the ranges, flags and trip counts that LLVM's ScalarEvolution prints.",
    footer = {"", "Example:", "  soundcheck audit --opt opt-22 examples/audit/twins.ll"})
final class AuditCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Files and folders. - is standard input.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--saved",
      paramLabel = "OUTPUT",
      description = "Read what print<scalar-evolution> wrote for FILE.ll, rather than run it.")
  @Nullable String saved;

  @Option(
      names = "--precision",
      description = "Also list the ranges that soundcheck proves tighter than LLVM's.")
  boolean precision;

  @Mixin OptOptions program = new OptOptions();
  @Mixin NameOption names = new NameOption();
  @Mixin CheckOptions checking = new CheckOptions();
  @Mixin StoreOptions storing = new StoreOptions();
  @Mixin ShardOption sharing = new ShardOption();
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  ExitStatus run(Terminal terminal) throws IOException {
    noteUnused(terminal, "as an audit takes no argument to be undef", "--disable-undef-input");
    if (saved != null && program.executable == null) {
      noteUnused(terminal, "without --opt", "--opt-timeout");
    } else if (saved != null && storing.noShrink) {
      noteUnused(terminal, "with --saved and --no-shrink", "--opt", "--opt-timeout");
    }
    List<InputFile> all = InputFile.find(paths, ".ll");
    List<InputFile> files = sharing.shard().of(all);
    String nothing =
        files.size() < all.size()
            ? ""
            : names.ifNothing("LLVM says nothing of any integer or loop in these files");
    OrderedExecutor executor = checking.executor();
    try (Verifier verifier = new Verifier(checking.builder().build())) {
      AuditRun run =
          new AuditRun(
              new Checker(verifier, storing.keeping()), names.filter(), terminal.in(), precision);
      if (saved == null) {
        Opt opt = program.required();
        return output.report(terminal, nothing, sink -> run.ask(files, opt, executor, sink));
      }
      InputFile printed = new InputFile(saved, true);
      if (all.size() != 1 || files.size() != 1 || files.get(0).equals(printed)) {
        throw new UsageException(
            "--saved takes opt's output for one other file, as in --saved f.txt f.ll");
      }
      return output.report(
          terminal,
          nothing,
          sink -> run.read(files.get(0), printed, program.opt(), executor, sink));
    }
  }
}
