package dev.soundcheck.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the analyses find, and what they must not. The suites check soundness at large. */
class AnalyzerTest {
  private static final String DECLARATIONS =
      """
      declare i1 @again()
      declare void @returns() willreturn nounwind
      declare void @llvm.assume(i1)
      declare {i8, i1} @llvm.sadd.with.overflow.i8(i8, i8)
      """;

  private static FunctionAnalysis analyze(Analyzer analyzer, String parameters, String body) {
    return analyzer.analyze(
        IrReader.read(
                DECLARATIONS + "define void @f(" + parameters + ") {\nentry:\n" + body + "\n}")
            .function("f")
            .orElseThrow());
  }

  private static FunctionAnalysis analyze(String parameters, String body) {
    return analyze(Analyzer.standard(), parameters, body);
  }

  /** Analyses a loop of one block, whose body defines %more. */
  private static FunctionAnalysis loop(String parameters, String body) {
    return analyze(
        parameters,
        "br label %loop\nloop:\n"
            + body
            + "\nbr i1 %more, label %loop, label %done\ndone:\nret void");
  }

  private static Register i8(String name) {
    return new Register(name, new Type.Int(8));
  }

  private static void assertRange(String expected, FunctionAnalysis analysis, String name) {
    assertEquals(expected, analysis.range(i8(name)).toString(), name);
  }

