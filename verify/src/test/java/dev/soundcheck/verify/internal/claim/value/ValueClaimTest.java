package dev.soundcheck.verify.internal.claim.value;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValueClaimTest {
  static Stream<Arguments> functions() throws IOException {
    List<Arguments> functions = new ArrayList<>();
    for (String file : List.of("verdicts.ll", "memory.ll", "strides.ll", "late.ll")) {
      module(file).definitions().forEach(each -> functions.add(Arguments.of(file, each.name())));
    }
    return functions.stream();
  }

  @ParameterizedTest
  @MethodSource("functions")
  void eachClaimGetsTheVerdictBesideIt(String file, String name) throws IOException {
    IrModule module = module(file);
    IrModule.Definition definition = module.definition(name).orElseThrow();
    List<ClaimComment> comments = ClaimComment.read(module, definition);
    List<Statement> statements =
        comments.stream()
            .map(comment -> comment.statement().orElseThrow(() -> comment.error().orElseThrow()))
            .toList();
    List<String> expected =
        comments.stream()
            .map(comment -> module.source().line(comment.line()).replaceFirst(".*; ", ""))
            .toList();
    // An open claim takes all its time, and is open however little it gets.
    Duration timeout = Duration.ofSeconds(expected.equals(List.of("open")) ? 2 : 120);
    try (Verifier verifier = new Verifier(Options.builder().timeout(timeout).build())) {
      List<Result> results = ValueClaim.checkAll(verifier, definition.function(), statements);
      assertEquals(
          expected,
          results.stream().map(ValueClaimTest::word).toList(),
          () -> statements + "\n" + results);
      results.stream()
          .flatMap(result -> result.refutation().stream())
          .forEach(witness -> assertTrue(witness.reproduce().isPresent()));
    }
  }

  @Test
  void anExecutionThatIsUndefinedLaterIsNoWitness() {
    IrFunction function =
        IrReader.function(
            """
            define i8 @f(i8 %x, i8 %y) {
              %v = add i8 %x, 1
              %q = udiv i8 1, %y
              ret i8 %q
            }
            """);
    ValueClaim claim = ValueClaim.read(function, "%v in [0,1)");
    Type type = new Type.Int(8);
    IntFunction<ValueWitness> dividingBy =
        y ->
            new ValueWitness(
                claim, Inputs.of(List.of(Constant.of(type, 4), Constant.of(type, y))), 100);
    assertEquals(Optional.of("%v is 5"), dividingBy.apply(1).reproduce());
    assertEquals(Optional.empty(), dividingBy.apply(0).reproduce());
  }

  @Test
  void aWitnessThatGoesRoundForEverDoesNotReturn() {
    IrFunction function =
        IrReader.function(
            """
            declare i1 @more()
            define void @f() {
            entry:
              br label %loop
            loop:
              %go = call i1 @more()
              br i1 %go, label %loop, label %exit
            exit:
              ret void
            }
            """);
    List<Reply> twice = Collections.nCopies(2, Reply.of(Constant.of(Type.I1, 1)));
    Inputs inputs = new Inputs(List.of(), twice, List.of(), List.of(), List.of());
    List<String> lines =
        new ValueWitness(ValueClaim.read(function, "%loop backedges <= 5"), inputs, 100).explain();
    assertTrue(
        lines.get(lines.size() - 1).endsWith("the execution repeats for ever from %loop"),
        lines::toString);
  }

  @Test
  void anArgumentThatCannotBeUndefHasOneValue() {
    IrFunction function =
        IrReader.function("define i8 @f(i8 %x) {\n %d = sub i8 %x, %x\n ret i8 %d\n}");
    try (Verifier verifier = new Verifier(Options.builder().undefInputs(false).build())) {
      assertEquals(
          Verdict.PROVED, verifier.check(ValueClaim.read(function, "%d in [0,1)")).verdict());
    }
  }

  private static String word(Result result) {
    if (result.isVacuous()) {
      return "vacuous";
    }
    return result.verdict() == Verdict.UNKNOWN ? "open" : result.verdict().toString();
  }

  private static IrModule module(String file) throws IOException {
    try (InputStream in = Objects.requireNonNull(ValueClaimTest.class.getResourceAsStream(file))) {
      return IrReader.read(SourceText.read(in, file));
    }
  }

  /**
   * Only one of 2^64 inputs breaks the second claim, and no constant of the function is near it.
   */
  @Test
  void aJointCheckProvesWhatIsInductiveAndFindsARareWitness() {
    IrFunction function =
        IrReader.function(
            """
            define i64 @f(i64 noundef %x, i1 noundef %again) {
            entry:
              %low = and i64 %x, 255
              %high = lshr i64 %x, 7
              %mixed = xor i64 %x, %high
              %key = xor i64 %mixed, 81985529216486895
              br label %loop
            loop:
              %a = phi i64 [ %low, %entry ], [ %b, %loop ]
              %b = phi i64 [ 3, %entry ], [ %a, %loop ]
              br i1 %again, label %loop, label %exit
            exit:
              ret i64 %key
            }
            """);
    List<Statement> statements =
        Stream.of("%a in [0,256)", "%b in [0,256)", "%key in [1,0)")
            .map(text -> ValueClaim.read(function, text).statement())
            .toList();
    try (Verifier verifier = new Verifier()) {
      assertEquals(
          List.of(Verdict.PROVED, Verdict.PROVED, Verdict.REFUTED),
          ValueClaim.checkJointly(verifier, function, statements).stream()
              .map(Result::verdict)
              .toList());
    }
  }
}
