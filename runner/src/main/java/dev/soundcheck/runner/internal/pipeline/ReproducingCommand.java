package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.result.Evidence;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import java.util.Optional;

/** Writes the command for a POSIX shell that shows a refuted step again. */
final class ReproducingCommand {
  /** A longer function is not written into a command. */
  private static final int MOST_LINES = 40;

  private ReproducingCommand() {}

  /** Returns a command that runs one pass on the source of a counterexample. */
  static Optional<String> ofPass(Pipeline pass, Evidence evidence) {
    String validate = "soundcheck validate " + flags(pass);
    if (!evidence.storedAt().isEmpty()) {
      return Optional.of(validate + " --name src " + path(evidence.storedAt()));
    }
    return evidence
        .refutation()
        .map(Refutation::claim)
        .filter(Refinement.class::isInstance)
        .map(claim -> IrPrinter.print(((Refinement) claim).source()).strip())
        .filter(source -> source.lines().count() <= MOST_LINES)
        .map(source -> "printf %s " + quoted(source) + " | " + validate + " -");
  }

  /** Returns a command that follows one function through the whole pipeline. */
  static String ofPipeline(Pipeline pipeline, Origin origin) {
    return "soundcheck validate --each-pass "
        + flags(pipeline)
        + " --name "
        + quoted("@" + origin.name())
        + " "
        + path(origin.file());
  }

  private static String flags(Pipeline pipeline) {
    return "--opt "
        + quoted(pipeline.opt().executable())
        + " --passes "
        + quoted(pipeline.passes());
  }

  private static String path(String file) {
    return quoted(file.matches("[-@].+") ? "./" + file : file);
  }

  private static String quoted(String word) {
    return word.matches("[\\w./,+@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
