package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.io.InputStream;

/**
 * A pipeline of one {@code opt}.
 *
 * @param passes as {@code -passes} takes them
 */
public record Pipeline(Opt opt, String passes) {
  /** Reads a file, which may be bitcode of this {@code opt}'s. */
  public SourceText read(InputFile file, InputStream standardInput) {
    return file.read(
        standardInput,
        bitcode -> {
          OptResult result = opt.disassemble(bitcode);
          if (!result.succeeded()) {
            throw new InputException(file.name(), result.problem());
          }
          return result.out();
        });
  }

  /** Returns whether {@code opt} takes every pass for one that sees a single function at a time. */
  public boolean isOnFunctions() {
    return opt.print("", "function(" + passes + ")").succeeded();
  }

  /** Returns whether this is one pass, with no adaptor and no parameter. */
  public boolean isOnePass() {
    return passes.matches("[\\w-]+");
  }
}
