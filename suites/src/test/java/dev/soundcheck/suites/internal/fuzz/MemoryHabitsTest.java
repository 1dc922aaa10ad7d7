package dev.soundcheck.suites.internal.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryHabitsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          call void @llvm.memmove.p0.p0.i8(ptr %p, ptr %q, i8 2, i1 0) | %v = load i16, ptr %q, align 1  store i16 %v, ptr %p, align 1 | true
          store i8 undef, ptr %p | %unused = add i8 0, 0 | true
          store i8 1, ptr %p | %unused = add i8 0, 0 | false
          store i8 1, ptr %p | store i8 poison, ptr %p | false
          """)
  void onlyFailuresThatNeedPoisonBytesAreGrouped(String source, String target, boolean grouped) {
    try (Verifier verifier = new Verifier()) {
      Result result = verifier.check(new Refinement(function(source), function(target)));
      assertEquals(grouped, MemoryHabits.explain(result.refutation().orElseThrow(), verifier));
    }
  }

  private static IrFunction function(String body) {
    return IrReader.function(
        "declare void @llvm.memmove.p0.p0.i8(ptr, ptr, i8, i1)\ndefine void @f(ptr %p, ptr %q) {\n"
            + body
            + "\nret void\n}");
  }
}
