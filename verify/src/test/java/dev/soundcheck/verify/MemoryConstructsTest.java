package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Right and wrong folds of the rarer constructs on memory. In a body, {@code |} separates lines,
 * {@code @@} stands for {@code @llvm.}, and the {@code i32} in {@code %r} is returned, or else 0.
 */
class MemoryConstructsTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofSeconds(30)).undefInputs(false).build());
  private static final String MODULE =
      """
      @weak = extern_weak global i32
      @strong = external global i32
      declare void @clobber()
      declare void @use(ptr)
      declare noalias ptr @box(ptr)
      declare ptr @make(i64 allocalign, i64) allockind("alloc,uninitialized,aligned") allocsize(1)
      declare ptr @aligned(i32 allocalign)
      declare ptr @sized(i32, i32) allocsize(0, 1)
      !0 = distinct !{}
      !1 = !{!"root"}
      !2 = !{!"int", !1, i64 0}
      !3 = !{!"float", !1, i64 0}
      !4 = !{!2, !2, i64 0}
      !5 = !{!3, !3, i64 0}
      !6 = !{i64 0, i64 1, !4, i64 1, i64 1, !5}
      !7 = !{i64 0, i64 1, !4}
      !10 = !{!1, i64 4, !"sized int"}
      !11 = !{!1, i64 4, !"sized float"}
      !12 = !{!1, i64 4, !"wrapper", !10, i64 0, i64 4}
      !13 = !{!10, !10, i64 0, i64 4}
      !14 = !{!11, !11, i64 0, i64 4}
      !15 = !{!12, !12, i64 0, i64 4}
      """;

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  %g = getelementptr i8, ptr %p, i64 4294967297 | store ptr %g, ptr %q;  %g = getelementptr i8, ptr %p, i32 1 | store ptr %g, ptr %q
          REFUTED; %g = getelementptr i8, ptr %p, i32 2 | store ptr %g, ptr %q;           %g = getelementptr i8, ptr %p, i32 1 | store ptr %g, ptr %q
          PROVED;  %c = icmp ult ptr %p, %q | %r = zext i1 %c to i32;  %a = ptrtoaddr ptr %p to i32 | %b = ptrtoaddr ptr %q to i32 | %c = icmp ult i32 %a, %b | %r = zext i1 %c to i32
          UNKNOWN; %c = icmp eq ptr %p, %q | %r = zext i1 %c to i32;   %a = ptrtoint ptr %p to i40 | %b = ptrtoint ptr %q to i40 | %c = icmp eq i40 %a, %b | %r = zext i1 %c to i32
          PROVED;  %g = getelementptr i8, ptr %p, i32 %x | %a = ptrtoint ptr %g to i40 | %h = lshr i40 %a, 32 | store i40 %h, ptr %q;  %a = ptrtoint ptr %p to i40 | %h = lshr i40 %a, 32 | store i40 %h, ptr %q
          PROVED;  %g = call ptr @@ptrmask(ptr %p, i32 -1) | store ptr %g, ptr %q;        store ptr %p, ptr %q
          PROVED;  %a = load i40, ptr %p | %g = inttoptr i40 %a to ptr | %b = ptrtoint ptr %g to i40 | store i40 %b, ptr %q;  %a = load i40, ptr %p | store i40 %a, ptr %q
          PROVED;  store ptr %p, ptr %q | %g = load ptr, ptr %q | call void @use(ptr %g); store ptr %p, ptr %q | call void @use(ptr %p)
          UNKNOWN; %a = ptrtoint ptr @strong to i40 | %h = lshr i40 %a, 32 | %r = trunc i40 %h to i32;
          UNKNOWN; %g = load ptr, ptr %p | %a = ptrtoint ptr %g to i40 | %h = lshr i40 %a, 32 | %r = trunc i40 %h to i32;
          """)
  void pointersWiderThanTheirIndex(Verdict expected, String source, String target) {
    check("p:40:64:64:32", expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  %c = icmp eq ptr @strong, null | %r = zext i1 %c to i32;
          UNKNOWN; %c = icmp eq ptr @weak, null | %r = zext i1 %c to i32;
          REFUTED; %c = icmp ne ptr @weak, null | %r = zext i1 %c to i32;
          PROVED;  store i32 1, ptr @weak | %c = icmp eq ptr @weak, null | %r = zext i1 %c to i32;  store i32 1, ptr @weak
          PROVED;  store i32 0, ptr %p | call void @@sideeffect() | %r = load i32, ptr %p;  store i32 0, ptr %p | call void @@sideeffect()
          REFUTED; call void @@sideeffect();
          UNSUPPORTED; call void @@sideeffect() | call void @@sideeffect();  call void @@sideeffect()
          PROVED;  %c = call i1 @@is.constant.i32(i32 %x) | %r = zext i1 %c to i32;
          REFUTED; %c = call i1 @@is.constant.i32(i32 7) | %r = zext i1 %c to i32;
          PROVED;  store i32 %x, ptr %p, !llvm.access.group !0;  %y = add i32 %x, 0 | store i32 %y, ptr %p, !llvm.access.group !0
          REFUTED; store i32 %x, ptr %p, !llvm.access.group !0;  store i32 0, ptr %p, !llvm.access.group !0
          PROVED;  call void @@masked.compressstore(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 0, i1 1>);  store i8 2, ptr %p
          REFUTED; call void @@masked.compressstore(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 0, i1 1>);  call void @@masked.store(<2 x i8> <i8 1, i8 2>, ptr %p, <2 x i1> <i1 0, i1 1>)
          PROVED;  %v = call <2 x i32> @@masked.expandload(ptr align 4 %p, <2 x i1> <i1 0, i1 1>, <2 x i32> poison) | %r = extractelement <2 x i32> %v, i32 1;  %r = load i32, ptr %p
          REFUTED; %v = call <2 x i32> @@masked.expandload(ptr align 4 %p, <2 x i1> <i1 1, i1 1>, <2 x i32> poison) | %r = extractelement <2 x i32> %v, i32 1;  %r = load i32, ptr %p
          PROVED;  %g = call ptr @@ptr.annotation(ptr %p, ptr null, ptr null, i32 1, ptr null) | %r = load i32, ptr %g;  %g = call ptr @@ptr.annotation(ptr nonnull %p, ptr null, ptr null, i32 1, ptr null) | %r = load i32, ptr %g
          REFUTED; call void @use(ptr %p);  %g = call ptr @@ptr.annotation(ptr nonnull %p, ptr null, ptr null, i32 1, ptr null) | call void @use(ptr %g)
          PROVED;  call void @@dbg.func.start(ptr @strong);
          """)
  void globalsAndIntrinsics(Verdict expected, String source, String target) {
    check("", expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  %t = START %p) | %a = load i32, ptr %p | call void @clobber() | %r = load i32, ptr %p;  %t = START %p) | %r = load i32, ptr %p | call void @clobber()
          REFUTED; %t = START %p) | END %p) | call void @clobber() | %r = load i32, ptr %p;  %t = START %p) | END %p) | %r = load i32, ptr %p | call void @clobber()
          PROVED;  %t = START %p) | %a = load i32, ptr %p | call void @clobber() | %r = load i32, ptr %p | END %p);  %t = START %p) | %r = load i32, ptr %p | call void @clobber() | END %p)
          REFUTED; %t = START %q) | call void @clobber() | %r = load i32, ptr %p;  %t = START %q) | %r = load i32, ptr %p | call void @clobber()
          REFUTED; store i32 1, ptr %p | %t = START %p);  %t = START %p) | store i32 1, ptr %p
          PROVED;  %t = START %p) | call void @clobber();  call void @clobber()
          UNKNOWN; %r = load i32, ptr %p;                  %t = START %p) | %r = load i32, ptr %p
          UNKNOWN; %t = START %p) | END %p);               %t = START %p)
          PROVED;  %a = alloca i32 | store i32 %x, ptr %a | %r = load i32, ptr %a;  %a = alloca i32 | store i32 %x, ptr %a | %t = START %a) | %r = load i32, ptr %a
          UNSUPPORTED; %t = START %p) | store ptr %t, ptr %q;
          """)
  void invariantBytes(Verdict expected, String source, String target) {
    check("", expected, source, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;  COPY(ptr %p, ptr %q, i64 2, i1 0), !tbaa.struct !6;  %a = load i8, ptr %q, !tbaa !4 | store i8 %a, ptr %p, !tbaa !4 | %g = getelementptr i8, ptr %p, i64 1 | %h = getelementptr i8, ptr %q, i64 1 | %b = load i8, ptr %h, !tbaa !5 | store i8 %b, ptr %g, !tbaa !5
          UNKNOWN; COPY(ptr %p, ptr %q, i64 1, i1 0), !tbaa.struct !6;  %a = load i8, ptr %q, !tbaa !5 | store i8 %a, ptr %p, !tbaa !5
          REFUTED; COPY(ptr %p, ptr %q, i64 2, i1 0), !tbaa.struct !6;  COPY(ptr %p, ptr %q, i64 1, i1 0), !tbaa.struct !6
          UNKNOWN; COPY(ptr %p, ptr %q, i64 2, i1 0);                   COPY(ptr %p, ptr %q, i64 2, i1 0), !tbaa.struct !6
          UNSUPPORTED; COPY(ptr %p, ptr %q, i64 2, i1 0), !tbaa.struct !6;  COPY(ptr %p, ptr %q, i64 2, i1 0), !tbaa.struct !7
          PROVED;  COPY(ptr %p, ptr %q, i64 2, i1 0), !tbaa.struct !7;  COPY(ptr nonnull %p, ptr %q, i64 2, i1 0), !tbaa.struct !7
          PROVED;  store i32 0, ptr %p, !tbaa !15 | store i32 1, ptr %q, !tbaa !14 | %r = load i32, ptr %p, !tbaa !13;  store i32 0, ptr %p, !tbaa !15 | store i32 1, ptr %q, !tbaa !14
          REFUTED; store i32 0, ptr %p, !tbaa !15 | store i32 1, ptr %q, !tbaa !13 | %r = load i32, ptr %p, !tbaa !15;  store i32 0, ptr %p, !tbaa !15 | store i32 1, ptr %q, !tbaa !13
          PROVED;  call void @@memmove.element.unordered.atomic(ptr align 4 %p, ptr align 4 %p, i32 %x, i32 4);
          REFUTED; call void @@memset.element.unordered.atomic(ptr align 4 %p, i8 0, i32 4, i32 4);
          UNKNOWN; call void @@memset.element.unordered.atomic(ptr align 4 %p, i8 0, i32 4, i32 4);  store i32 0, ptr %p
          REFUTED; store i16 0, ptr %p, align 4;  call void @@memset.element.unordered.atomic(ptr align 4 %p, i8 0, i32 2, i32 4)
          PROVED;  %a = alloca i32 | %s = call ptr @@stacksave() | store i32 0, ptr %a | call void @@stackrestore(ptr %s) | %r = load i32, ptr %a;
          REFUTED; %s = call ptr @@stacksave() | store i32 0, ptr %p | call void @@stackrestore(ptr %s);
          UNSUPPORTED; %s = call ptr @@stacksave() | %a = alloca i32, i32 %x | call void @@stackrestore(ptr %s);
          PROVED;  %m = call ptr @aligned(i32 64) | store ptr %m, ptr %p;  %m = call align 64 ptr @aligned(i32 64) | store ptr %m, ptr %p
          UNSUPPORTED; %m = call ptr @aligned(i32 32) | store ptr %m, ptr %p;  %m = call align 64 ptr @aligned(i32 32) | store ptr %m, ptr %p
          PROVED;  %m = call ptr @make(i64 64, i64 64) | store ptr %m, ptr %p;  %m = call align 64 ptr @make(i64 64, i64 64) | store ptr %m, ptr %p
          REFUTED; %m = call ptr @make(i64 64, i64 64) | store ptr %m, ptr %p;  %m = call align 128 ptr @make(i64 64, i64 64) | store ptr %m, ptr %p
          PROVED;  %m = call ptr @sized(i32 2, i32 3) | store ptr %m, ptr %p;  %m = call dereferenceable_or_null(6) ptr @sized(i32 2, i32 3) | store ptr %m, ptr %p
          UNSUPPORTED; %m = call ptr @sized(i32 2, i32 3) | store ptr %m, ptr %p;  %m = call dereferenceable_or_null(7) ptr @sized(i32 2, i32 3) | store ptr %m, ptr %p
          REFUTED; %m = call ptr @sized(i32 2, i32 3) | store ptr %m, ptr %p;  %m = call ptr @sized(i32 2, i32 3) | store ptr %m, ptr %p, align 16
          """)
  void copiesTypesAndAllocation(Verdict expected, String source, String target) {
    check("", expected, source, target);
  }

  /** Short pointers keep the search for a witness short. */
  @ParameterizedTest
  @CsvSource({"'', UNKNOWN", "captures(none), PROVED"})
  void aNoaliasResultMayHoldAPointerThatItsMakerCaptures(String attribute, Verdict expected) {
    String body =
        "%a = alloca i32 | %m = call ptr @box(ptr "
            + attribute
            + " %a) | store i32 1, ptr %a | %b = load ptr, ptr %m | store i32 2, ptr %b | %r = ";
    check("p:8:8", expected, body + "load i32, ptr %a", body + "add i32 1, 0");
  }

  @Test
  void theOrderOfAttachmentsDoesNotMatter() {
    check(
        "",
        Verdict.PROVED,
        "call void @clobber(), !callees !{ptr @clobber}, !tbaa !4, !tbaa.struct !6",
        "call void @clobber(), !tbaa.struct !6, !tbaa !4, !callees !{ptr @clobber}");
  }

  private static void check(String layout, Verdict expected, String source, String target) {
    Result result =
        VERIFIER.check(new Refinement(function(layout, source), function(layout, target)));
    assertEquals(expected, result.verdict(), result::toString);
  }

  private static IrFunction function(String layout, String body) {
    String lines =
        body == null
            ? ""
            : body.replace("START", "call ptr @@invariant.start(i64 4, ptr")
                .replace("END", "call void @@invariant.end(ptr %t, i64 4, ptr")
                .replace("COPY", "call void @@memcpy")
                .replace("@@", "@llvm.")
                .replace('|', '\n');
    return IrReader.function(
        "target datalayout = \"%s\"\n%sdefine i32 @f(ptr %%p, ptr %%q, i32 %%x) {\n%s\nret i32 %s\n}"
            .formatted(layout, MODULE, lines, lines.contains("%r =") ? "%r" : "0"));
  }
}
