package dev.soundcheck.rewrite.internal;

import static dev.soundcheck.rewrite.internal.Rewriting.after;
import static dev.soundcheck.rewrite.internal.Rewriting.assertUnchanged;
import static dev.soundcheck.rewrite.internal.Rewriting.function;
import static dev.soundcheck.rewrite.internal.Rewriting.rule;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.edit.InstructionNode;
import dev.soundcheck.rewrite.internal.edit.MutableFunction;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RewriterTest {
  @Test
  void integerRulesApplyAmongFloatsAndLeaveThemAlone() {
    String floats =
        "%f = fadd nsz float %a, %a; %i = bitcast float %f to i32; %c = fcmp nnan olt float %f, %a; %s = select nnan i1 %c, float %f, float %f; %z = freeze float %s; call void (...) @use(float %z); ";
    List<Rewrite> rewrites = new ArrayList<>(ShippedRewrites.all());
    rewrites.addAll(Rewriting.rule("%r = select %c, %x, %x;=>;%r = %x"));
    rewrites.addAll(Rewriting.rule("%r = freeze %x;=>;%r = %x"));
    assertEquals(
        Rewriting.text(Rewriting.function("i32", "float %a", floats + "ret i32 %i")),
        Rewriting.after(
            rewrites,
            Rewriting.function(
                "i32",
                "float %a",
                floats + "%n = xor i32 %i, -1; %r = xor i32 %n, -1; ret i32 %r")));
  }

  @Test
  void aRuleOnFloatsIsRefused() {
    assertEquals(
        "the rewriter applies only rules on integers",
        assertThrows(
                IllegalArgumentException.class, () -> Rewriting.rule("%r = fneg %x;=>;%r = %x"))
            .getMessage());
  }

  private static final List<Rewrite> LOWERING = List.of(ShippedRewrites.multiplyLowering());

  @Test
  void targetGetsItsOwnCopyOfAnInstructionWithExtraFlags() {
    List<Rewrite> rule = rule("%a = add %x, 1; %r = select %c, %a, %a; =>; %r = %a");
    String rest = " i8 %x, 1; %r = select i1 %c, i8 %a, i8 %a; ret i8 %r";
    assertEquals(
        "%r = add i8 %x, 1; ret i8 %r",
        after(rule, function("i8", "i8 %x, i1 %c", "%a = add nsw" + rest)));
    assertEquals(
        "%a = add i8 %x, 1; ret i8 %a",
        after(rule, function("i8", "i8 %x, i1 %c", "%a = add" + rest)));
  }

  @Test
  void targetDoesNotInheritAnUndefLane() {
    assertEquals(
        "%a.1 = and <2 x i8> %x, <i8 1, i8 1>; %r = add <2 x i8> %a.1, %a.1; ret <2 x i8> %r",
        after(
            rule("%a = and %x, 1; %r = shl %a, 1; =>; %r = add %a, %a"),
            function(
                "<2 x i8>",
                "<2 x i8> noundef %x",
                "%a = and <2 x i8> %x, <i8 1, i8 undef>; %r = shl <2 x i8> %a, splat (i8 1); ret <2 x i8> %r")));
  }

  @ParameterizedTest
  @CsvSource({
    "add i8 %x, 0|i8",
    "add nsw i8 %x, undef|i8",
    "add nsw i8 %x, poison|i8",
    "add nsw i65 %x, 0|i65"
  })
  void missingFlagsUndefinedConstantsAndUnprovedWidthsDoNotMatch(String head, String tail) {
    String type = tail.substring(tail.indexOf('|') + 1);
    String body =
        "%r = " + head + ", " + tail.substring(0, tail.indexOf('|')) + "; ret " + type + " %r";
    assertUnchanged(
        rule("%r = add nsw %x, C; =>; %r = sub %x, -C"), function(type, type + " %x", body));
  }

  @Test
  void redefinedInnerRegisterStaysForItsOtherUsers() {
    assertEquals(
        "%a = add nsw i8 %x, 1; store i8 %a, ptr null; %a.1 = sub i8 %x, -1; %r = shl i8 %a.1, 1; ret i8 %r",
        after(
            rule("%a = add nsw %x, 1; %r = mul %a, 2; =>; %a = sub %x, -1; %r = shl %a, 1"),
            function(
                "i8",
                "i8 %x",
                "%a = add nsw i8 %x, 1; store i8 %a, ptr null; %r = mul i8 2, %a; ret i8 %r")));
  }

  @Test
  void freezeThatOthersSeeCannotBeChosen() {
    List<Rewrite> rule = rule("%f = freeze undef; %r = add %f, %x; =>; %r = %x");
    String body = "%f = freeze i8 undef; %r = add i8 %f, %x;";
    assertEquals("ret i8 %x", after(rule, function("i8", "i8 %x", body + "ret i8 %r")));
    assertUnchanged(rule, function("i8", "i8 %x", body + "store i8 %f, ptr null; ret i8 %r"));
  }

  @Test
  void lanesThatShareAnUndefAreNotReadTwice() {
    List<Rewrite> rule = rule("%r = or %x, 0; =>; %r = umin %x, %x");
    String rest =
        " <2 x i8> %a, <2 x i8> zeroinitializer; %r = or <2 x i8> %x, zeroinitializer; ret <2 x i8> %r";
    assertUnchanged(rule, function("<2 x i8>", "i1 %c, <2 x i8> %a", "%x = select i1 %c," + rest));
    IrFunction apart =
        function("<2 x i8>", "<2 x i1> %c, <2 x i8> %a", "%x = select <2 x i1> %c," + rest);
    assertEquals(1, Rewriter.of(rule).run(apart).applied().size());
    String passedOn =
        "%t = select i1 %c, <2 x i8> %a, <2 x i8> zeroinitializer; %x = call <2 x i8> @same(<2 x i8> %t); %r = or <2 x i8> %x, zeroinitializer; ret <2 x i8> %r";
    assertUnchanged(rule, function("<2 x i8>", "i1 %c, <2 x i8> %a", passedOn));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MaskedValueIsZero(%x, 3)        | shl i8 %p, 2  | true",
        "MaskedValueIsZero(%x, 7)        | shl i8 %p, 2  | false",
        "!MaskedValueIsZero(%x, 7)       | shl i8 %p, 2  | false",
        "!MaskedValueIsZero(%x, 7)       | or i8 %p, -1  | true",
        "isPowerOf2(%x)                  | shl i8 1, %p  | true",
        "isPowerOf2(%x)                  | shl i8 2, %p  | false",
        "isPowerOf2(%x)                  | freeze i8 %p  | false",
        "WillNotOverflowSignedAdd(%x, 64) | lshr i8 %p, 2 | true",
        "WillNotOverflowSignedAdd(%x, 65) | lshr i8 %p, 2 | false",
        "ComputeNumSignBits(%x) > 1      | lshr i8 %p, 2 | true",
        "ComputeNumSignBits(%x) > 2      | lshr i8 %p, 2 | false"
      })
  void guardPassesOnlyWhenItIsKnownTo(String guard, String x, boolean fires) {
    List<Rewrite> rule = rule("Pre: " + guard + "; %r = urem %x, 9; =>; %r = 0");
    IrFunction function = function("i8", "i8 %p", "%x = " + x + "; %r = urem i8 %x, 9; ret i8 %r");
    assertEquals(fires, !Rewriter.of(rule).run(function).applied().isEmpty());
  }

  @Test
  void ruleWhoseConstantNoMatchGivesIsRefused() {
    assertEquals(
        "no operand of the source gives the value of C",
        assertThrows(IllegalArgumentException.class, () -> rule("%r = add %x, C*2; =>; %r = %x"))
            .getMessage());
  }

  @Test
  void ruleThatWouldRebuildWhatIsThereIsDone() {
    assertEquals(
        "%a.1 = or i8 %x, 1; %r = and i8 %a.1, 3; ret i8 %r",
        after(
            rule("%a = or %x, C1; %r = and %a, C2; =>; %a = or %x, C1 & C2; %r = and %a, C2"),
            function("i8", "i8 %x", "%a = or i8 %x, 5; %r = and i8 %a, 3; ret i8 %r")));
  }

  @Test
  void runSaysWhyItStopped() {
    IrFunction sum = function("i8", "i8 %x, i8 %y", "%r = add i8 %x, %y; ret i8 %r");
    assertEquals(
        "these rewrites repeat for ever: swap, swap",
        Rewriter.of(rule("Name: swap; %r = add %x, %y; =>; %r = add %y, %x")).run(sum).toString());
    assertEquals(
        "still rewriting after 50 rewrites, lately by grow",
        Rewriter.of(rule("Name: grow; %r = add %x, %y; =>; %t = or %x, 0; %r = add %t, %y"))
            .withStepLimit(50)
            .run(sum)
            .toString());
    assertEquals(
        "nothing more applies after 1 rewrite",
        Rewriter.of(rule("%r = add %x, %y; =>; %r = or %x, %y"))
            .withStepLimit(1)
            .run(sum)
            .toString());
  }

  @Test
  void invariantLeavesItsLoopUnlessItCouldBeUndefined() {
    String loop =
        "entry:; br label %head; head:; br i1 %c, label %body, label %exit;"
            + " body:; %r = OP i8 %x, %y; store i8 %r, ptr null; br label %head; exit:; ret i8 0";
    assertEquals(
        "entry:; %r = xor i8 %x, %y; br label %head; head:; br i1 %c, label %body, label %exit;"
            + " body:; store i8 %r, ptr null; br label %head; exit:; ret i8 0",
        after(
            rule("%r = add %x, %y; =>; %r = xor %x, %y"),
            function("i8", "i8 %x, i8 %y, i1 %c", loop.replace("OP", "add"))));
    assertEquals(
        loop.replace("OP", "udiv"),
        after(
            rule("%r = sdiv %x, %y; =>; %r = udiv %x, %y"),
            function("i8", "i8 %x, i8 %y, i1 %c", loop.replace("OP", "sdiv"))));
  }

  @Test
  void multipliesInSiblingBlocksShareAShift() {
    assertEquals(
        "entry:; %a = shl i8 %b, 1; br i1 %p, label %l, label %r; l:; ret i8 %a;"
            + " r:; %c = shl i8 %a, 1; ret i8 %c",
        after(
            LOWERING,
            function(
                "i8",
                "i8 %b, i1 %p",
                "entry:; br i1 %p, label %l, label %r; l:; %a = mul nsw i8 %b, 2; ret i8 %a;"
                    + " r:; %c = mul i8 4, %b; ret i8 %c")));
  }

  @Test
  void factorThatIsReadTwiceIsFrozenUnlessItCannotBeUndef() {
    String body = "%r = mul nsw i8 %b, 7; ret i8 %r";
    assertEquals(
        "%frozen = freeze i8 %b; %shl3 = shl i8 %frozen, 3; %r = sub i8 %shl3, %frozen; ret i8 %r",
        after(LOWERING, function("i8", "i8 %b", body)));
    assertEquals(
        "%shl3 = shl i8 %b, 3; %r = sub i8 %shl3, %b; ret i8 %r",
        after(LOWERING, function("i8", "i8 noundef %b", body)));
  }

  @Test
  void loweringComputesEveryProductAtI6() {
    Type type = new Type.Int(6);
    for (int c = 0; c < 64; c++) {
      IrFunction lowered =
          Rewriter.of(LOWERING)
              .run(function("i6", "i6 %b", "%r = mul i6 %b, " + c + "; ret i6 %r"))
              .function();
      assertEquals(c < 2, lowered.instructions().get(0).opcode() == Opcode.MUL, "times " + c);
      for (long b = 0; b < 64; b++) {
        Outcome outcome =
            Interpreter.run(lowered, Inputs.of(List.of(Constant.of(type, b))), 99).outcome();
        assertEquals(Constant.of(type, b * c), ((Outcome.Returned) outcome).value().value());
      }
    }
  }

  @Test
  void orderSurvivesManyInsertionsAtOnePoint() {
    MutableFunction body =
        new MutableFunction(
            function("i8", "i8 %x", "%a = add i8 %x, 1; %b = add i8 %a, 1; ret i8 %b"));
    InstructionNode last = body.cells(body.entry()).get(1);
    InstructionNode newest = last;
    for (int i = 0; i < 3000; i++) {
      Instruction filler = Instruction.of(Opcode.FREEZE, "f" + i, Type.I1, Constant.of(Type.I1, 0));
      newest = body.insert(filler, i % 3 == 0 ? last : newest);
    }
    List<InstructionNode> cells = body.cells(body.entry());
    for (int i = 1; i < cells.size(); i++) {
      assertTrue(cells.get(i - 1).precedes(cells.get(i)), "at " + i);
    }
  }
}
