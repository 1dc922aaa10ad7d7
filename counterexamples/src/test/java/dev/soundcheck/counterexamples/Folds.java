package dev.soundcheck.counterexamples;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import java.util.List;

/** Wrong folds for the tests. */
final class Folds {
  private Folds() {}

  /** Returns the claim that one body may replace another, both under {@code header}. */
  static Refinement claim(String header, String source, String target) {
    String declarations = "\n}\ndeclare void @use(i32)\ndeclare i32 @next()\n";
    return new Refinement(
        IrReader.function("define " + header + " {\n" + source + declarations),
        IrReader.function("define " + header + " {\n" + target + declarations));
  }

  /** Returns the fold that adds {@code nsw} to {@code x + step} at i8, refuted by {@code x}. */
  static Mismatch overflow(int step, int x) {
    String body = "%r = add i8 %x, " + step + "\nret i8 %r";
    return new Mismatch(
        claim("i8 @f(i8 %x)", body, body.replace("add", "add nsw")),
        Inputs.of(List.of(Constant.of(new Type.Int(8), x))));
  }
}
