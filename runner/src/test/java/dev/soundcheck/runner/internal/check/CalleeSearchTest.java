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
          """)
  void decidesACallerOnItsOwn(String expected, String both) {
    Result result = check(both, false);
    assertEquals(expected, result.verdict().toString(), result.reason());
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
