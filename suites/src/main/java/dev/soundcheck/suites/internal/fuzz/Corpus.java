package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.text.InputException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The user's own functions, as material for mutation. */
public final class Corpus {
  private Corpus() {}

  /**
   * Returns the text of each modelled function in the {@code .ll} files at {@code paths}.
   *
   * @param floats whether to take the functions that have floats too
   * @param warnings told of each file that cannot be read
   */
  public static List<String> read(
      List<String> paths, boolean floats, InputStream standardInput, Consumer<String> warnings) {
    Set<String> functions = new LinkedHashSet<>();
    for (InputFile file : InputFile.find(paths, ".ll")) {
      try {
        for (IrFunction function : IrReader.read(file.read(standardInput)).functions()) {
          if (function.unmodelled().isEmpty() && (floats || !Floats.occurIn(function))) {
            functions.add(IrPrinter.print(function));
          }
        }
      } catch (InputException e) {
        warnings.accept("skipped " + e.headline());
      }
    }
    return List.copyOf(functions);
  }
}
