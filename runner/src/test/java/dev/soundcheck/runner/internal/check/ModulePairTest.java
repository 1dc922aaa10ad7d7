package dev.soundcheck.runner.internal.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Verdicts that rest on what the reader carries. In a module, {@code |} separates lines, and {@code
 * «a/b»} is {@code a} in the source and {@code b} in the target.
 */
class ModulePairTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(1)).build());

  private static final String CONTEXT =
      """
      declare void @set()
      declare i8 @get() memory(read) willreturn nounwind
      declare i8 @log(i8, ...)
      declare i32 @abs(i32)
      declare i32 @fls(i32)
      !0 = distinct !{!0, !1}
      !1 = !{!"llvm.loop.mustprogress"}
      !2 = distinct !{!2, !1}
      !3 = distinct !{!3, !{!"llvm.loop.mustprogress", i1 false}, !1}
      !4 = !{!1}
      !10 = !{!11}
      !11 = distinct !{!11, !12}
      !12 = distinct !{!12}
      !20 = !{!21}
      !21 = distinct !{!21, !22}
      !22 = distinct !{!22}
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
          proved;      define i8 @f(i8 «/returned» %x) {|%r = or i8 %x, 0|ret i8 %r }
          refuted;     define i8 @f(i8 «/returned» %x) {|%r = freeze i8 %x|ret i8 %r }
          proved;      define i8 @f(i8 returned %x, i8 %y) {|ret i8 «%y/%x» }
          unknown;     define i8 @f(i8 returned noundef %x) {|%r = add i8 %x, «1/2»|ret i8 %r }
          refuted;     define i8 @f(i8 returned noundef %x) {|%r = add i8 %x, «0/1»|ret i8 %r }
          proved;      define void @f() {|call void @set(), !noalias «!10/!20»|call void @set()|ret void }
          unsupported; define i8 @f() {|call void @set(), !noalias !10|%r = call i8 @get(), !alias.scope «!20/!10»|ret i8 %r }
          proved;      define void @f() {|call void @set() nofree|call void @set()|ret void }
          unsupported; define void @f() {|call void @set() «nofree/»|call void @set() «/nofree»|ret void }
          unsupported; define void @f() memory(read) {|«call void @set()/»|ret void }
          unsupported; define i8 @f() {|%r = call i8 «(i8, ...)/» @log(i8 1, i8 2)|ret i8 %r }
          proved;      define i8 @f() {|%r = call i8 «/(i8, ...)» @log(i8 1, i8 2)|ret i8 %r }
          unsupported; declare i8 @v(i8«, .../»)|define i8 @f() {|%r = call i8 «(i8, ...)/» @v(i8 1)|ret i8 %r }
          unsupported; declare void @v() «/speculatable»|define void @f() {|«/call void @v()»|ret void }
          unsupported; declare void @v() speculatable|define void @f() {|«/call void @v() nosync»|ret void }
          unsupported; declare void «@0/@"0"»()|define void @f() {|call void «@0/@"0"»()|ret void }
          refuted;     declare void @g(int)(i8)|declare void @g(char)(i8)|define void @f() {|call void @g«(int)/(char)»(i8 0)|ret void }
          unsupported; define i32 @f(i32 %x) «"no-builtins"/» {|%r = call i32 @abs(i32 %x)|ret i32 %r }
          proved;      target triple = "i386-pc-freebsd"|define i32 @f() {|%r = call i32 «@fls(i32 4)/@abs(i32 3)»|ret i32 %r }
          unsupported; define i32 @f() {|%r = call i32 «@fls(i32 4)/@abs(i32 3)»|ret i32 %r }
          unsupported; target triple = "«riscv32/riscv64»"|define void @f() {|ret void }
          unsupported; define void @f(<8 x i32> %x) «/"target-features"="+avx"» {|ret void }
          proved;      define i8 @f(<2 x i8> %x) {|%r = call i8 @llvm.«experimental./»vector.reduce.add.v2i8(<2 x i8> %x)|ret i8 %r }
          proved;      define i8 @f(i8 %x) {|%r = call i8 @llvm.ctlz.i8(i8 %x«/, i1 false»)|ret i8 %r }
          proved;      define void @f() {|br label %l|l:|«br label %l, !llvm.loop !0/ret void» }
          refuted;     define void @f() {|br label %l|l:|«br label %l, !llvm.loop !3/ret void» }
          refuted;     define void @f() {|br label %l|l:|«br label %l, !llvm.loop !4/ret void» }
          unknown;     define void @f() {|br label %l|l:|«br label %l, !llvm.loop !99/ret void» }
          unknown;     define void @f() {|br label %l|l:|br label %l«/, !llvm.loop !99» }
          unknown;     define void @f() {|br label %l|l:|«br i1 true, label %l, label %m, !llvm.loop !0|m:|br label %l, !llvm.loop !2/ret void» }
          unknown;     define internal i8 @f(i8 %x) {|ret i8 «%x/5» }
          proved;      define internal i8 @f(i8 %x) {|ret i8 «%x/5» }|define i8 @api() {|%r = call i8 @f(i8 5)|ret i8 %r }
          refuted;     define internal i8 @f(i8 %x) {|ret i8 «%x/5» }|define i8 @api() {|%r = call i8 @f(i8 6)|ret i8 %r }
          refuted;     define private i8 @f(i8 %x) {|ret i8 «%x/5» }|define i8 @api(i8 %y) {|%r = call i8 @f(i8 %y)|ret i8 %r }
          proved;      define internal i8 @f() {|ret i8 «5/poison» }|define i8 @api() {|%r = call i8 @f()|ret i8 «%r/5» }
          refuted;     @hook = global ptr @f|define internal i8 @f(i8 %x) {|ret i8 «%x/5» }
          unknown;     define internal void @f() «/nounwind» {|call void @set()|ret void }|define void @api() nounwind {|call void @f()|ret void }
          unknown;     define internal void @f() «/nounwind» {|call void @set()|ret void }|define void @api() {|call void @f() nounwind|ret void }
          refuted;     define internal void @f() «/nounwind» {|call void @set()|ret void }|define void @api() {|call void @f()|ret void }
          unknown;     define internal i8 @f(i8 %x) {|ret i8 «%x/5» }|define i8 @api(i8 %y) {|%r = call i8 @f(i8 %y), !range !{i8 5, i8 6}|ret i8 %r }
          unsupported; declare void @v(i8 zeroext)|define void @f() {|call void @v(i8 «zeroext/» 1)|ret void }
          unsupported; declare void @v(i8 «inreg/»)|define void @f() {|call void @v(i8 inreg 1)|ret void }
          unsupported; declare signext i8 @v()|define i8 @f() {|%r = call «signext/» i8 @v()|ret i8 %r }
          proved;      declare void @v(i8 zeroext)|define void @f() {|call void @v(i8 «/zeroext» 1)|ret void }
          unsupported; declare void @v(<8 x i8>) «/"target-cpu"="a"»|define void @f() {|call void @v(<8 x i8> poison)|ret void }
          unsupported; declare i8 @v(...) memory(none)|define i8 @f() {|%a = call i8 (...) @v(i8 zeroext -1)|%b = call i8 (...) @v(i8 signext -1)|ret i8 «%a/%b» }
          unsupported; declare i8 @v(...) memory(none)|define i8 @f() {|%a = call i8 (...) @v(i8 1)|%b = call i8 @v(i8 1)|ret i8 «%a/%b» }
          proved;      declare i8 @v(...) memory(none)|define i8 @f() {|%a = call i8 «/(...)» @v(i8 1)|ret i8 %a }
          unsupported; declare i8 @v(i8 returned, i8)|define i8 @f() {|%r = call i8 @v(i8 1, i8 «/returned» 2)|ret i8 %r }
          unsupported; declare i8 @v(i8) memory(none) willreturn nounwind|define i8 @f() {|«call i8 @v(i8 returned 1)|%r = call i8 @v(i8 1)/»|ret i8 «%r/1» }
          unsupported; declare i8 @v() speculatable memory(read)|define void @f() memory(none) {|«/call i8 @v()»|ret void }
          unsupported; declare i8 @v() speculatable memory(none)|define void @f() norecurse {|«/call i8 @v()»|ret void }
          proved;      declare i8 @v() speculatable memory(none) nocallback|define void @f() norecurse memory(none) {|«/call i8 @v()»|ret void }
          unsupported; define void @f() memory(argmem: readwrite) {|«call i8 (i8, ...) @log(i8 1, i8 2)/»|ret void }
          unsupported; define void @f() memory(none) {|«call void @llvm.trap()/»|unreachable }
          unsupported; define i8 @f() {|%r = call i8 @llvm.ctpop.i8(i8 1)«/, !callees !{ptr @f}»|ret i8 %r }
          unsupported; declare i8 @v(i8, «.../i8»)|define void @f() {|call i8 @v(i8 1, i8 2)|ret void }
          unsupported; declare i64 @llabs(i64) «nobuiltin/»|define i64 @f() {|«/%r = call i64 @llabs(i64 1)»|ret i64 «1/%r» }
          unsupported; «define/declare» i64 @llabs(i64) «{ ret i64 7 }/»|define i64 @f() {|«/%r = call i64 @llabs(i64 1)»|ret i64 «1/%r» }
          proved;      «/declare i64 @llabs(i64)»|define i64 @f() {|«/%r = call i64 @llabs(i64 1)»|ret i64 «1/%r» }
          unsupported; define «/internal» i8 @f(i8 %x) {|ret i8 «%x/5» }
          unknown;     «@0 = private global i8 0/»|declare void @«1/0»()|define void @f() {|call void @«1/0»()|ret void }
          unsupported; declare void @llvm.dbg.foo()|define void @f() {|«call void @llvm.dbg.foo()/»|ret void }
          unsupported; declare void @llvm.trap.i8()|define void @f() {|call void @llvm.trap«.i8/»()|ret void }
          unsupported; define void @f() {|«/call fastcc void @llvm.donothing()»|ret void }
          unsupported; declare i32 @"\\01abs"(i32)|define i32 @f() {|«%r = call i32 @"\\01abs"(i32 1)/»|ret i32 «%r/1» }
          proved;      define i1 @f(float %x) {|%r = call i1 @llvm.is.fpclass.f32(float %x, i32 immarg 3)|ret i1 %r }
          unsupported; define void @f(«<{i8, i32}>/{i8, i32}» %x) {|ret void }
          unsupported; %t = type {i8, «<{i8, i32}>/{i8, i32}»}|define %t @f() {|ret %t poison }
          proved;      %t = type <{i8, i32}>|define void @f(«%t/<{i8, i32}>» %x) {|ret void }
          refuted;     define i8 @f(<{i8, i32}> %x) {|%r = extractvalue <{i8, i32}> %x, 0|ret i8 «%r/0» }
          refuted;     %t = type «<{i8, i32}>/{i8, i32}»|declare void @v(%t)|define void @f() {|call void @v(%t poison)|ret void }
          refuted;     define void @f() {|call i8 (i8, ...) @log(i8 1, «{i8, i32}/<{i8, i32}>» poison)|ret void }
          proved;      define void @f() {|call i8 (i8, ...) @log(i8 1, <{i8, i32}> poison)|ret void }
          refuted;     declare i8 @v(...) memory(none)|define i8 @f() {|%a = call i8 (...) @v({i8} {i8 1})|%b = call i8 (...) @v(<{i8}> <{i8 1}>)|ret i8 «%a/%b» }
          unsupported; declare void @v() «addrspace(1)/»|define void @f() {|call «addrspace(1)/» void @v()|ret void }
          unsupported; define void @f() «/addrspace(1)» {|ret void }
          proved;      define void @f() «/addrspace(0)» {|ret void }
          proved;      target datalayout = "e-P1"|define void @f() «/addrspace(1)» {|ret void }
          unsupported; define i32 @f() «"no-builtins"/» {|«/%r = call i32 @abs(i32 1)»|ret i32 «1/%r» }
          unsupported; define i32 @f() «"no-builtin-abs"/» {|«/%r = call i32 @abs(i32 1)»|ret i32 «1/%r» }
          proved;      define i32 @f() "no-builtin-ffs" {|«/%r = call i32 @abs(i32 1)»|ret i32 «1/%r» }
          unsupported; «target triple = "amdgcn-amd-amdhsa"/»|define i32 @f() {|«/%r = call i32 @abs(i32 1)»|ret i32 «1/%r» }
          unsupported; declare «fastcc/» i64 @llabs(i64)|define i64 @f() {|«/%r = call i64 @llabs(i64 1)»|ret i64 «1/%r» }
          refuted;     define i32 @f(i32 noundef %x) {|%r = call i32 @abs(i32 %x) «nobuiltin/»|ret i32 %r }
          unsupported; define i8 @f(i8 %x) {|%r = call i8 @llvm.expect.with.probability.i8(i8 %x, i8 1, double «/nofpclass(pzero)» 0.0)|ret i8 %r }
          unsupported; define i8 @f(i8 %x) {|%r = call i8 @llvm.ctlz.i8(i8 %x, i1 «/range(i1 -1, 0)» false)|ret i8 %r }
          unsupported; declare i8 @v() memory(none) nounwind|define i8 @f() «mustprogress/willreturn» {|%r = call i8 @v()|ret i8 %r }
          refuted;     declare i8 @v() memory(none) nounwind|define i8 @f() «mustprogress/willreturn» {|%r = call i8 @v()|ret i8 «%r/0» }
          unknown;     define internal i1 @f(float %x) {|%r = fcmp uno float %x, %x|ret i1 «%r/false» }|define i1 @api(float nofpclass(nan) %y) {|%r = call i1 @f(float %y)|ret i1 %r }
          unknown;     define internal float @f(float noundef %x) {|%n = fcmp uno float %x, %x|%r = select i1 %n, float «1.0/2.0», float 0.0|ret float %r }|define float @api(float %y) {|%r = call nnan float @f(float %y)|ret float %r }
          proved;      define «cc 5000/cc5000» void @f(<«u0x2/2» x i8> %x) {|ret void }
          proved;      %0 = type {i8}|%"0" = type {i16}|define void @f(«%0/{i8}» %x, «%"0"/{i16}» %y) {|ret void }
          proved;      «/@f = alias i8 (), ptr @g»|define i8 @«f/g»() {|ret i8 1 }
          """)
  void decides(String expected, String both) {
    IrModule before = side(both, "$1");
    IrModule after = side(both, "$2");
    ModulePair pair =
        new ModulePair(
            before,
            before.definition("f").orElseThrow(),
            after,
            after.definition("f").orElseThrow(),
            true);
    assertEquals(expected, VERIFIER.check(pair).verdict().toString());
  }

  @ParameterizedTest
  @CsvSource({
    "proved, internal, external, %x",
    "proved, weak, private, %x",
    "refuted, external, internal, 5"
  })
  void linkageSaysNothingOfFunctionsWithTwoNames(
      String expected, String ours, String theirs, String result) {
    IrModule module =
        IrReader.read(
            "define %s i8 @src(i8 %%x) { ret i8 %%x }%ndefine %s i8 @tgt(i8 %%x) { ret i8 %s }"
                .formatted(ours, theirs, result));
    ModulePair pair =
        new ModulePair(
            module,
            module.definition("src").orElseThrow(),
            module,
            module.definition("tgt").orElseThrow(),
            false);
    assertEquals(expected, VERIFIER.check(pair).verdict().toString());
  }

  private static IrModule side(String both, String group) {
    return IrReader.read(
        both.replaceAll("«(.*?)/(.*?)»", group).replace('|', '\n') + "\n" + CONTEXT);
  }
}
