package dev.soundcheck.verify.internal.claim.refinement.attributes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.SameCode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each attribute is confirmed of a body that keeps it, and not of one that nearly does. */
class InferredAttributesTest {
  private static final String MODULE =
      """
      @v = global i8 0
      @c = constant i8 1
      @slot = global ptr null
      declare void @any(ptr)
      declare void @reads(ptr captures(none)) memory(argmem: read) nounwind willreturn nosync nocallback
      declare void @fills(ptr initializes((0, 2)) captures(none)) memory(argmem: write)
      declare ptr @within(ptr captures(ret: address, provenance)) memory(none)
      declare void @global() memory(readwrite, argmem: none)
      declare noalias ptr @fresh()
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      true; memory(none); %a = alloca i8|store i8 1, ptr %a|%x = load i8, ptr @c
      false; memory(none); %x = load i8, ptr @v
      true; memory(argmem: read); %s = select i1 %b, ptr %p, ptr %q|%x = load i8, ptr %s|call void @reads(ptr %q)
      false; memory(argmem: read); %s = select i1 %b, ptr %p, ptr @v|%x = load i8, ptr %s
      false; memory(argmem: read); %s = load ptr, ptr %p|%x = load i8, ptr %s
      false; memory(argmem: read); store i8 0, ptr %p
      false; memory(argmem: readwrite); %x = load volatile i8, ptr %p
      true; memory(readwrite, argmem: none); store i8 0, ptr @v
      false; memory(readwrite, argmem: none); call void @global()
      false; memory(readwrite, argmem: none); %s = load ptr, ptr @slot|store i8 0, ptr %s
      true; nounwind willreturn mustprogress nofree nosync norecurse; call void @reads(ptr %p)
      false; nounwind; call void @any(ptr %p)
      false; willreturn; call void @any(ptr %p)
      false; nofree; call void @any(ptr %p)
      false; nosync; store volatile i8 0, ptr %p
      false; norecurse; call void @f(ptr %p, ptr %q, i1 %b)
      false; willreturn; br label %l|l:|br i1 %b, label %l, label %e|e:
      false; mustprogress; br label %l|l:|br i1 %b, label %l, label %e|e:
      false; willreturn; call void @llvm.trap()
      false; noreturn; call void @any(ptr %p)
      false; speculatable; %x = xor i1 %b, true
      """)
  void ofFunctions(boolean holds, String attributes, String body) {
    assertEquals(
        holds,
        isEvident("void @f(ptr %p, ptr %q, i1 %b) «" + attributes + "» {|" + body + "|ret void }"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      true; readonly captures(none); %g = getelementptr i8, ptr %p, i64 1|call void @reads(ptr %g)|store i8 0, ptr %q
      false; readonly; %s = select i1 %b, ptr %p, ptr %q|store i8 0, ptr %s
      false; readonly; store ptr %p, ptr %q
      false; readonly; %r = call ptr @within(ptr %p)|store i8 0, ptr %r
      false; readnone; %x = load i8, ptr %p
      true; writeonly; store i8 0, ptr %p
      false; writeonly; call void @reads(ptr %p)
      false; captures(none); %x = ptrtoint ptr %p to i64
      false; captures(none); %x = icmp eq ptr %p, null
      false; captures(none); call void @any(ptr %p)
      false; captures(none); store volatile i8 0, ptr %p
      true; captures(address_is_null); %x = icmp eq ptr %p, null
      false; captures(address_is_null); %g = getelementptr i8, ptr %p, i64 1|%x = icmp eq ptr %g, null
      false; captures(address_is_null); %x = icmp eq ptr %p, %q
      true; captures(address); %x = icmp eq ptr %p, %q
      false; nofree; call void @fills(ptr %p)
      false; noalias; store i8 0, ptr %p
      false; nonnull; store i8 0, ptr %q
      true; initializes((0, 2)); store i8 0, ptr %p|%g = getelementptr i8, ptr %p, i64 1|store i8 0, ptr %g|%x = load i16, ptr %p
      false; initializes((0, 2)); store i8 0, ptr %p
      false; initializes((0, 2)); %x = load i8, ptr %p|store i16 0, ptr %p
      false; initializes((0, 2)); br i1 %b, label %t, label %e|t:|store i16 0, ptr %p|br label %e|e:
      false; initializes((0, 2)); store volatile i16 0, ptr %p
      true; initializes((0, 2)); call void @fills(ptr %p)
      false; initializes((0, 3)); call void @fills(ptr %p)
      true; initializes((0, 4)); call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
      false; initializes((0, 4)); call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)|store i32 0, ptr %p
      """)
  void ofParameters(boolean holds, String attributes, String body) {
    assertEquals(
        holds,
        isEvident("void @f(ptr «" + attributes + "» %p, ptr %q, i1 %b) {|" + body + "|ret void }"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      true; ptr @f(ptr «returned captures(ret: address, provenance)» %p) {|ret ptr %p }
      false; ptr @f(ptr «captures(none)» %p) {|ret ptr %p }
      false; ptr @f(ptr «returned» %p) {|ret ptr null }
          false; ptr @f(ptr byval(i8) «returned» %p) {|ret ptr %p }
      true; «noalias» ptr @f() {|%r = call ptr @fresh()|store i8 0, ptr %r|ret ptr %r }
      false; «noalias» ptr @f() {|%r = call ptr @fresh()|store ptr %r, ptr @slot|ret ptr %r }
      false; «noalias» ptr @f(ptr %p) {|ret ptr %p }
      true; void @f(ptr %p) {|%a = alloca i8|call void @reads(ptr %a)|«tail» call void @any(ptr %p)|ret void }
      true; void @f(ptr %p) {|%a = alloca i8|«tail» call void @any(ptr %p)|call void @any(ptr %a)|ret void }
      false; void @f(ptr %p) {|%a = alloca i8|«tail» call void @reads(ptr %a)|ret void }
      false; void @f(ptr %p) {|%a = alloca i8|call void @any(ptr %a)|«tail» call void @any(ptr %p)|ret void }
      false; void @f(ptr byval(i8) %p) {|«tail» call void @reads(ptr %p)|ret void }
      false; void @f() {|%a = alloca i8|br label %l|l:|«tail» call void @global()|call void @any(ptr %a)|br label %l }
      """)
  void ofResultsAndCalls(boolean holds, String function) {
    assertEquals(holds, isEvident(function));
  }

  /** Only the target has what stands between the quotation marks. */
  private static boolean isEvident(String function) {
    IrFunction source = read(function.replaceAll("«.*?»", ""));
    IrFunction target = read(function.replaceAll("[«»]", ""));
    assertFalse(SameCode.in(source, target));
    return SameCode.in(source, InferredAttributes.removeFrom(target, source));
  }

  private static IrFunction read(String function) {
    return IrReader.function(MODULE + "define " + function.replace('|', '\n'));
  }
}
