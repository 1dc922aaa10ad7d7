package dev.soundcheck.ir.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataLayoutTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          e           | i1                   | 1  | 1  | 1
          e           | i24                  | 3  | 4  | 4
          e           | i65                  | 9  | 12 | 4
          e-i64:64    | i65                  | 9  | 16 | 8
          e           | x86_fp80             | 10 | 16 | 16
          e-f80:32    | x86_fp80             | 10 | 12 | 4
          e-p:16:8    | <3 x ptr>            | 6  | 8  | 8
          e           | <9 x i1>             | 2  | 2  | 2
          e           | { i8, i64, i8 }      | 16 | 16 | 4
          e-i64:64    | [3 x { i64, i8 }]    | 48 | 48 | 8
          e-a:32      | { i8 }               | 1  | 4  | 4
          e-a:32      | <{ i8, i64 }>        | 9  | 9  | 1
          """)
  void measures(String layout, String written, long store, long alloc, long alignment) {
    IrFunction function =
        IrReader.function(
            "target datalayout = \"" + layout + "\" define void @f(" + written + ") { ret void }");
    Type type = function.parameters().get(0).type();
    DataLayout read = DataLayout.of(function).orElseThrow();
    assertEquals(
        List.of(store, alloc, alignment),
        List.of(read.storeSize(type), read.allocSize(type), read.alignment(type)));
  }

  @Test
  void anAddressSpaceWithoutASpecificationIsLikeTheDefault() {
    DataLayout layout = DataLayout.parse("E-p:32:32-p7:160:256:256:48");
    assertEquals(
        List.of(160, 48, 32, 32),
        List.of(
            layout.pointerBits(7),
            layout.indexBits(7),
            layout.pointerBits(3),
            layout.indexBits(3)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"e-", "x", "i32", "i32:24", "p:32:32:32:64", "p:a:8", "Ee"})
  void refusesWhatIsMalformed(String layout) {
    assertThrows(IllegalArgumentException.class, () -> DataLayout.parse(layout));
  }

  @Test
  void leavesSkipPadding() {
    Type bytes = new Type.Vector(3, 8);
    Type packed = new Type.Struct(List.of(Type.I1, Type.POINTER), true);
    assertEquals(
        List.of(
            new DataLayout.Leaf(0, Type.I1),
            new DataLayout.Leaf(4, bytes),
            new DataLayout.Leaf(8, bytes),
            new DataLayout.Leaf(12, Type.I1),
            new DataLayout.Leaf(13, Type.POINTER)),
        DataLayout.parse("")
            .leaves(new Type.Struct(List.of(Type.I1, new Type.Array(2, bytes), packed))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          global i64 0                          | 8
          global i64 0, align 2                 | 2
          external global i64                   | 4
          weak global i64 0                     | 4
          global { i8 } zeroinitializer         | 8
          global [16 x i8] zeroinitializer      | 1
          global [17 x i8] zeroinitializer      | 16
          """)
  void alignsAGlobalAsLlvmAssumes(String definition, long alignment) {
    IrFunction function =
        IrReader.function("@g = " + definition + "\ndefine ptr @f() { ret ptr @g }");
    assertEquals(alignment, DataLayout.parse("").preferredAlignment(function.globals().get("g")));
  }
}
