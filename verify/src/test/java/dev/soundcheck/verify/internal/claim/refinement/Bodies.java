package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;

/** Reads functions that are written on one line, with {@code |} between the instructions. */
public final class Bodies {
  private static final String DECLARATIONS =
      """
      declare void @use(i4)
      declare void @use2(i4, i4)
      declare void @quiet(i4) willreturn nounwind
      declare noundef i1 @more()
      declare i4 @same(i4 returned)
      declare i4 @pure(i4) memory(none) willreturn nounwind
      declare i4 @partial(i4) memory(none) nounwind
      declare i32 @ffs(i32)
      declare i4 @safe(i4) memory(none) willreturn nounwind speculatable
      !0 = distinct !{!0, !1}
      !1 = !{!"llvm.loop.mustprogress"}
      """;

  private Bodies() {}

  /** Returns a function whose encoding is long enough to look at the clock. */
  public static String longChain() {
    StringBuilder body = new StringBuilder("i4 @f(i4 %x, i4 noundef %v0, i4 noundef %y) {|");
    for (int i = 0; i < 5000; i++) {
      body.append("%v" + (i + 1) + (i % 2 == 0 ? " = lshr" : " = ashr") + " i4 %v" + i + ", %y|");
    }
    return body + "ret i4 %v5000";
  }

  /** Reads {@code body}, which may start with a header of its own that ends in a brace. */
  public static IrFunction function(String usualHeader, String body) {
    String whole = body.contains(" {|") ? body : usualHeader + " {|" + body;
    return IrReader.function(DECLARATIONS + "define " + whole.replace('|', '\n') + "\n}");
  }
}
