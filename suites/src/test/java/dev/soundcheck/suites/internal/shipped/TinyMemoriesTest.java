package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Brute force is a check on proofs only if it can tell wrong pairs from right ones. */
class TinyMemoriesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          store i8 1, ptr %p  store i8 2, ptr %q | store i8 2, ptr %q  store i8 1, ptr %p | true
          store i8 1, ptr %p  store i8 1, ptr %q | store i8 1, ptr %q  store i8 1, ptr %p | false
          store i16 1, ptr %p, align 1  store i16 1, ptr %q, align 1 | store i16 1, ptr %q, align 1  store i16 1, ptr %p, align 1 | true
          store i8 1, ptr %p  store i8 2, ptr %p | store i8 2, ptr %p | false
          store i8 1, ptr %p  call void @g()  store i8 2, ptr %p | call void @g()  store i8 2, ptr %p | true
          store i8 1, ptr %p | store i8 1, ptr %p, align 2 | true
          %s = getelementptr nuw i8, ptr %p, i64 -1  call void @use(ptr %s) | %s = getelementptr i8, ptr %p, i64 -1  call void @use(ptr %s) | false
          %a = alloca i8  %b = alloca i8  call void @use(ptr %b) | %a = alloca i64  %b = alloca i8  call void @use(ptr %b) | false
          """)
  void findsADifferenceJustWhereThereIsOne(String source, String target, boolean differ) {
    assertEquals(
        differ, TinyMemories.difference(function(source), function(target), () -> {}).isPresent());
  }

  private static IrFunction function(String body) {
    return IrReader.function(
        "declare void @g()\ndeclare void @use(ptr)\ndefine void @f(ptr %p, ptr %q) {\n"
            + body
            + "\nret void\n}");
  }
}
