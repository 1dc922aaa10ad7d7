package dev.soundcheck.runner.internal.audit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
  private static final IrFunction FUNCTION =
      IrReader.function(
          """
          define i8 @f(i8 %n, i32 %m) {
          entry:
            br label %0
          0:
            %i = phi i8 [ 0, %entry ], [ %next, %1 ]
            %far = icmp eq i8 %i, 100
            br i1 %far, label %exit, label %1
          1:
            %next = add i8 %i, 1
            %go = icmp ult i8 %next, %n
            br i1 %go, label %0, label %exit
          exit:
            %twice = add i8 undef, undef
            ret i8 %i
          }
          """);

  @Test
  void eachPartOfAValuesLineIsAStatementOnce() {
    assertEquals(
        List.of(
            "%next == {1,+,1}<%0>",
            "%next: i8 {1,+,1}<%0> is nuw",
            "%next in [1,102)",
            "%next on exit == (2 * %n)",
            "%next on exit: (2 * %n) is nsw"),
        texts(
            "  %next = add i8 %i, 1",
            "  -->  {1,+,1}<nuw><%0> U: [1,102) S: [1,102)\t\tExits: (2 * %n)<nsw>\t\tLoopDispositions: { %0: Computable }"));
  }

  @Test
  void aPointerStandsForItsAddressAndLargeFunctionsAreSliced() {
    String padding = "store i32 0, ptr @g\n".repeat(60);
    IrFunction function =
        IrReader.function(
"""
@g = global i32 0
define void @f(ptr %p, ptr %end) {
entry:
"""
                + padding
                +
"""
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 0, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %field = getelementptr inbounds i8, ptr @g, i64 2
  %go = icmp ne ptr %next, %end
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
""");
    String printed =
"""
Classifying expressions for: @f
  %at = phi ptr
  -->  {%p,+,1}<nuw><%loop> U: full-set S: full-set
  %field = getelementptr
  -->  (2 + @g)<nuw> U: [6,-5) S: [0,8)
Loop %loop: backedge-taken count is (-1 + (-1 * (ptrtoint ptr %p to i64)) + (ptrtoint ptr %end to i64))
Loop %loop: constant max backedge-taken count is i64 3
""";
    try (Verifier verifier =
        new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build())) {
      assertEquals(
          List.of(
              "PROVED %at == {%p,+,1}<%loop>",
              "PROVED %at: {%p,+,1}<%loop> is nuw",
              "PROVED %field == (2 + @g)",
              "PROVED %field: (2 + @g) is nuw",
              "PROVED %field in [6,-5)",
              "REFUTED %field in [0,8)",
              "PROVED %loop backedges == (-1 + (-1 * %p) + %end)",
              "REFUTED %loop backedges <= 3"),
          Audit.check(verifier, function, new ScevOutput(printed).about(function).orElseThrow())
              .stream()
              .map(each -> each.result().verdict().name() + " " + each.said().text())
              .toList());
    }
  }

  @Test
  void whatSaysNothingIsLeftOut() {
    assertEquals(
        List.of(),
        texts(
            "  %i = phi i8 [ 0, %entry ], [ %next, %1 ]",
            "  -->  %i U: full-set S: full-set\t\tExits: <<Unknown>>\t\tLoopDispositions: { %0: Variant }",
            "Loop %0: <multiple exits> Unpredictable backedge-taken count.",
            "  exit count for : ***COULDNOTCOMPUTE***",
            "Loop %0: Trip multiple is 1"));
  }

  @Test
  void countsAreReadInTheFormsOfOldAndNewVersions() {
    assertEquals(
        List.of(
            "%0 backedges == (100 umin %n)",
            "%0 backedges == 100 from %0",
            "%0 backedges == %n from %1",
            "%0 backedges <= 254",
            "%0 backedges == 253 or 0",
            "%0 backedges == %m if {%n,+,1}<%0> is nusw and {%n,+,1}<%0> is nsw and %m sle 7",
            "%0 trips multiple of 4"),
        texts(
            "Loop %0: <multiple exits> backedge-taken count is (100 umin %n)",
            "  exit count for : i8 100",
            "  exit count for : %n",
            "Loop %0: max backedge-taken count is -2",
            "Loop %0: constant max backedge-taken count is i8 -3, actual taken count either this or zero.",
            "Loop %0: Predicated backedge-taken count is %m",
            " Predicates:",
            "    {%n,+,1}<%0> Added Flags: <nusw><nssw>",
            "    Compare predicate: %m sle) 7",
            "Loop %0: Trip multiple is 4"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{0,+,1}<%0>|-2|''|%0 backedges == 254",
        "(zext i4 {0,+,1}<%0> to i8)|-2|''|the width of this expression is not shown",
        "(zext i4 {0,+,1}<%0> to i8)|-100|''|%0 backedges == 156",
        "(zext i4 {0,+,1}<%0> to i8)|%n|{0,+,1}<%0>|%0 backedges == %n if i4 {0,+,1}<%0> is nsw",
        "(sext i4 (trunc i8 %i to i4) to i8)|%n|{0,+,1}<%0>|%0 backedges == %n if i4 {0,+,1}<%0> is nsw",
        "{0,+,1}<%0>|%n|{0,+,1}<%0>|%0 backedges == %n if i8 {0,+,1}<%0> is nsw",
        "%i|%n|{0,+,1}<%0>|the width of this expression is not shown",
        "(zext i4 {1,+,1}<%0> to i8)|%n|{0,+,1}<%0>|the width of this expression is not shown"
      })
  void aWidthThatIsNotPrintedComesFromWhatTheExitsCompare(
      String compared, String count, String recurrence, String expected) {
    List<ScevStatement> said =
        said(
            "  %i = phi i8 [ 0, %entry ], [ %next, %1 ]",
            "  -->  " + compared + " U: full-set S: full-set",
            "Loop %0: Predicated backedge-taken count is " + count,
            " Predicates:",
            recurrence.isEmpty() ? "" : "    " + recurrence + " Added Flags: <nssw>");
    ScevStatement last = said.get(said.size() - 1);
    assertEquals(expected, last.statement().isPresent() ? last.text() : last.problem());
  }

  @Test
  void gapsAmongNumbersAreClosedAndQuotedNumbersAreNames() {
    String text =
        """
        define i8 @f(i8 %4, i8 %"2", i8 %"9") {
        6:
          %8 = add i8 %4, %"2"
          ret i8 %8
        }
        """;
    IrFunction printed = Numbering.asPrinted(IrReader.function(text), text);
    assertEquals(
        List.of("0", "\"2\"", "9"), printed.parameters().stream().map(Parameter::name).toList());
    assertEquals(
        List.of("1", "2"), List.of(printed.entry().label(), printed.instructions().get(0).name()));
  }

  @Test
  void whatCannotBeReadIsUnsupportedAndItsNeighboursAreChecked() {
    assertEquals(
        List.of(
            "%i == (1 frob %n): unsupported: expected an operator, not 'frob'",
            "%i in [0,101): proved",
            "%0 Predicated backedge-taken count is 3: unsupported: expected a predicate, not 'the'",
            "%0 has a new property: unsupported: this line is not understood",
            "Something else: unsupported: this line is not understood"),
        verdicts(
            "  %i = phi i8 [ 0, %entry ], [ %next, %1 ]",
            "  -->  (1 frob %n) U: [0,101) S: full-set",
            "Loop %0: Predicated backedge-taken count is 3",
            " Predicates:",
            "    the moon is full",
            "Loop %0: has a new property",
            "Something else"));
  }

  @Test
  void aFalseStatementIsRefutedUnlessThatNeedsUndef() {
    assertEquals(
        List.of(
            "%i in [0,100): refuted: %i is 100",
            "%twice in [0,50): unknown: it is false for some values of undef, among which LLVM may choose"),
        verdicts(
            "  %i = phi i8 [ 0, %entry ], [ %next, %1 ]",
            "  -->  %i U: [0,100) S: full-set",
            "  %twice = add i8 undef, undef",
            "  -->  %twice U: [0,50) S: full-set"));
  }

  @Test
  void precisionListsOnlyRangesSmallerThanLlvms() {
    IrFunction function =
        IrReader.function(
            "define i8 @f(i8 %x) {\n %a = and i8 %x, 3\n %b = and i8 %x, 7\n ret i8 %a\n}");
    List<ScevStatement> said =
        List.of(
            ScevStatement.of(new Statement.InRange("a", Range.between(8, 0, 3))),
            ScevStatement.of(new Statement.InRange("b", Range.between(8, 0, 8))));
    assertEquals(
        List.of("%b in [0,8)"),
        Precision.of(function, said).stream().map(tighter -> tighter.ours().toString()).toList());
  }

  private static List<ScevStatement> said(String... lines) {
    return new ScevOutput("Classifying expressions for: @f\n" + String.join("\n", lines))
        .about(FUNCTION)
        .orElseThrow();
  }

  private static List<String> texts(String... lines) {
    return said(lines).stream().map(each -> each.text() + each.problem()).toList();
  }

  private static List<String> verdicts(String... lines) {
    try (Verifier verifier =
        new Verifier(Options.builder().timeout(Duration.ofMinutes(1)).build())) {
      return Audit.check(verifier, FUNCTION, said(lines)).stream()
          .map(finding -> finding.said().text() + ": " + finding.result())
          .toList();
    }
  }
}
