package dev.soundcheck.verify.internal.encode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the provers ask of an encoding, beside its executions. */
class EncoderTest {
  private static final Model ZEROS = new Model(Map.of());

  private static String truth(Term condition) {
    return Encoded.models(List.of(condition)).stream()
                .map(model -> model.holds(condition))
                .distinct()
                .count()
            > 1
        ? "maybe"
        : ZEROS.holds(condition) ? "yes" : "no";
  }

  private static FunctionSummary encode(
      Terms terms, Environment environment, String signature, String body) {
    Encoder encoder =
        new Encoder(terms, new CutPoints(Encoded.function(signature, body)), environment)
            .observingTwice(true);
    encoder.run(encoder.enter(List.of()));
    return encoder.summary();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          yes;   call void @use(i2 1);      call void @use(i2 1)
          yes;   call void @use(i2 poison); call void @use(i2 1)
          no;    call void @use(i2 1);      call void @use(i2 poison)
          no;    call void @use(i2 1);      call void @use(i2 2)
          maybe; call void @use(i2 1);      call void @use(i2 undef)
          no;    call void @use(i2 1);      call i2 @same(i2 1)
          no;    call void @use(i2 1);      call void @use(i2 1)|call void @use(i2 1)
          """)
  void aCallIsRefinedByTheSameAtTheSameEpoch(String expected, String ours, String theirs) {
    Terms terms = new Terms();
    Environment environment = new Environment(terms);
    List<CallTerms> target = encode(terms, environment, "void @f()", theirs + "|ret void").calls();
    CallTerms source = encode(terms, environment, "void @f()", ours + "|ret void").calls().get(0);
    assertEquals(expected, truth(source.isRefinedBy(terms, target.get(target.size() - 1))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          no;    %r = call i1 @sure();          %r = call i1 @sure()
          no;    %r = call i1 @pure(i1 poison); %r = call i1 @pure(i1 1)
          maybe; %r = call i1 @pure(i1 1);      %r = call i1 @pure(i1 poison)
          maybe; %r = call i1 @peek();          call i1 @sure()|%r = call i1 @peek()
          """)
  void twoSidesGetOneReplyOnlyToOneCall(String differ, String ours, String theirs) {
    Terms terms = new Terms();
    Environment environment = new Environment(terms);
    ObservedTerms target =
        encode(terms, environment, "i1 @f()", theirs + "|ret i1 %r").result().orElseThrow();
    ObservedTerms source =
        encode(terms, environment, "i1 @f()", ours + "|ret i1 %r").result().orElseThrow();
    assertEquals(differ, truth(terms.any(source.failures(terms, target))));
    assertEquals(differ, truth(terms.not(source.first().isRefinedBy(terms, target.first()))));
  }

  @ParameterizedTest
  @CsvSource({
    "RETURNS, '', get0 get1 true",
    "DIVERGES, nounwind, get0 stops",
    "UNWINDS, nounwind, UB"
  })
  void aScriptGivesTheRepliesAndThenZero(Reply.Ending ending, String attribute, String expected) {
    Terms terms = new Terms();
    Environment environment =
        new Environment(terms, List.of(new Reply(ending, Constant.of(Type.I1, 1))));
    String body = "%a = call i1 @get()|%b = call i1 @get()|%r = xor i1 %a, %b|ret i1 %r";
    assertEquals(
        expected,
        Encoded.describe(encode(terms, environment, "i1 @f() " + attribute, body), ZEROS));
  }

  @Test
  void aChoiceSaysWhatItIsReadFor() {
    Encoded encoded =
        new Encoded(
                "i2 @f(i2 %x)",
                "%f = freeze i2 %x|%a = and i2 undef, 1|call void @use(i2 %a)|switch i2 %x, label %e []|e:|ret i2 0")
            .run();
    List<String> choices = new ArrayList<>();
    for (Choice choice : encoded.summary.choices()) {
      UndefSource origin = choice.origin();
      choices.add(
          choice.site().purpose()
              + " "
              + (origin == null ? "poison" : origin.isLiteral() ? "literal" : "argument")
              + (choice.free() ? " " : " base ")
              + choice.context().values().size());
    }
    assertEquals(
        List.of(
            "FREEZE argument 1",
            "FREEZE poison 1",
            "ARGUMENT literal 2",
            "CHECK argument base 1",
            "CHECK argument 1"),
        choices);
    assertEquals(1, encoded.summary.decisions().size());
  }

  @Test
  void sharedChoicesServeOneReadingOnly() {
    Encoded encoded = new Encoded("i2 @f(i2 %x)", "%r = sub i2 %x, %x|ret i2 %r");
    encoded.encoder.sharingChoices().observingTwice(true);
    assertEquals(2, encoded.run().summary.choices().size());
    assertEquals(
        Set.of("0", "poison"),
        encoded.models().stream()
            .map(model -> Encoded.describe(encoded.summary, model))
            .collect(Collectors.toSet()));
  }

  @Test
  void anArgumentWithoutUndefNeedsNoChoice() {
    Encoded encoded = new Encoded("i2 @f(i2 %x)", "ret i2 %x");
    encoded.arguments.replaceAll(Argument::withoutUndef);
    assertEquals(List.of(), encoded.run().summary.choices());
  }

