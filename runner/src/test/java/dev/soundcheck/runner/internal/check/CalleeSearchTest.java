package dev.soundcheck.runner.internal.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.ModuleChange;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Calls of defined functions. In a module, {@code |} separates lines, and {@code «a/b»} is {@code
 * a} in the source and {@code b} in the target.
 */
class CalleeSearchTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofMinutes(1)).build());
  private static final String SUCCESSOR = "define i8 @g(i8 %x) {|%r = add i8 %x, 1|ret i8 %r }|";

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          proved;      define i8 @g(i8 %x) {|%r = add i8 %x, 1|ret i8 %r }|define i8 @f(i8 %x) {|%r = «call i8 @g(i8 %x)/add i8 %x, 1»|ret i8 %r }
          refuted;     define i8 @g(i8 %x) {|%r = add i8 %x, 1|ret i8 %r }|define i8 @f(i8 %x) {|%r = «call i8 @g(i8 %x)/add i8 %x, 2»|ret i8 %r }
          proved;      define i8 @g(i8 %x) {|%r = add i8 %x, 1|ret i8 %r }|define i8 @f(i8 %x) {|%r = «add i8 %x, 1/call i8 @g(i8 %x)»|ret i8 %r }
          unsupported; define weak i8 @g() {|ret i8 1 }|define i8 @f() {|%r = «call i8 @g()/add i8 0, 1»|ret i8 %r }
          proved;      define weak i8 @g() {|ret i8 1 }|define i8 @f() {|%r = call i8 @g()|ret i8 %r }
          unsupported; define i8 @g() {|%r = call i8 @g()|ret i8 %r }|define i8 @f() {|%r = «call i8 @g()/add i8 0, 1»|ret i8 %r }
          refuted;     define i8 @g() {|ret i8 «1/2» }|define i8 @f() {|%r = call i8 @g()|ret i8 %r }
          refuted;     define i8 @h() {|ret i8 «1/2» }|define i8 @g() {|%r = call i8 @h()|ret i8 %r }|define i8 @f() {|%r = call i8 @g()|ret i8 %r }
          unknown;     define weak i8 @g() {|ret i8 «1/2» }|define i8 @f() {|%r = call i8 @g()|ret i8 %r }
          proved;      define void @g(i8 noundef %x) {|ret void }|define i8 @f(i8 %x) {|«call void @g(i8 %x)/»|%r = «freeze i8 %x/or i8 %x, 0»|ret i8 %r }
          refuted;     define void @g(i8 noundef %x) {|ret void }|define void @f(i8 %x) {|«/call void @g(i8 %x)»|ret void }
          refuted;     define i8 @g(i8 %x) {|ret i8 %x }|define i8 @f(i8 %x) {|%r = call «/range(i8 0, 9)» i8 @g(i8 %x)|ret i8 %r }
          refuted;     define float @g(float «/nofpclass(nan)» %x) {|ret float %x }|define float @f(float %x) {|%r = call float @g(float %x)|ret float %r }
          refuted;     define void @g(ptr dereferenceable(4) %p) {|ret void }|define void @f(ptr noundef %p) {|«/call void @g(ptr %p)»|ret void }
          proved;      define i8 @g(ptr «/readonly» %p) «/nounwind» {|%r = load i8, ptr %p|ret i8 %r }|define i8 @f(ptr %p) {|%r = call i8 @g(ptr %p)|ret i8 %r }
          unsupported; define void @g(ptr «/readonly» %p) {|store i8 0, ptr %p|ret void }|define void @f(ptr %p) {|call void @g(ptr %p)|ret void }
          unsupported; define void @g(ptr readonly %p) {|store i8 0, ptr %p|ret void }|define void @f(ptr %p) {|«call void @g(ptr %p)/»|ret void }
          proved;      define i8 @g(i8 %x) {|%a = alloca i8|store i8 %x, ptr %a|%r = load i8, ptr %a|ret i8 %r }|define i8 @f(i8 %x) {|%r = «call i8 @g(i8 %x)/or i8 %x, 0»|ret i8 %r }
          unsupported; define ptr @g() {|%a = alloca i8|ret ptr %a }|define i8 @f() {|%p = call ptr @g()|«/%r = load i8, ptr %p»|ret i8 0 }
          proved;      define i8 @g(i1 %c) {|br i1 %c, label %a, label %b|a:|ret i8 1|b:|ret i8 2 }|define i8 @f(i1 %c) {|br label %l|l:|%v = «call i8 @g(i1 %c)/select i1 %c, i8 1, i8 2»|br label %e|e:|%r = phi i8 [%v, %l]|ret i8 %r }
          proved;      define i8 @g() {|unreachable }|define i8 @f() {|%r = «call i8 @g()/add i8 0, 1»|ret i8 %r }
          unsupported; define i64 @strlen(ptr %p) {|ret i64 7 }|@s = constant [1 x i8] zeroinitializer|define i64 @f() {|%r = «call i64 @strlen(ptr @s)/add i64 0, 0»|ret i64 %r }
          proved;      define linkonce_odr i8 @g(i8 %x) {|ret i8 %x }|define i8 @f(i8 %x) {|%r = «call i8 @g(i8 %x)/or i8 %x, 0»|%s = call i8 @g(i8 %r)|ret i8 %s }
          proved;      define weak_odr void @g() {|ret void }|define i8 @h() {|ret i8 1 }|define i8 @f() {|call void @g()|%r = «add i8 1, 0/call i8 @h()»|ret i8 %r }
          unknown;     define linkonce_odr i8 @g() {|ret i8 0 }|define i8 @f() {|%r = «add i8 0, 0/call i8 @g()»|ret i8 %r }
          refuted;     define linkonce_odr i8 @g() {|ret i8 0 }|define i8 @f() {|%r = «add i8 0, 1/call i8 @g()»|ret i8 %r }
          unknown;     define weak_odr void @g() «/nounwind» {|ret void }|define void @f() «/nounwind» {|call void @g()|ret void }
          unknown;     define available_externally void @g(i8 %x) {|ret void }|define void @f(i8 %x) {|call void @g(i8 «%x/poison»)|ret void }
          unknown;     define linkonce_odr void @g() {|ret void }|define void @h() {|call void @g()|ret void }|define void @f() {|«/call void @h()»|ret void }
          unsupported; define i8 @g() {|ret i8 1 }|define i8 @f() {|%r = «call i8 @g()/add i8 0, 1»|ret i8 %r }|!llvm.module.flags = !{!0}|!0 = !{i32 1, !"SemanticInterposition", i32 1}
          proved;      define dso_local i8 @g() {|ret i8 1 }|define i8 @f() {|%r = «call i8 @g()/add i8 0, 1»|ret i8 %r }|!llvm.module.flags = !{!0}|!0 = !{i32 1, !"SemanticInterposition", i32 1}
          unsupported; define void @g() nocallback {|call void @f(i1 false)|ret void }|define void @f(i1 %c) «/norecurse» {|br i1 %c, label %a, label %b|a:|call void @g()|br label %b|b:|ret void }
          unknown;     define i8 @g() {|ret i8 undef }|define i8 @f() personality ptr @g {|%r = invoke i8 @g() to label %a unwind label %b|a:|%s = «mul i8 %r, 2/add i8 %r, %r»|ret i8 %s|b:|%l = landingpad i8 cleanup|ret i8 0 }
          proved;      define i8 @g() {|ret i8 undef }|define i8 @f() personality ptr @g {|%r = invoke i8 @g() to label %a unwind label %b|a:|%s = «mul i8 %r, 2/shl i8 %r, 1»|ret i8 %s|b:|%l = landingpad i8 cleanup|ret i8 0 }
          """)
  void decidesACallerOnItsOwn(String expected, String both) {
    Result result = check(both, false);
    assertEquals(expected, result.verdict().toString(), result.reason());
  }

  /** The callee is weak, so no inlining decides these. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          unknown; ret i8 undef
          unknown; %a = alloca [2 x i8]|%p = getelementptr i8, ptr %a, i64 1|%v = load i8, ptr %p|ret i8 %v
          unknown; %v = extractelement <vscale x 1 x i8> undef, i8 0|ret i8 %v
          unknown; %a = alloca i8|%n = icmp eq ptr %a, null|%v = load i8, ptr %a|ret i8 %v
          unknown; %a = alloca i8|call void @use(ptr byval(i8) %a)|%v = load i8, ptr %a|ret i8 %v
          unknown; %a = alloca i8|call void @use(ptr %a) memory(read)|%v = load i8, ptr %a|ret i8 %v
          unknown; %a = alloca i8|call void @use(ptr captures(address, read_provenance) %a)|%v = load i8, ptr %a|ret i8 %v
          unknown; %a = alloca i8|invoke void @use(ptr readonly %a) to label %n unwind label %u|n:|%v = load i8, ptr %a|ret i8 %v|u:|%l = landingpad i8 cleanup|ret i8 0
          proved;  %a = alloca i8|call void @use(ptr %a)|%v = load i8, ptr %a|ret i8 %v
          unknown; %a = alloca i8|%p = freeze ptr %a|%v = load i8, ptr %p|ret i8 %v
          unknown; %a = alloca i8|%p = call ptr @llvm.launder.invariant.group(ptr %a)|%v = load i8, ptr %p|ret i8 %v
          unknown; %a = alloca i16|store volatile i8 1, ptr %a|%p = getelementptr i8, ptr %a, i64 1|%v = load i8, ptr %p|ret i8 %v
          unknown; %a = alloca i8|%w = call <1 x i8> @llvm.masked.load(ptr %a, <1 x i1> <i1 1>, <1 x i8> <i8 0>)|%v = bitcast <1 x i8> %w to i8|ret i8 %v
          unknown; %a = alloca i8|%v = atomicrmw xchg ptr %a, i8 0 monotonic|ret i8 %v
          proved;  %p = inttoptr i8 8 to ptr|%v = atomicrmw xchg ptr %p, i8 0 monotonic|ret i8 %v
          unknown; ret i8 add (i8 ptrtoint (ptr @h to i8), i8 undef)
          proved;  ret i8 ptrtoint (ptr @h to i8)
          unknown; %w = call i32 @llvm.x86.bmi.pext.32(i32 undef, i32 255)|%v = trunc i32 %w to i8|ret i8 %v
          unknown; ret i8 %x
          proved;  %v = freeze i8 %x|ret i8 %v
          unknown; %v = call i8 @h()|ret i8 %v
          unknown; %a = alloca i8|br i1 %c, label %s, label %e|s:|store i8 1, ptr %a|br label %e|e:|%v = load i8, ptr %a|ret i8 %v
          proved;  %a = alloca i8|store i8 2, ptr %a|br i1 %c, label %s, label %e|s:|store i8 1, ptr %a|br label %e|e:|%v = load i8, ptr %a|ret i8 %v
          unknown; %a = alloca i8|store i8 %x, ptr %a|%v = load i8, ptr %a|ret i8 %v
          """)
  void aResultThatMayBeUndefIsNotUsedTwice(String expected, String body) {
    String both =
        "declare void @use(ptr)|define i8 @h() {|ret i8 undef }|define weak i8 @g(i8 %x, i1 noundef %c) personality ptr @h {|"
            + body
            + " }|define i8 @f(i8 %x, i1 %c) {|%r = call i8 @g(i8 %x, i1 %c)|%s = «mul i8 %r, 2/";
    Result twice = check(both + "add i8 %r, %r»|ret i8 %s }", true);
    assertEquals(expected, twice.verdict().toString(), twice.reason());
    Result once = check(both + "shl i8 %r, 1»|ret i8 %s }", true);
    assertEquals("proved", once.verdict().toString(), once.reason());
  }

  @Test
  void aResultMayBeEitherOfTwoValuesInEachUse() {
    Result result =
        check(
            "define weak i8 @g() {|%s = select i1 undef, i8 3, i8 4|ret i8 %s }|define i8 @f() {"
                + "|%v = call i8 @g()|%d = sub i8 %v, 3|%c = icmp ult i8 %d, 2"
                + "|br i1 %c, label %y, label %n|n:|ret i8 0"
                + "|y:|%r = «mul i8 %v, 2/add i8 %v, %v»|ret i8 %r }",
            true);
    assertEquals("unknown", result.verdict().toString(), result.reason());
  }

  @Test
  void anX86Fp80ThatMayBeUndefIsNotUsedTwice() {
    Result result =
        check(
            "define weak x86_fp80 @g() {|ret x86_fp80 undef }|define i1 @f() {"
                + "|%v = call x86_fp80 @g()|%c = fcmp ord x86_fp80 %v, zeroinitializer"
                + "|%r = «and i1 %c, false/xor i1 %c, %c»|ret i1 %r }",
            true);
    assertEquals("unknown", result.verdict().toString(), result.reason());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          proved;  %v = add i32 0, 1
          unknown; %v = freeze i32 poison
          unknown; %v = call i32 @llvm.objectsize(ptr null, i1 0, i1 1, i1 1)
          unknown; %w = freeze <vscale x 1 x i32> poison|%v = extractelement <vscale x 1 x i32> %w, i8 0
          unknown; %n = fdiv float 0.0, 0.0|%v = bitcast float %n to i32
          unknown; %a = alloca i8|%v = ptrtoint ptr %a to i32
          """)
  void callsThatChooseMayBeMergedButNotRepeated(String expected, String body) {
    String callee =
        "define weak i32 @g() memory(none) nounwind willreturn {|"
            + body
            + "|ret i32 %v }|define i32 @f() {|%r = call i32 @g()|";
    Result repeated =
        check(callee + "«/%s = call i32 @g()»|%t = add i32 %r, «%r/%s»|ret i32 %t }", true);
    assertEquals(expected, repeated.verdict().toString(), repeated.reason());
    Result merged =
        check(callee + "«%s = call i32 @g()/»|%t = add i32 %r, «%s/%r»|ret i32 %t }", true);
    assertEquals("proved", merged.verdict().toString(), merged.reason());
  }

  @Test
  void aCalleeWithAVerdictOfItsOwnIsNotHeldAgainstItsCaller() {
    String both = "define i8 @g() {|ret i8 «1/2» }|define i8 @f() {|%r = call i8 @g()|ret i8 %r }";
    assertEquals("proved", check(both, true).verdict().toString());
  }

  @Test
  void aRefutationNamesWhatWasInlinedAndCanBeRun() {
    Result result =
        check(
            SUCCESSOR + "define i8 @f(i8 %x) {|%r = «call i8 @g(i8 %x)/or i8 %x, 1»|ret i8 %r }",
            true);
    assertEquals(List.of("the pair is shown with these functions inlined: @g"), result.notes());
    assertTrue(result.refutation().orElseThrow().reproduce().isPresent());
  }

  private static Result check(String both, boolean calleesAreChecked) {
    IrModule before = side(both, "$1");
    IrModule after = side(both, "$2");
    return VERIFIER.check(
        new ModulePair(
            new ModuleChange(before, after, false, name -> calleesAreChecked),
            before.definition("f").orElseThrow(),
            after.definition("f").orElseThrow(),
            PassScope.FUNCTION));
  }

  private static IrModule side(String both, String group) {
    return IrReader.read(both.replaceAll("«(.*?)/(.*?)»", group).replace('|', '\n'));
  }
}
