package dev.soundcheck.interpret;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whole executions: control flow, undef, calls and attributes. In a body, {@code |} ends a line.
 */
class InterpreterTest {
  private static final Type I8 = new Type.Int(8);

  private static final String CALLEES =
      """
      declare void @use(i8)
      declare i8 @get()
      declare i8 @pure(i8) memory(none)
      declare i8 @other(i8) memory(none)
      declare i8 @peek() memory(read)
      declare i8 @safe() memory(none) speculatable
      declare i8 @same(i8, i8 returned)
      declare <2 x i4> @recast(<4 x i2> returned)
      """;

  private static IrFunction function(String signature, String body) {
    return IrReader.function(
        CALLEES + "define " + signature + " {\nentry:\n" + body.replace('|', '\n') + "\n}");
  }

  private static Constant i8(long value) {
    return Constant.of(I8, value);
  }

  /** Returns inputs whose choices are 1, 2, 3 and so on, so that a result shows which it saw. */
  private static Inputs counting(Constant... arguments) {
    return Inputs.of(List.of(arguments))
        .withChoices(IntStream.rangeClosed(1, 9).mapToObj(BigInteger::valueOf).toList());
  }

  private static Interpreter start(IrFunction function, Inputs inputs) {
    return new Interpreter(function, inputs.arguments(), inputs.oracle(), Tracer.NONE);
  }

  private static String describe(Execution execution) {
    String calls = execution.calls().stream().map(call -> call + " ").collect(Collectors.joining());
    Outcome outcome = execution.outcome();
    if (outcome instanceof Outcome.Returned returned) {
      return calls + returned.value();
    }
    if (outcome instanceof Outcome.Undefined undefined) {
      return calls + "UB: " + undefined.reason();
    }
    return calls
        + (outcome instanceof Outcome.Unfinished late ? "runs on after " + late.steps() : "stops");
  }