  @Test
  void aPartlyUndefConstantShowsOnlyItsMembers() {
    Encoded encoded = new Encoded("void @f()", "ret void");
    SymbolicValue symbolic = SymbolicValue.of(encoded.terms, IrReader.constant("i2 undef(1|2)"));
    ValueTerms value =
        new UndefExpander(encoded.terms, encoded.function, encoded.summary, () -> null)
            .read(symbolic, encoded.terms.bool(true), new Choice.Site(Choice.Purpose.RESULT, 0, 0));
    Set<String> shown = new HashSet<>();
    for (Model model : Encoded.models(value.terms())) {
      shown.add(value.in(model) + " is member " + Choice.answers(encoded.summary.choices(), model));
    }
    assertEquals(Set.of("1 is member [0]", "-2 is member [1]"), shown);
  }

  @Test
  void givesUpOnUndefThatIsReadTooDeepOrTooOften() {
    assertEquals(1, chain(299, "1").run().summary.choices().size());
    assertThrows(TooLarge.class, chain(300, "1")::run);
    assertThrows(TooLarge.class, chain(15, "SAME")::run);
  }

  @Test
  void theLimitOnDepthIsNoLimitOnReadings() {
    Encoded encoded = new Encoded("void @f()", "freeze i1 undef|".repeat(400) + "ret void");
    assertEquals(400, encoded.run().summary.choices().size());
  }

  @Test
  void oneAdvanceGoesThroughLoopsInARowAndOnceRoundEach() {
    String body =
        "br label %a|a:|br i1 false, label %a, label %b|b:|call void @use(i2 0)|br label %b";
    Encoder encoder = new Encoded("void @f()", body).encoder;
    List<State> left = encoder.advance(encoder.run(encoder.enter(List.of())));
    assertEquals(List.of("b"), left.stream().map(State::label).toList());
    assertEquals(1, encoder.summary().calls().size());
  }

  @Test
  void aSumOverflowsByOneTermInEitherOrder() {
    Terms terms = new Terms();
    LaneEncoder lanes = new LaneEncoder(terms, Set.of());
    Term x = terms.variable("x", 8);
    for (Term y : List.of(terms.variable("y", 8), terms.constant(8, 5))) {
      assertSame(lanes.overflows(Opcode.ADD, true, x, y), lanes.overflows(Opcode.ADD, true, y, x));
    }
  }

  private static Encoded chain(int length, String other) {
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < length; i++) {
      body.append(("%v" + (i + 1) + " = and i1 SAME, " + other + "|").replace("SAME", "%v" + i));
    }
    return new Encoded("i1 @f(i1 %v0)", body + "ret i1 %v" + length);
  }

  @Test
  void aCutPointKeepsItsPhisAndWhatIsReadLater() {
    String body =
        "%early = add i2 %a, 1|br label %l|l:|%i = phi i2 [%early, %entry], [%b, %l]|%j = load i2, ptr %p"
            + "|br i1 %c, label %l, label %e|dead:|br label %e|e:|%r = phi i2 [%j, %l], [%a, %dead]|ret i2 %r";
    IrFunction function = Encoded.function("i2 @f(i2 %a, i2 %b, i1 %c, ptr %p)", body);
    CutPoints cuts = new CutPoints(function);
    assertEquals(Set.of("l"), cuts.labels());
    assertEquals("[%i, %b, %p, %c]", cuts.liveAt("l").toString());
    assertTrue(cuts.controlFlow().hasCycle());
  }

  /** Over-approximates a function without loops, with 1 for each argument. */
  private static FunctionSummary approximate(
      Terms terms, String signature, String body, Instrumentation added) {
    IrFunction function = Encoded.function(signature, body);
    LoopPolicy policy = new Encoder(terms, new CutPoints(function), new Environment(terms));
    SymbolicExecutor executor = new SymbolicExecutor(terms, function, null, policy, added);
    ValueTerms one = ValueTerms.of(terms.constant(2, 1), terms.bool(false));
    State entry = executor.enter(function.parameters().stream().map(unused -> one).toList());
    assertEquals(List.of(), executor.run(executor.step(List.of(entry)), label -> true));
    return executor.summary();
  }

  @Test
  void instrumentationRunsOnlyOnEdgesThatMayBeTaken() {
    List<String> told = new ArrayList<>();
    approximate(
        new Terms(),
        "void @f()",
        "%a = add i2 1, 1|br i1 true, label %b, label %c|b:|%p = phi i2 [%a, %entry]|ret void|c:|ret void",
        new Instrumentation() {
          @Override
          public void entered(State state) {
            told.add(state.label());
          }

          @Override
          public void branched(String from, String to, Map<StateKey, SymbolicValue> passed) {
            told.add(to + " gets " + ((ValueTerms) passed.get(new StateKey.Named("p"))).in(ZEROS));
          }
        });
    assertEquals(List.of("entry", "b gets -2", "b"), told);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          yes no;      (i2 %x);                        %r = sub i2 %x, 0|ret void
          no no;       (i2 %x);                        %r = udiv i2 %x, poison|ret void
          no no;       (i2 noundef range(i2 0, 1) %x); ret void
          maybe maybe; (i2 %x, ptr %p);                store volatile i2 %x, ptr %p|ret void
          yes no;      (i2 %x, ptr %p) willreturn;     store volatile i2 %x, ptr %p|ret void
          yes no;      (i2 %x, ptr %p);                store i2 %x, ptr %p|ret void
          yes no;      (i2 %x);                        switch i2 %x, label %a [i2 1, label %b]|a:|unreachable|b:|ret void
          no no;       (i2 %x);                        switch i2 %x, label %a [i2 0, label %b]|a:|unreachable|b:|ret void
          """)
  void anOverApproximationEndsOnlyWhereNothingWasUndefined(
      String expected, String parameters, String body) {
    FunctionSummary summary =
        approximate(new Terms(), "void @f" + parameters, body, Instrumentation.NONE);
    assertEquals(expected, truth(summary.returns()) + " " + truth(summary.stops()));
  }
}
