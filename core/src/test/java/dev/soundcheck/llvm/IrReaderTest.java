package dev.soundcheck.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.text.InputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IrReaderTest {
  private static Instruction first(String statement, String rest) {
    return IrReader.function(
            "define void @f(i8 %x, <2 x i8> %v) {\n" + statement + "\nret void\n}\n" + rest)
        .instructions()
        .get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %r = add nsw nuw i8 300, u0xFF | %r = add nuw nsw i8 44, -1
          %r = add i8 s0x7, 00012 | %r = add i8 -1, 12
          add i8 %x,-1 | %1 = add i8 %x, -1
          %r = or <2 x i8> zeroinitializer, splat (i8 3) | %r = or <2 x i8> <i8 0, i8 0>, <i8 3, i8 3>
          %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 undef, i32 3> | %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 poison, i32 3>
          %r = tail call i8 @llvm.ctlz(i8 %x, i1 true) nounwind | %r = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
          %r = call i8 @llvm.expect.with.probability.i8(i8 %x, i8 1, double 0.5) | %r = call i8 @llvm.expect.i8(i8 %x, i8 1)
          %r = freeze i16 bitcast (<2 x i8> <i8 1, i8 2> to i16) | %r = freeze i16 513
          %r = freeze i8 sub (i8 1, i8 trunc (i16 259 to i8)) | %r = freeze i8 -2
          %"a\\20\\C3\\A9" = freeze /* why not */ i8 %x, !dbg !7 | %"a é" = freeze i8 %x
          call void @llvm.donothing() | ret void
          call void @llvm.dbg.value(metadata i8 %later, metadata !1, metadata !DIExpression()), !dbg !2 | ret void
          ' #dbg_value(i8 %x, !1, !DIExpression(DW_OP_plus, 1), !2)' | ret void
          """)
  void readsOtherSpellings(String written, String plain) {
    assertEquals(plain, first(written, "").toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "define void @f() vscale_range(1 ,  16) { ret void }",
        "define i8 @f(i8 %\"\") { \"\": ret i8 %0 }",
        "%t = type i8 declare i8 @g() define i8 @f() { %r = call i8 @g(), !range !0 ret i8 %r }"
            + " !0 = !{%t zeroinitializer, %t add (i8 1, i8 1)}",
        "@g = internal\nthread_local\naddrspace(1)\nconstant i8 1 define void @f() { ret void }",
        "@g = alias\nvoid (), ptr @f define void @f() { ret void }"
      })
  void readsOddButValidModules(String text) {
    assertEquals(Optional.empty(), IrReader.function(text).unmodelled());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | false
          target datalayout = "E-m:e" | true
          target datalayout = "e-m:e-i64:64" | false
          target triple = "powerpc64-unknown-linux" | true
          target triple = "powerpc64le-unknown-linux" | false
          """)
  void findsTheByteOrder(String target, boolean bigEndian) {
    IrFunction function =
        IrReader.function(
            "define i16 @f() { ret i16 bitcast (<2 x i8> <i8 1, i8 0> to i16) }\n" + target);
    assertEquals(bigEndian, function.bigEndian());
    assertEquals(bigEndian ? "ret i16 256" : "ret i16 1", function.entry().terminator().toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          readnone willreturn | willreturn readnone
          memory(none) cold "frame-pointer"="all" | readnone
          memory(read) | readonly
          argmemonly readonly | memory(argmem: read)
          memory(read, argmem: none) nofree | memory(read, argmem: none) nofree
          memory(read, inaccessiblemem: readwrite) | memory(read, inaccessiblemem: readwrite)
          writeonly | memory(write)
          memory(readwrite) | ''
          """)
  void givesAttributesOneSpelling(String written, String plain) {
    Instruction call =
        first("call void @g()", "declare void @g() #0\nattributes #0 = { " + written + " }");
    assertEquals(("declare void @g() " + plain).strip(), call.call().callee().toString());
    assertEquals(plain.matches(".*(read(none|only)|read\\)|none\\)).*"), call.call().isPure());
  }

  @Test
  void readsMetadata() {
    IrFunction function =
        IrReader.function(
            """
            define void @f(i8* %p, i1 %c) {
              br label %loop
            loop:
              %v = load volatile i8, i8* %p, align 1, !tbaa !9, !range !0, !noundef !{}
              br i1 %c, label %loop, label %loop, !llvm.loop !2, !prof !1
            }
            !0 = !{i8 0, i8 2, i8 5, i8 -1}
            !1 = !{!"branch_weights", !"expected", i32 2000, i32 -1}
            !2 = distinct !{!2, !3, !4}
            !3 = !DILocation(line: 1, scope: !9)
            !4 = !{!"llvm.loop.mustprogress"}
            """);
    assertEquals(
        "%v = load volatile i8, ptr %p, align 1, !range !{i8 0, i8 2, i8 5, i8 -1}, !noundef !{}",
        function.instructions().get(1).toString());
    assertEquals(
        new Metadata(ValueAttributes.NONE, List.of(2000L, 4294967295L), true),
        function.block("loop").terminator().metadata());
    assertEquals(Optional.empty(), function.unmodelledForClaims());
  }

  @Test
  void aCallerCanOptOutOfTheCLibrary() {
    String text =
        "declare i32 @abs(i32)\ndefine i32 @f(i32) @ { %2 = call i32 @abs(i32 %0) ret i32 %2 }";
    Function<String, Optional<LibraryFunction>> called =
        attribute ->
            LibraryFunction.calledBy(
                IrReader.function(text.replace("@ ", attribute)).instructions().get(0));
    assertEquals(Optional.of(LibraryFunction.ABS), called.apply("\"no-builtin-ffs\""));
    assertEquals(Optional.empty(), called.apply("\"no-builtin-abs\""));
    assertEquals(Optional.empty(), called.apply("\"no-builtins\""));
  }

  @Test
  void aCallOfAnotherTypeKeepsOnlyTheFunctionAttributes() {
    Instruction call = first("call void @g(i8 %x)", "declare void @g(i1 noundef) nounwind");
    assertEquals("declare void @g(i8) nounwind", call.call().callee().toString());
  }

  @Test
  void keepsAQuotedNumberApartFromAPlainOne() {
    IrFunction function =
        IrReader.function("define i8 @f(i8 %0, i8 %\"0\") { %r = sub i8 %\"0\", %0 ret i8 %r }");
    List<Operand> parameters =
        List.of(function.parameters().get(1).register(), function.parameters().get(0).register());
    assertEquals(parameters, function.instructions().get(0).operands());
  }

  @Test
  void findsTheCommentsInsideEachFunction() {
    IrModule module =
        IrReader.read(
            "; before\ndefine void @\";\"() { ; one\n  ret void\n  ;two\n} ; after\ndefine void @g() { ret void }");
    assertEquals(
        List.of(new IrModule.Comment(2, 23, " one"), new IrModule.Comment(4, 4, "two")),
        module.definitions().get(0).comments());
    assertEquals(List.of(), module.definitions().get(1).comments());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          i8 255; i8 -1
          i8 0x80; i8 -128
          i8 undef(1|2); i8 undef(1|2)
          <2 x i8> <1, poison>; <2 x i8> <i8 1, i8 poison>
          <2 x i8> <i8 undef(0|-1), i8 undef>; <2 x i8> <i8 undef(0|-1), i8 undef>
          { i8, { i1 } } { 2, { i1 } { true } }; { i8, { i1 } } { i8 2, { i1 } { i1 true } }
          """)
  void readsAValueWithOrWithoutItsType(String written, String plain) {
    Constant value = IrReader.constant(written);
    assertEquals(plain, value.type() + " " + value);
    assertEquals(value, IrReader.constant(value.toString(), value.type()));
    assertEquals(value, IrReader.constant(plain, value.type()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"256", "-129", "i16 1", "true", "1 2", "", "@g", "<1, 2>"})
  void refusesWhatIsNoValueOfTheType(String text) {
    assertThrows(InputException.class, () -> IrReader.constant(text, new Type.Int(8)));
  }

  @Test
  void readsDeepGraphsWithoutRecursion() {
    StringBuilder text = new StringBuilder("define void @f() {\n");
    for (int i = 0; i < 30_000; i++) {
      text.append("br label %b").append(i).append("\nb").append(i).append(":\n");
    }
    assertEquals(30_001, IrReader.function(text + "ret void }").blocks().size());
  }
}