  private static String ring(int size) {
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < size; i++) {
      body.append(
          "%%p%d = phi i8 [ %d, %%entry ], [ %%p%d, %%loop ]\n"
              .formatted(i, 10 + i, (i + 1) % size));
    }
    return "br label %loop\nloop:\n" + body + "br label %loop";
  }

  @Test
  void aCycleIsTakenAsAWholeUpToTheLimit() {
    assertRange("[10,18)", analyze("", ring(8)), "p3");
    assertRange("full-set", analyze("", ring(9)), "p3");
    assertRange("[10,19)", analyze(Analyzer.standard().withPhiCycleLimit(9), "", ring(9)), "p3");
  }

  @Test
  void theOrderOfPhisAndOfQueriesDoesNotMatter() {
    List<String> phis = new ArrayList<>(ring(5).lines().toList());
    Random random = new Random(2);
    for (int round = 0; round < 10; round++) {
      Collections.shuffle(phis.subList(2, 7), random);
      FunctionAnalysis analysis = analyze("", String.join("\n", phis));
      random.ints(10, 0, 5).forEach(i -> assertRange("[10,15)", analysis, "p" + i));
    }
  }

  @Test
  void anAssumeSharpensOnlyThePhiThatIsCertainToReachIt() {
    FunctionAnalysis analysis =
        analyze(
            "i8 %x",
            """
            br label %head
            head:
              %a = phi i8 [ %x, %entry ], [ %b, %latch ]
              %c = load i1, ptr null
              br i1 %c, label %side, label %latch
            latch:
              %b = phi i8 [ %a, %head ]
              %ok = icmp sge i8 %b, 0
              call void @llvm.assume(i1 %ok)
              br label %head
            side:
              ret void
            """);
    assertRange("[0,-128)", analysis, "b");
    assertRange("full-set", analysis, "a");
    assertRange("full-set", analysis, "x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [0,10)   | call void @returns()
          [0,10)   | store i8 0, ptr %p
          [0,10)   | br i1 %c, label %l, label %m;l:;br label %m;m:
          full-set | %u = call i1 @again()
          full-set | store volatile i8 0, ptr %p
          full-set | fence seq_cst
          full-set | br label %l;l:;br i1 %c, label %l, label %m;m:
          full-set | br i1 %c, label %l, label %m;l:;ret void;m:
          full-set | br i1 %c, label %l, label %m;l:;br label %m;m:;br i1 %c, label %l, label %n;n:
          """)
  void anAssumeCountsOnlyIfNothingOnTheWayMayStop(String expected, String between) {
    String assume =
        "\n%ok = icmp ult i8 %x, 10\ncall void @llvm.assume(i1 %ok)\n%y = add i8 %x, 1\nret void";
    FunctionAnalysis analysis =
        analyze("i8 %x, i1 %c, ptr %p", between.replace(';', '\n') + assume);
    assertRange(expected, analysis, "x");
    assertRange("[1,11)", analysis, "y");
  }

  @Test
  void aBranchSharpensOnlyItsOwnEdge() {
    FunctionAnalysis analysis =
        analyze(
            "i8 %x",
            """
              %small = icmp ult i8 %x, 10
              br i1 %small, label %join, label %large
            large:
              %less = sub i8 %x, 10
              br label %join
            join:
              %clamped = phi i8 [ %x, %entry ], [ 10, %large ]
              %same = add i8 %x, 0
              ret void
            """);
    assertRange("[0,11)", analysis, "clamped");
    assertRange("[0,-10)", analysis, "less");
    assertRange("full-set", analysis, "same");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"noundef | [0,10)", "'' | full-set"})
  void undefMayDifferBetweenAConditionAndAnArm(String attribute, String expected) {
    String body = "%c = icmp ult i8 %x, 10\n%s = select i1 %c, i8 %x, i8 0\nret void";
    assertRange(expected, analyze("i8 " + attribute + " %x", body), "s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"noundef | [0,8)", "'' | full-set"})
  void frozenPoisonIsAnyValue(String attribute, String expected) {
    String body = "%low = and i8 %x, 7\n%f = freeze i8 %low\nret void";
    assertRange(expected, analyze("i8 " + attribute + " %x", body), "f");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          add nsw i8 %i, 1  | [0,-128)
          add nsw i8 %i, %d | [0,-128)
          sub nsw i8 %i, %d | [-128,1)
          add nsw i8 %i, %x | full-set
          add nuw i8 %i, 1  | full-set
          add i8 %i, 1      | full-set
          """)
  void aCounterInChunksKeepsItsSignOnlyByNswStepsOfOneSign(String step, String expected) {
    String body =
        """
          %d = and i8 %x, 3
          br label %outer
        outer:
          %start = phi i8 [ 0, %entry ], [ %next, %latch ]
          br label %inner
        inner:
          %i = phi i8 [ %start, %outer ], [ %next, %inner ]
          %next = STEP
          %c = call i1 @again()
          br i1 %c, label %inner, label %latch
        latch:
          br label %outer
        """;
    FunctionAnalysis analysis = analyze("i8 %x", body.replace("STEP", step));
    assertRange(expected, analysis, "start");
    assertRange(expected, analysis, "i");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0  | add i8 %i, 1      | ult i8 %next, 100 | 99   | 99
          0  | add i8 %i, -4     | ne i8 %i, 12      | 61   | 61
          0  | add i8 %i, 4      | ne i8 %next, 6    | none | none
          0  | add i8 %i, 1      | ult i8 %i, %n     | 255  | %n
          5  | add i8 %i, 1      | slt i8 %i, %n     | 122  | (-5 + (5 smax %n))
          %n | sub i8 %i, 1      | ne i8 %i, 0       | 255  | %n
          0  | add i8 %i, 1      | ule i8 %i, %n     | none | none
          0  | add i8 %i, 3      | ult i8 %next, %n  | 84   | none
          0  | add nuw i8 %i, 3  | ule i8 %next, %n  | 85   | none
          0  | add i8 %i, 1      | ult i8 %i, %undef | 255  | none
          """)
  void countsBackEdges(String start, String step, String test, String most, String exactly) {
    FunctionAnalysis analysis =
        loop(
            "i8 noundef %n, i8 %undef",
            "%%i = phi i8 [ %s, %%entry ], [ %%next, %%loop ]\n%%next = %s\n%%more = icmp %s"
                .formatted(start, step, test));
    assertEquals(most, analysis.maxBackedges("loop").map(Object::toString).orElse("none"));
    assertEquals(exactly, analysis.exactBackedges("loop").map(Object::toString).orElse("none"));
  }

  @Test
  void aStartThatMayBeUndefFollowsNoRecurrence() {
    String body =
        "%i = phi i8 [ %x, %entry ], [ %next, %loop ]\n%next = add nuw i8 %i, 1\n%more = call i1 @again()";
    assertFalse(loop("i8 %x", body).neverWraps(i8("i"), false));
    assertEquals(Optional.empty(), loop("i8 %x", body).recurrence(i8("i")));
    assertTrue(loop("i8 noundef %x", body).neverWraps(i8("i"), false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          zext | add nuw | {1,+,3}<%loop>
          zext | add nsw | {1,+,3}<%loop>
          sext | add nsw | {1,+,3}<%loop>
          sext | add nuw | none
          zext | add     | none
          """)
  void anExtensionFoldsIntoARecurrenceThatDoesNotWrap(String cast, String add, String expected) {
    FunctionAnalysis analysis =
        loop(
            "",
            "%%i = phi i8 [ 1, %%entry ], [ %%next, %%loop ]\n%%next = %s i8 %%i, 3\n%%wide = %s i8 %%i to i16\n%%more = call i1 @again()"
                .formatted(add, cast));
    Register wide = new Register("wide", new Type.Int(16));
    assertEquals(expected, analysis.recurrence(wide).map(Object::toString).orElse("none"));
  }

  @Test
  void aCheckedAddDoesNotWrap() {
    FunctionAnalysis analysis =
        loop(
            "",
            """
            %i = phi i8 [ 7, %entry ], [ %next, %loop ]
            %sum = call {i8, i1} @llvm.sadd.with.overflow.i8(i8 %i, i8 5)
            %next = extractvalue {i8, i1} %sum, 0
            %over = extractvalue {i8, i1} %sum, 1
            %more = xor i1 %over, true
            """);
    assertTrue(analysis.neverWraps(i8("i"), true));
    assertRange("[7,-128)", analysis, "i");
  }

  /**
   * The twin has no flag, so it only stops short of wrapping if the neighbour's poison stops it.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | call void @use(i8 noundef %v)
          false | call void @use(i8 %v)
          false | %stop = call i1 @again();call void @use(i8 noundef %v)
          """)
  void aNeighbourCountsOnlyIfItsPoisonWouldMatter(boolean expected, String use) {
    String text =
        """
        declare void @use(i8) willreturn nounwind
        declare i1 @again()
        define void @f() {
        entry:
          br label %loop
        loop:
          %v = phi i8 [ 0, %entry ], [ %v.next, %loop ]
          %twin = phi i8 [ 1, %entry ], [ %twin.next, %loop ]
          USE
          %v.next = add nuw i8 %v, 4
          %twin.next = add i8 %twin, 4
          br label %loop
        }
        """;
    IrFunction function = IrReader.function(text.replace("USE", use.replace(';', '\n')));
    Fact proved = new Fact.NoWrap("twin", false, Inference.VARYING_START);
    FunctionAnalysis analysis = FunctionAnalysis.of(function);
    assertEquals(expected, analysis.facts().contains(proved));
    assertEquals(expected, analysis.neverWraps(i8("twin"), false));
  }

  @Test
  void anIrreducibleCycleHasRangesButNoRecurrence() {
    FunctionAnalysis analysis =
        analyze(
            "i1 %c",
            """
              br i1 %c, label %l, label %r
            l:
              %a = phi i8 [ 3, %entry ], [ %b, %r ]
              %next = add nsw i8 %a, 1
              br label %r
            r:
              %b = phi i8 [ 5, %entry ], [ %next, %l ]
              br label %l
            """);
    assertRange("[3,-128)", analysis, "a");
    assertEquals(Optional.empty(), analysis.recurrence(i8("a")));
  }

  @Test
  void refusesAnInvalidFunctionAndAQuestionAboutAPointer() {
    IrFunction empty = new IrFunction(Declaration.of("f", Type.VOID, List.of()), List.of());
    assertEquals(
        "@f is not valid: a function needs at least one block",
        assertThrows(IllegalArgumentException.class, () -> FunctionAnalysis.of(empty))
            .getMessage());
    FunctionAnalysis analysis = analyze("ptr %p", "ret void");
    Register pointer = new Register("p", new Type.Opaque("ptr"));
    assertThrows(IllegalArgumentException.class, () -> analysis.range(pointer));
  }

  @Test
  void anInvariantMustBeWellTyped() {
    Invariant x = new Invariant.Read(i8("x"));
    Invariant bit = new Invariant.Literal(1, BigInteger.ONE);
    List<Executable> nonsense =
        List.of(
            () -> new Invariant.Literal(0, BigInteger.ONE),
            () -> new Invariant.Read(new Register("v", new Type.Vector(2, 8))),
            () -> new Invariant.Cast(Opcode.ZEXT, x, 8),
            () -> new Invariant.Cast(Opcode.TRUNC, x, 9),
            () -> new Invariant.Cast(Opcode.ADD, x, 9),
            () -> new Invariant.Binary(Opcode.SUB, x, x),
            () -> new Invariant.Binary(Opcode.ADD, x, bit),
            () -> new Recurrence(x, bit, "loop"),
            () -> new Fact.MaxBackedges("loop", BigInteger.ONE.negate(), Inference.EXIT_TEST));
    nonsense.forEach(each -> assertThrows(IllegalArgumentException.class, each));
  }

  @Test
  void loopsNestedThousandsDeepNeedNoStack() throws InterruptedException {
    int depth = 5000;
    StringBuilder body = new StringBuilder("%p0 = add i8 0, 1\nbr label %h1\n");
    for (int i = 1; i <= depth; i++) {
      body.append(
          "h%1$d:\n%%p%1$d = phi i8 [ %%p%2$d, %%%3$s ], [ %%p%4$d, %%l%1$d ]\nbr label %%%5$s\n"
              .formatted(
                  i,
                  i - 1,
                  i == 1 ? "entry" : "h" + (i - 1),
                  depth,
                  i == depth ? "l" + i : "h" + (i + 1)));
      body.append("l%1$d:\nbr i1 %%c, label %%h%1$d, label %%l%2$d\n".formatted(i, i - 1));
    }
    List<FunctionAnalysis> done = new ArrayList<>();
    Analyzer analyzer = Analyzer.standard().withPhiCycleLimit(depth);
    Runnable work = () -> done.add(analyze(analyzer, "i1 %c", body + "l0:\nret void"));
    Thread thread = new Thread(null, work, "small stack", 256 * 1024);
    thread.start();
    thread.join();

    assertRange("[1,2)", done.get(0), "p" + depth);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "inbounds i32|ne|''|((%end + (-1 * (4 + %p))) /u 4)",
        "inbounds i8|ne|''|(%end + (-1 * (1 + %p)))",
        "i8|ne|''|(%end + (-1 * (1 + %p)))",
        "i32|ne|''|none",
        "i32|ult|''|none",
        "inbounds i32|ne|%c = call i1 @again()|none"
      })
  void countsTheStepsOfAPointerThatCannotMissItsEnd(
      String element, String comparison, String extra, String count) {
    FunctionAnalysis analysis =
        loop(
            "ptr noundef %p, ptr noundef %end",
"""
%%at = phi ptr [ %%p, %%entry ], [ %%next, %%loop ]
%%next = getelementptr %s, ptr %%at, i64 1
%s
%%more = icmp %s ptr %%next, %%end
"""
                .formatted(element, extra, comparison));
    assertEquals(count, analysis.exactBackedges("loop").map(Invariant::toString).orElse("none"));
    assertEquals(
        element.startsWith("inbounds"),
        analysis.neverWraps(new Register("at", Type.POINTER), false));
  }

  @Test
  void anIndexedPointerFollowsItsIndex() {
    FunctionAnalysis analysis =
        loop(
            "ptr noundef %p",
"""
%i = phi i8 [ 0, %entry ], [ %next, %loop ]
%field = getelementptr {i32, i16}, ptr %p, i8 %i, i32 1
%next = add i8 %i, 1
%more = icmp ult i8 %next, 10
""");
    assertEquals(
        "{(4 + %p),+,8}<%loop>",
        analysis.recurrence(new Register("field", Type.POINTER)).orElseThrow().toString());
  }
}
