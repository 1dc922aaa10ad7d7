package dev.soundcheck.verify.internal.claim.rule.lift;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.text.SourceText;
import java.util.stream.Collectors;

/** Makes pairs from bodies whose lines end in semicolons. */
public final class Pairs {
  private Pairs() {}

  /**
   * Lifts a pair. The signature is the result's type and the parameters, as in {@code i8 (i8 %x)}.
   */
  public static LiftedPair lift(String signature, String source, String target) {
    String text =
        "declare i8 @get()\ndeclare void @use(i8)\n"
            + define(signature, "src", source)
            + define(signature, "tgt", target);
    IrModule module = IrReader.read(SourceText.of(text, "test"));
    return LiftedPair.of(
        "fold", module.function("src").orElseThrow(), module.function("tgt").orElseThrow());
  }

  /** Returns a rule on one line, without its name. */
  public static String line(Rule rule) {
    return rule.toString().lines().skip(1).map(String::strip).collect(Collectors.joining("; "));
  }

  private static String define(String signature, String name, String body) {
    return "define "
        + signature.replaceFirst("\\(", "@" + name + "(")
        + " {\n"
        + body.replace(';', '\n')
        + "\n}\n";
  }
}
