package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pairs with memory that need a signature, a declaration or a data layout of their own. */
class MemoryModuleRefinementTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().timeout(Duration.ofSeconds(30)).undefInputs(false).build());

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  @Test
  void aGlobalMayNotGainOrLoseThreadLocal() {
    String text = "@g = %s global i8 0\ndefine i8 @f() {\n%%r = load i8, ptr @g\nret i8 %%r\n}";
    IrFunction shared = IrReader.function(text.formatted(""));
    IrFunction own = IrReader.function(text.formatted("thread_local"));
    assertEquals(Verdict.UNSUPPORTED, VERIFIER.check(new Refinement(shared, own)).verdict());
    assertEquals(Verdict.UNSUPPORTED, VERIFIER.check(new Refinement(own, shared)).verdict());
    assertEquals(Verdict.PROVED, VERIFIER.check(new Refinement(own, own)).verdict());
  }

  @ParameterizedTest
  @CsvSource({"4, PROVED", "8, REFUTED"})
  void aResultSlotIsAlignedForItsType(int alignment, Verdict expected) {
    String text =
        "define void @f(ptr sret(i32) %%p) {\nstore i32 0, ptr %%p, align %d\nret void\n}";
    Refinement claim =
        new Refinement(
            IrReader.function(text.formatted(1)), IrReader.function(text.formatted(alignment)));
    assertEquals(expected, VERIFIER.check(claim).verdict());
  }

  @Test
  void aCopyIsNotTheReturnedArgument() {
    String text = "define ptr @f(ptr byval(i32) %s %%p) {\nret ptr %%p\n}";
    Refinement claim =
        new Refinement(
            IrReader.function(text.formatted("")), IrReader.function(text.formatted("returned")));
    assertEquals(Verdict.UNSUPPORTED, VERIFIER.check(claim).verdict());
  }

  /** Each row is a function with a gap, and what fills that in the source and in the target. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          REFUTED;     define void @f({ptr} %s) ~ { | %p = extractvalue {ptr} %s, 0 | store i8 1, ptr %p | ret void };  memory(write);  memory(argmem: write)
          PROVED;      define void @f({ptr} %s) ~ { | %p = extractvalue {ptr} %s, 0 | store i8 1, ptr %p | ret void };  memory(readwrite);  memory(write)
          REFUTED;     define void @f(<1 x ptr> %s) ~ { | %p = extractelement <1 x ptr> %s, i8 0 | store i8 1, ptr %p | ret void };  memory(write);  memory(argmem: write)
          UNSUPPORTED; define void @f(ptr %q) ~ { | %p = load ptr, ptr %q | store i32 1, ptr %p | ret void };  memory(readwrite);  memory(readwrite, errnomem: none)
          UNKNOWN;     define ~ ptr @f() { | %a = alloca i8 | ret ptr %a };  nonnull;  dereferenceable(1)
          UNSUPPORTED; @v = linkonce_odr global i8 0, align ~ | define i8 @f() { | %r = load i8, ptr @v, align ~ | ret i8 %r };  1;  2
          PROVED;      @v = global i8 0, align ~ | define i8 @f() { | %r = load i8, ptr @v, align ~ | ret i8 %r };  1;  2
          REFUTED;     !0 = !{!"root"} | !1 = !{!0, i64 1, !"int"} | !2 = !{!0, i64 2, !"int"} | !3 = !{!1, !1, i64 0, i64 1} | !4 = !{!2, !2, i64 0, i64 1} | define void @f(ptr %p) { | store i8 1, ptr %p, !tbaa !3 | store i8 2, ptr %p, !tbaa ~ | ret void };  !3;  !4
          """)
  void promisesOfHeadersAndModules(Verdict expected, String text, String before, String after) {
    String lines = text.replace('|', '\n');
    Refinement claim =
        new Refinement(
            IrReader.function(lines.replace("~", before)),
            IrReader.function(lines.replace("~", after)));
    Result result = VERIFIER.check(claim);
    assertEquals(expected, result.verdict(), result::toString);
  }

  @ParameterizedTest
  @CsvSource({
    "PROVED,      declare void @g(ptr),                     declare void @g(ptr %named)",
    "UNSUPPORTED, declare void @g(ptr),                     declare void @g(ptr) noreturn",
    "UNSUPPORTED, declare void @g(ptr),                     declare void @g(ptr) memory(none)",
    "UNSUPPORTED, declare void @g(ptr),                     declare void @g(ptr noundef)",
    "UNSUPPORTED, declare void @g(ptr),                     declare fastcc void @g(ptr)",
    "UNSUPPORTED, declare void @g(ptr), define internal void @g(ptr) noreturn { unreachable }",
    "PROVED,      define internal void @g(ptr) { ret void }, define internal void @g(ptr) nounwind { ret void }"
  })
  void aFunctionWhoseAddressIsTakenKeepsItsDeclaration(
      Verdict expected, String before, String after) {
    String caller =
        """
        define void @f(i1 %c, ptr %other) {
          %callee = select i1 %c, ptr @g, ptr %other
          call void %callee(ptr null)
          ret void
        }
        """;
    Result result =
        VERIFIER.check(
            new Refinement(
                IrReader.read(caller + before).function("f").orElseThrow(),
                IrReader.read(caller + after).function("f").orElseThrow()));
    assertEquals(expected, result.verdict(), result::toString);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;      allocsize(1) allockind("alloc,uninitialized,aligned") "alloc-family"="malloc"
          UNSUPPORTED; allocsize(0)
          UNSUPPORTED; allockind("alloc,zeroed")
          UNSUPPORTED; allockind("realloc")
          UNSUPPORTED; "alloc-family"="other"
          """)
  void anOpaqueAllocatorGainsOnlyWhatItsNameSays(Verdict expected, String attributes) {
    String module =
        """
        define ptr @f(i64 %alignment, i64 %size) {
          %block = call ptr @aligned_alloc(i64 %alignment, i64 %size)
          ret ptr %block
        }
        declare ptr @aligned_alloc(i64 allocalign, i64)
        """;
    checkModules(expected, module, module + attributes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          PROVED;      pvalloc; i64 %n;
          UNSUPPORTED; pvalloc; i64 %n;         nobuiltin allocsize(0)
          UNSUPPORTED; pvalloc; i64 %n, i64 %m;
          UNSUPPORTED; _ZnwmPv; i64 %n, ptr %p;
          """)
  void onlyABuiltinOfCIsDescribedByItsName(
      Verdict expected, String name, String parameters, String attributes) {
    String callee = "ptr @" + name + "(" + parameters + ")";
    String module =
        "define ptr @f(%s) { %%r = call %s ret ptr %%r } declare %s %s"
            .formatted(parameters, callee, callee, attributes == null ? "" : attributes);
    checkModules(expected, module, module + " allockind(\"alloc\")");
  }

  @Test
  void aPointerMayBeUndefAboveItsIndexWidth() {
    String module =
        """
        target datalayout = "p:64:64:64:32"
        define i8 @f(ptr %p) {
          %v = load volatile ptr, ptr %p
          %i = ptrtoint ptr %v to i64
          %low = trunc i64 %i to i1
          br i1 %low, label %odd, label %even
        odd:
          unreachable
        even:
          %h = lshr i64 %i, 40
          %e = trunc i64 %h to i8
          %r = mul i8 %e, 2
          ret i8 %r
        }
        """;
    checkModules(Verdict.UNKNOWN, module, module.replace("mul i8 %e, 2", "add i8 %e, %e"));
    checkModules(Verdict.PROVED, module, module.replace("mul i8 %e, 2", "shl i8 %e, 1"));
  }

  private static void checkModules(Verdict expected, String source, String target) {
    Result result =
        VERIFIER.check(
            new Refinement(
                IrReader.read(source).function("f").orElseThrow(),
                IrReader.read(target).function("f").orElseThrow()));
    assertEquals(expected, result.verdict(), result::toString);
  }

  @Test
  void newAllocasThatCannotAllFitProveNothing() {
    StringBuilder target = new StringBuilder();
    for (int i = 0; i < 17; i++) {
      target.append("%aN = alloca i8, i8 -1 | store i8 0, ptr %aN |".replace("N", "" + i));
    }
    String text = "target datalayout = \"p:12:16\"\ndefine i1 @f() {\n%s\n}";
    Result result =
        VERIFIER.check(
            new Refinement(
                IrReader.function(text.formatted("ret i1 0")),
                IrReader.function(
                    text.formatted(
                        target.toString().replace('|', '\n')
                            + "%r = icmp ult ptr %a0, %a1\nret i1 %r"))));
    assertNotEquals(Verdict.PROVED, result.verdict(), result::toString);
  }
}
