package dev.soundcheck.cli;

import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.result.UsageException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which of LLVM's {@code opt} programs is run, and for how long. */
final class OptOptions {
  @Option(names = "--opt", paramLabel = "EXE", description = "LLVM's opt, such as opt-22.")
  @Nullable String executable;

  @Option(
      names = "--opt-timeout",
      paramLabel = "SECONDS",
      description = "For one run of opt. Default: 60.")
  @Nullable Double timeout;

  Optional<Opt> opt() {
    if (executable == null) {
      return Optional.empty();
    }
    Opt opt = new Opt(executable);
    return Optional.of(
        timeout == null ? opt : opt.withTime(EffortOptions.duration("--opt-timeout", timeout)));
  }

  Opt required() {
    return opt()
        .orElseThrow(() -> new UsageException("name LLVM's opt with --opt, as in --opt opt-22"));
  }
}
