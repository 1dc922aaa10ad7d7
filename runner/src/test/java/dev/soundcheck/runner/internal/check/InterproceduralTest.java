package dev.soundcheck.runner.internal.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.ModuleChange;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What passes do to functions and their callers together. In «a/b», a becomes b. */
class InterproceduralTest {
  private static final Verifier VERIFIER = new Verifier();

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      proved proved; define internal «/fastcc» i8 @g(i8 %x) {|ret i8 %x }|define i8 @f(i8 %x) {|%r = call «/fastcc» i8 @g(i8 %x)|ret i8 %r }
      unknown unknown; define internal «/fastcc» i8 @g(i8 %x) {|ret i8 %x }|define i8 @f(i8 %x) {|%r = call i8 @g(i8 %x)|ret i8 %r }
      unknown proved; @t = global ptr @g|define internal «/fastcc» i8 @g(i8 %x) {|ret i8 %x }|define i8 @f(i8 %x) {|%r = call «/fastcc» i8 @g(i8 %x)|ret i8 %r }
      unsupported; define «/fastcc» i8 @g(i8 %x) {|ret i8 %x }
      proved proved; define internal i8 @g(«i8 %d,/» i8 %x) {|ret i8 %x }|define i8 @f(i8 %x) {|%r = call i8 @g(«i8 1,/» i8 %x)|ret i8 %r }
      proved refuted; define internal i8 @g(«i8 %d,/» i8 %x) {|ret i8 %x }|define i8 @f(i8 %x) {|%r = call i8 @g(i8 1«, i8 %x/»)|ret i8 %r }
      unknown proved; define internal i8 @g(«i8 %d,/» i8 %x) {|ret i8 «%d/%x» }|define i8 @f(i8 %x, i8 %y) {|%r = call i8 @g(«i8 %y,/» i8 %x)|ret i8 %r }
      proved proved; define internal «i8/void» @g(ptr %p) {|store i8 0, ptr %p|ret «i8 1/void» }|define void @f(ptr %p) {|call «i8/void» @g(ptr %p)|ret void }
      proved proved; define i8 @g(i8 «noundef/» %d) {|ret i8 1 }|define i8 @f(i8 %x) {|%r = call i8 @g(i8 «noundef %x/poison»)|ret i8 %r }
      proved refuted; define i8 @g(i8 noundef %d) {|ret i8 1 }|define i8 @f(i8 %x) {|%r = call i8 @g(i8 «%x/poison»)|ret i8 %r }
      proved proved; define internal i8 @g(i8 %x) {|ret i8 «%x/7» }|define i8 @f() {|%r = call i8 @g(i8 7)|ret i8 %r }
      unknown proved; define internal i8 @g(i8 %x) {|ret i8 «%x/7» }|define i8 @f() {|%r = call i8 @g(i8 7)|%s = call i8 @g(i8 8)|ret i8 %s }
      proved proved; define internal i8 @g(i8 noundef «/range(i8 7, 9)» %x) {|ret i8 %x }|define i8 @f() {|%r = call i8 @g(i8 7)|%s = call i8 @g(i8 8)|ret i8 %s }
      unknown proved; define internal i8 @g(i8 «/range(i8 7, 8)» %x) {|ret i8 %x }|define i8 @f() {|%r = call i8 @g(i8 7)|%s = call i8 @g(i8 8)|ret i8 %s }
      proved proved; define internal i8 @g() {|ret i8 «3/poison» }|define i8 @f() {|%r = call i8 @g()|ret i8 «%r/3» }
      proved refuted; define internal i8 @g() {|ret i8 «3/poison» }|define i8 @f() {|%r = call i8 @g()|ret i8 «%r/4» }
      proved; @v = internal «/unnamed_addr» global i8 0|define i8 @f() {|%x = load i8, ptr @v|ret i8 %x }
      unsupported; @v = internal «/unnamed_addr» global i8 0|define ptr @f() {|ret ptr @v }
      unknown; @v = internal global i8 5|define i8 @f() {|%x = load i8, ptr @v|ret i8 «%x/5» }
      unknown; @v = internal «global/constant» i8 5|define i8 @f() {|%x = load i8, ptr @v|ret i8 %x }
      refuted; @v = global i8 5|define i8 @f() {|%x = load i8, ptr @v|ret i8 «%x/5» }
      proved; «@a = private unnamed_addr constant i8 1, align 1/»|@b = private unnamed_addr constant i8 1, align 1|define ptr @f() {|ret ptr «@a/@b» }
      refuted; «@a = private unnamed_addr constant i8 2, align 1/»|@b = private unnamed_addr constant i8 1, align 1|define i8 @f() {|%x = load i8, ptr «@a/@b»|ret i8 %x }
      proved proved; define void @g(ptr noalias %p, ptr %q) {|store i8 1, ptr %p|store i8 2, ptr %q|ret void }|define void @f(ptr %p, ptr %q, i1 noundef %b) {|br label %l|l:|«call void @g(ptr %p, ptr %q)/call void @llvm.experimental.noalias.scope.decl(metadata !2)|store i8 1, ptr %p, !alias.scope !2|store i8 2, ptr %q, !noalias !2»|br i1 %b, label %l, label %e|e:|ret void }|!0 = distinct !{!0, !"g"}|!1 = distinct !{!1, !0, !"g: %p"}|!2 = !{!1}
      proved unknown; define void @g(ptr  %p, ptr %q) {|store i8 1, ptr %p|store i8 2, ptr %q|ret void }|define void @f(ptr %p, ptr %q, i1 noundef %b) {|br label %l|l:|«call void @g(ptr %p, ptr %q)/call void @llvm.experimental.noalias.scope.decl(metadata !2)|store i8 1, ptr %p, !alias.scope !2|store i8 2, ptr %q, !noalias !2»|br i1 %b, label %l, label %e|e:|ret void }|!0 = distinct !{!0, !"g"}|!1 = distinct !{!1, !0, !"g: %p"}|!2 = !{!1}
      unknown unsupported; @G = global i8 0|define internal void @g(ptr %p) {|store i8 1, ptr «%p/@G»|ret void }|define i8 @f() {|store i8 0, ptr @G|call void @g(ptr @G) memory(argmem: write)|%r = load i8, ptr @G|ret i8 «%r/0» }
      proved proved; @G = global i8 0|define internal void @g(ptr %p) {|store i8 1, ptr «%p/@G»|ret void }|define void @f() {|call void @g(ptr @G)|ret void }
      proved refuted; define internal i8 @g(i8 %x) {|ret i8 «%x/7» }|define i8 @f() {|«%r = call i8 @g(i8 7)/»|%s = call i8 @g(i8 «7/poison»)|ret i8 «%r/9» }
      proved; «/@t = private unnamed_addr constant [2 x i8] [i8 4, i8 9]»|define i8 @f(i1 noundef %b) {|«%x = select i1 %b, i8 9, i8 4/%i = zext i1 %b to i64|%p = getelementptr inbounds i8, ptr @t, i64 %i|%x = load i8, ptr %p»|ret i8 %x }
      proved proved; define i8 @g(i8 %x) {|%a = alloca i8|store i8 %x, ptr %a|%y = load i8, ptr %a|ret i8 %y }|define i8 @f(i8 %x) {|%r = call i8 @g(i8 %x)|«%s = call i8 @g(i8 1)|/»%t = add i8 %r, «%s/1»|ret i8 %t }
      """)
  void eachFunctionGetsItsVerdict(String verdicts, String both) {
    assertVerdicts(verdicts, both);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      proved;  %p = alloca i8|CALL
      proved;  %a = alloca i16|%p = getelementptr inbounds i8, ptr %a, i64 %n|CALL
      unknown; %a = alloca i16|%p = getelementptr i8, ptr %a, i64 %n|CALL
      proved;  %p = getelementptr nuw i8, ptr @strong, i64 %n|CALL
      unknown; %p = getelementptr nuw i8, ptr @weak, i64 %n|CALL
      proved;  %p = load ptr, ptr %q, !nonnull !{}|CALL
      unknown; %p = load ptr, ptr %q|CALL
      unknown; %p = alloca i8|CALL|call i1 @g(ptr %q)
      proved;  %p = load ptr, ptr %q|%c = icmp ne ptr %p, null|br i1 %c, label %y, label %z|y:|CALL|br label %z|z:
      proved;  %p = load ptr, ptr %q|%c = icmp eq ptr %p, null|br i1 %c, label %z, label %y|y:|br label %x|x:|CALL|br label %z|z:
      unknown; %p = load ptr, ptr %q|%c = icmp eq ptr %p, null|br i1 %c, label %y, label %z|y:|CALL|br label %z|z:
      unknown; %p = load ptr, ptr %q|%c = icmp ne ptr %p, null|br i1 %c, label %y, label %z|z:|br label %y|y:|CALL
      unknown; %p = load ptr, ptr %q|%c = icmp ne ptr %p, null|br i1 %c, label %y, label %y|y:|CALL
      unknown; %p = load ptr, ptr %q|%c = icmp ne ptr %q, null|br i1 %c, label %y, label %z|y:|CALL|br label %z|z:
      """)
  void aParameterGainsNonnullIfNoCallPassesNull(String verdict, String body) {
    assertVerdicts(
        verdict + " proved",
        "@strong = global i8 0|@weak = extern_weak global i8|"
            + "define internal i1 @g(ptr «/nonnull» %p) {|%r = icmp eq ptr %p, null|ret i1 «%r/0» }|"
            + "define void @f(ptr %q, i64 %n) {|"
            + body.replace("CALL", "call i1 @g(ptr %p)")
            + "|ret void }");
  }

  @ParameterizedTest
  @CsvSource({"proved proved proved, %a", "unknown unknown proved, %q"})
  void nonnullFollowsLocalCallers(String verdicts, String argument) {
    assertVerdicts(
        verdicts,
        "define internal ptr @h(ptr «/nonnull» %p) {|ret ptr %p }|"
            + "define internal ptr @g(ptr «/nonnull» %p) {|%r = call ptr @h(ptr %p)|ret ptr %r }|"
            + "define void @f(ptr %q) {|%a = alloca i8|call ptr @g(ptr "
            + argument
            + ")|ret void }");
  }

  /** The callee is recursive, so inlining cannot stand in for its attribute. */
  @ParameterizedTest
  @CsvSource({"proved proved, 1, 2", "unsupported proved, 2, 2", "proved unsupported, 1, 1"})
  void aCallerMayRelyOnANewRangeOfTheResult(String verdicts, int mask, int bound) {
    assertVerdicts(
        verdicts,
        "declare i8 @h()|define «/range(i8 0, 2)» i8 @g() {|%x = call i8 @h()|%r = and i8 %x, MASK|%s = call i8 @g()|ret i8 %r }|"
                .replace("MASK", "" + mask)
            + "define i1 @f() {|%x = call i8 @g()|%r = icmp ult i8 %x, "
            + bound
            + "|ret i1 «%r/1» }");
  }

  private static void assertVerdicts(String verdicts, String both) {
    IrModule before = side(both, "$1");
    IrModule after = side(both, "$2");
    ModuleChange modules = new ModuleChange(before, after, true, name -> true);
    List<Result> results =
        before.definitions().stream()
            .map(
                source ->
                    new ModulePair(
                        modules,
                        source,
                        after.definition(source.name()).orElseThrow(),
                        PassScope.MODULE))
            .map(VERIFIER::check)
            .toList();
    assertEquals(
        verdicts,
        results.stream()
            .map(result -> result.verdict().toString())
            .collect(Collectors.joining(" ")),
        results.toString());
  }

  @Test
  void aDeletedConstructorIsMissed() {
    IrModule before =
        IrReader.read(
            "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @g, ptr null }]\ndefine internal void @g() { ret void }");
    assertEquals(
        Verdict.UNKNOWN,
        DeletedFunction.verdict(before, before.definitions().get(0), IrReader.read("")).verdict());
  }

  @Test
  void aPartOfAModuleDoesNotShowAllCallers() {
    String both =
        "define internal i8 @g(i8 %x) {|ret i8 «%x/7» }|define i8 @f() {|%r = call i8 @g(i8 7)|ret i8 1 }";
    IrModule before = side(both, "$1");
    IrModule after = side(both, "$2");
    ModuleChange parts = new ModuleChange(before, after, false, name -> true);
    ModulePair pair =
        new ModulePair(
            parts, before.definitions().get(0), after.definitions().get(0), PassScope.CALL_GRAPH);
    assertEquals(Verdict.UNKNOWN, VERIFIER.check(pair).verdict());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      PROVED; internal; ``
      PROVED; linkonce_odr; ``
      UNKNOWN; linkonce_odr; declare void @g()
      PROVED; available_externally; declare void @g()
      UNKNOWN; external; ``
      UNKNOWN; weak_odr; ``
      """)
  void aDeletedFunctionMustNotBeNeeded(Verdict verdict, String linkage, String after) {
    IrModule before = IrReader.read("define " + linkage + " void @g() { ret void }");
    assertEquals(
        verdict,
        DeletedFunction.verdict(before, before.definitions().get(0), IrReader.read(after))
            .verdict());
  }

  private static IrModule side(String both, String group) {
    return IrReader.read(both.replaceAll("«(.*?)/(.*?)»", group).replace('|', '\n'));
  }
}
