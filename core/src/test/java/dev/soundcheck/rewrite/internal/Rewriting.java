package dev.soundcheck.rewrite.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.RuleReader;
import java.util.ArrayList;
import java.util.List;

/** Runs the rewriter on functions given as text. */
public final class Rewriting {
  private Rewriting() {}

  /** Returns a function of {@code parameters} whose lines are separated by semicolons. */
  public static IrFunction function(String type, String parameters, String body) {
    return IrReader.function(
        "declare void @use(...)\ndeclare <2 x i8> @same(<2 x i8> returned)\ndefine "
            + type
            + " @f("
            + parameters
            + ") {\n"
            + body.replace(';', '\n')
            + "\n}\n!0 = !{!\"branch_weights\", i32 9, i32 1}\n");
  }

  /** Returns the instructions after a run to a fixed point, separated by semicolons. */
  static String after(List<Rewrite> rewrites, IrFunction function) {
    Rewritten run = Rewriter.of(rewrites).run(function);
    assertEquals(Rewritten.Stop.FIXED_POINT, run.stop());
    Validator.requireValid(run.function());
    return text(run.function());
  }

  static String text(IrFunction function) {
    List<String> lines = new ArrayList<>();
    for (Block block : function.blocks()) {
      if (function.blocks().size() > 1) {
        lines.add(block.label() + ":");
      }
      block.instructions().forEach(i -> lines.add(i.withMetadata(Metadata.NONE).toString()));
    }
    return String.join("; ", lines);
  }

  static List<Rewrite> rule(String lines) {
    return List.of(Rewrite.of(RuleReader.rule(lines.replace(';', '\n'))));
  }

  static void assertUnchanged(List<Rewrite> rewrites, IrFunction function) {
    assertEquals(text(function), after(rewrites, function));
  }
}