  private static String run(String signature, String body, Inputs inputs) {
    return describe(Interpreter.run(function(signature, body), inputs, 50));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          3;      7;      br i1 true, label %a, label %b|a:|ret i8 7|b:|ret i8 8
          3;      8;      br i1 false, label %a, label %b|a:|ret i8 7|b:|ret i8 8
          3;      8;      switch i8 %x, label %a [i8 2, label %a i8 3, label %b]|a:|ret i8 7|b:|ret i8 8
          4;      7;      switch i8 %x, label %a [i8 3, label %b]|a:|ret i8 7|b:|ret i8 8
          poison; UB: the condition is poison; switch i8 %x, label %a []|a:|ret i8 7
          undef;  UB: the condition is undef: it reads as 1, then 2; switch i8 %x, label %a []|a:|ret i8 7
          undef;  7;      %k = or i8 %x, -1|switch i8 %k, label %a []|a:|ret i8 7
          undef;  UB: the condition is poison; %k = add nsw i8 %x, 126|switch i8 %k, label %a []|a:|ret i8 7
          3;      2;      br label %l|l:|%a = phi i8 [1, %entry], [%b, %l]|%b = phi i8 [2, %entry], [%a, %l]|%c = icmp eq i8 %a, 1|br i1 %c, label %l, label %e|e:|ret i8 %a
          3;      runs on after 50; br label %l|l:|br label %l
          3;      UB: unreachable is reached; unreachable
          3;      stops;  call void @llvm.trap()|unreachable
          3;      3;      call void @llvm.assume(i1 true)|ret i8 %x
          3;      UB: the assumption is false; call void @llvm.assume(i1 false)|ret i8 %x
          undef;  -1;     %r = sub i8 %x, %x|ret i8 %r
          undef;  -2;     %d = add i8 %x, 1|%e = shl i8 %d, 1|%r = sub i8 %e, %e|ret i8 %r
          undef;  0;      %f = freeze i8 %x|%r = sub i8 %f, %f|ret i8 %r
          poison; 1;      %f = freeze i8 %x|ret i8 %f
          'undef(10|20|30)'; -10; %r = sub i8 %x, %x|ret i8 %r
          undef;  UB: the divisor is zero; %d = sub i8 %x, 1|%q = udiv i8 1, %d|ret i8 0
          undef;  1;      %unread = add i8 %x, 1|ret i8 %x
          undef;  1;      %v = add <2 x i8> undef, zeroinitializer|%r = extractelement <2 x i8> %v, i8 1|ret i8 %r
          undef;  1;      %v = insertelement <2 x i8> undef, i8 %x, i8 0|%r = extractelement <2 x i8> %v, i8 1|ret i8 %r
          undef;  UB: the noundef result is undef: it reads as 1, then 2; %r = call noundef i8 @llvm.umax.i8(i8 %x, i8 0)|ret i8 0
          3;      @use(3) @get() 0; call void @use(i8 %x)|%r = call i8 @get()|ret i8 %r
          3;      @use(poison) 0; call void @use(i8 range(i8 0, 3) %x)|ret i8 0
          poison; UB: a noundef argument is poison; call void @use(i8 noundef %x)|ret i8 0
          3;      @get() poison; %r = call range(i8 1, 9) i8 @get()|ret i8 %r
          3;      @use(3) UB: a noreturn call returns; call void @use(i8 %x) noreturn|ret i8 0
          undef;  @same(0, 1) -1; %s = call i8 @same(i8 0, i8 %x)|%r = sub i8 %s, %s|ret i8 %r
          3;      @recast(<i2 1, i2 0, i2 0, i2 1>) 4; %v = call <2 x i4> @recast(<4 x i2> <i2 1, i2 0, i2 0, i2 1>)|%e = extractelement <2 x i4> %v, i8 1|%r = zext i4 %e to i8|ret i8 %r
          """)
  void runs(String argument, String expected, String body) {
    assertEquals(expected, run("i8 @f(i8 %x)", body, counting(IrReader.constant(argument, I8))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          i8 @f(i8 noundef %x);                3;      3
          i8 @f(i8 noundef %x);                undef;  UB: the noundef argument %x is undef
          i8 @f(i8 noundef %x);                poison; UB: the noundef argument %x is poison
          i8 @f(i8 range(i8 0, 3) %x);         3;      poison
          i8 @f(i8 range(i8 0, 3) %x);         undef;  1
          i8 @f(i8 range(i8 2, 9) %x);         undef;  poison
          noundef i8 @f(i8 range(i8 0, 3) %x); 3;      UB: the noundef result is poison
          i8 @f(i8 %x) noreturn;               3;      UB: a noreturn function returns
          """)
  void appliesTheAttributesOfTheFunction(String signature, String argument, String expected) {
    assertEquals(expected, run(signature, "ret i8 %x", counting(IrReader.constant(argument, I8))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          DIVERGES; nounwind;   nounwind;   stops
          UNWINDS;  willreturn; willreturn; stops
          DIVERGES; willreturn; '';         UB: a willreturn call does not return
          UNWINDS;  nounwind;   '';         UB: a nounwind call unwinds
          DIVERGES; '';         willreturn; UB: a willreturn function does not return
          UNWINDS;  '';         nounwind;   UB: a nounwind function unwinds
          """)
  void aCallMayFailToReturnOnlyAsAttributesAllow(
      Reply.Ending ending, String ofCall, String ofFunction, String expected) {
    Inputs inputs =
        new Inputs(
            List.of(), List.of(new Reply(ending, Constant.VOID)), List.of(), List.of(), List.of());
    assertEquals(
        "@get() " + expected,
        run("i8 @f() " + ofFunction, "%r = call i8 @get() " + ofCall + "|ret i8 %r", inputs));
  }

  @Test
  void answersComeByPositionOrByCalleeEpochAndArgumentsAndAreOtherwiseZero() {
    Inputs inputs =
        new Inputs(
            List.of(Constant.VOID),
            List.of(Reply.of(i8(10)), Reply.of(Constant.of(Type.I1, 1))),
            List.of(
                new Inputs.PureReply("pure", 0, List.of(i8(1)), Reply.of(i8(20))),
                new Inputs.PureReply("peek", 1, List.of(), Reply.of(i8(30))),
                new Inputs.PureReply(
                    "safe", 0, List.of(), new Reply(Reply.Ending.DIVERGES, i8(40)))),
            List.of(i8(50), i8(60)),
            List.of(BigInteger.valueOf(256 + 70)));
    String body =
        """
        call i8 @peek()|call i8 @get()|call i8 @peek()|call i8 @get()|call i8 @get()
        call i8 @pure(i8 1)|call i8 @pure(i8 2)|call i8 @other(i8 1)|call i8 @safe()
        load i8, ptr %p|load i8, ptr %p, !range !{i8 0, i8 9}|load i8, ptr %p
        freeze i8 undef|freeze i8 undef|ret void
        """;
    List<String> results = new ArrayList<>();
    Tracer tracer = (instruction, value, note) -> results.add(value.toString());
    new Interpreter(function("void @f(ptr %p)", body), inputs.arguments(), inputs.oracle(), tracer)
        .run(50);
    assertEquals("0 10 30 0 0 20 0 0 40 50 poison 0 70 0", String.join(" ", results));
    assertEquals(inputs.choices(), inputs.withArguments(List.of()).choices());
  }

  @Test
  void aTracerHearsOfEachResultAndBranchButOfUndefOnlyAtAUse() {
    List<String> told = new ArrayList<>();
    Tracer tracer =
        new Tracer() {
          @Override
          public void computed(Instruction instruction, Constant value, String note) {
            told.add(instruction.opcode().mnemonic() + " " + value);
          }

          @Override
          public void branched(Block from, Block to) {
            told.add(from.label() + " to " + to.label());
          }
        };
    String body =
        "%late = add i8 undef, 1|store i8 0, ptr %p|call void @llvm.assume(i1 true)|br label %b"
            + "|b:|%a = phi i8 [5, %entry]|%u = phi i8 [undef, %entry]|ret i8 %late";
    Inputs inputs = counting(Constant.VOID);
    new Interpreter(function("i8 @f(ptr %p)", body), inputs.arguments(), inputs.oracle(), tracer)
        .run(9);
    assertEquals(List.of("store void", "llvm.assume void", "entry to b", "phi 5", "add 2"), told);
  }

  @Test
  void readingTwiceTellsUndefFromItsFreeze() {
    IrFunction function =
        function("i8 @f(i8 %x)", "%f = freeze i8 %x|call void @use(i8 %f)|ret i8 %x");
    Execution execution = start(function, counting(Constant.undef(I8))).observingTwice(true).run(9);
    assertEquals("@use(1) 2, then 3", describe(execution));
    assertEquals(List.of(i8(1)), execution.calls().get(0).arguments().get(0).readings());
  }

  @Test
  void canBeSteppedAndInspected() {
    IrFunction function =
        function("i8 @f(i8 %x)", "%a = call i8 @get()|%q = udiv i8 6, %x|br label %b|b:|ret i8 %a");
    Interpreter interpreter = start(function, counting(Constant.undef(I8)));
    assertFalse(interpreter.isSet("a"));
    assertEquals(Optional.empty(), interpreter.read("a", count -> BigInteger.ZERO));
    assertEquals(new Outcome.Unfinished(3), interpreter.run(3).outcome());
    assertEquals(Optional.empty(), interpreter.outcome());
    assertEquals("b: ret i8 %a", interpreter.block().label() + ": " + interpreter.next());
    assertEquals("[@get()]", interpreter.calls().toString());
    assertTrue(interpreter.isSet("q"));
    assertEquals(Optional.of(i8(0)), interpreter.value("a"));
    assertEquals(Optional.empty(), interpreter.value("x"));
    assertEquals(Optional.of(i8(3)), interpreter.read("q", count -> BigInteger.TWO));
    assertEquals(Optional.empty(), interpreter.read("q", count -> BigInteger.ZERO));
    interpreter.step();
    interpreter.step();
    assertEquals(Optional.of(new Outcome.Returned(seen(i8(0)))), interpreter.outcome());
  }

  @ParameterizedTest
  @CsvSource({"400, 0, 0", "401, 0, runs on after 402", "21, SAME, runs on after 22"})
  void givesUpOnUndefThatIsReadTooDeepOrTooOften(int depth, String other, String expected) {
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < depth; i++) {
      body.append(("%v" + (i + 1) + " = and i8 SAME, " + other + "|").replace("SAME", "%v" + i));
    }
    IrFunction function = function("i8 @f(i8 %v0)", body + "ret i8 %v" + depth);
    assertEquals(expected, describe(Interpreter.run(function, counting(Constant.undef(I8)), 999)));
  }

  @Test
  void theLimitOnDepthIsNoLimitOnReadings() {
    String body = "%v = and i8 undef, 0|br label %l|l:|%f = freeze i8 %v|br label %l";
    assertEquals(
        "runs on after 999", describe(Interpreter.run(function("i8 @f()", body), counting(), 999)));
  }

  private static Observation seen(Constant... readings) {
    return new Observation(List.of(readings));
  }

  @Test
  void aValueIsRefinedAtEachReadingAndInEachLane() {
    assertTrue(seen(i8(1)).isRefinedBy(seen(i8(1), i8(1))));
    assertTrue(seen(i8(1), Constant.poison(I8)).isRefinedBy(seen(i8(1), i8(2))));
    assertFalse(seen(i8(1)).isRefinedBy(seen(i8(1), i8(2))));
    assertFalse(seen(i8(1), i8(2)).isRefinedBy(seen(i8(1))));
    assertFalse(seen(i8(1)).isRefinedBy(seen(Constant.poison(I8))));
    assertFalse(seen(i8(1)).isRefinedBy(seen(Constant.of(Type.I1, 1))));
    assertFalse(
        seen(IrReader.constant("<2 x i8> <poison, 1>"))
            .isRefinedBy(seen(IrReader.constant("<2 x i8> <1, 2>"))));
  }

  @Test
  void aCallIsRefinedOnlyByTheSameCalleeAtTheSameEpoch() {
    String body =
        "call i8 @pure(i8 poison)|call i8 @pure(i8 1)|call i8 @other(i8 1)|call void @use(i8 1)|call void @use(i8 1)|ret void";
    List<CallEvent> calls = Interpreter.run(function("void @f()", body), counting(), 9).calls();
    assertTrue(calls.get(0).isRefinedBy(calls.get(1)));
    assertFalse(calls.get(1).isRefinedBy(calls.get(0)));
    assertFalse(calls.get(1).isRefinedBy(calls.get(2)));
    assertFalse(calls.get(3).isRefinedBy(calls.get(4)));
    assertFalse(calls.get(0).isRefinedBy(new CallEvent(calls.get(0).instruction(), List.of(), 0)));
  }

  private static String refusal(Executable nonsense) {
    return assertThrows(IllegalArgumentException.class, nonsense).getMessage();
  }

  @Test
  void refusesNonsense() {
    IrFunction function = function("i8 @f(i8 %x)", "%r = call i8 @get()|fence seq_cst|ret i8 %r");
    assertEquals("@f takes 1 arguments, not 0", refusal(() -> start(function, counting())));
    assertEquals(
        "%x is i8, not i1", refusal(() -> start(function, counting(Constant.of(Type.I1, 0)))));
    assertEquals(
        "cannot run fence seq_cst", refusal(() -> Interpreter.run(function, counting(i8(0)), 9)));
    assertEquals("a call never returns undef", refusal(() -> Reply.of(Constant.undef(I8))));
    assertEquals("an observation needs a reading", refusal(() -> seen()));
    assertTrue(refusal(() -> seen(Constant.undef(I8))).contains("free of undef"));
    assertTrue(refusal(() -> seen(i8(0), Constant.VOID)).contains("one type"));
    List<Instruction> all = function.instructions();
    assertEquals(
        "expected a call, not RET", refusal(() -> new CallEvent(all.get(2), List.of(), 0)));
    assertEquals(
        "an epoch must not be negative: -1",
        refusal(() -> new CallEvent(all.get(0), List.of(), -1)));
  }
}
