package dev.soundcheck.rewrite.internal;

import static dev.soundcheck.rewrite.internal.Rewriting.after;
import static dev.soundcheck.rewrite.internal.Rewriting.assertUnchanged;
import static dev.soundcheck.rewrite.internal.Rewriting.function;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MinMaxTest {
  private static final List<Rewrite> ALL = ShippedRewrites.all();
  private static final List<Rewrite> NEG =
      ALL.stream().filter(r -> r.name().matches("neg-of-(?!not).*")).toList();

  private static IrFunction negated(
      String type, String compare, String ones, String limit, String more) {
    String mask = type.equals("i32") ? "i1" : "<2 x i1>";
    return function(
        type,
        type + " %x",
        "%n = xor T %x, ONES; %c = icmp PRED T %n, LIMIT; %m = select MASK %c, T %n, T LIMIT;"
                .replace("ONES", ones)
                .replace("PRED", compare)
                .replace("LIMIT", limit)
                .replace("MASK", mask)
                .replace("T", type)
            + more
            + "%r = sub T zeroinitializer, %m; ret T %r".replace("T", type));
  }

  @ParameterizedTest
  @CsvSource({"sgt,-256,slt,255", "slt,255,sgt,-256", "ugt,100,ult,-101", "ult,-101,ugt,100"})
  void negFoldAloneInvertsTheFlavourAndTheConstant(String from, String c, String to, String notC) {
    assertEquals(
        "%d = icmp "
            + to
            + " i32 %x, "
            + notC
            + "; %k = select i1 %d, i32 %x, i32 "
            + notC
            + "; %r = add i32 %k, 1; ret i32 %r",
        after(NEG, negated("i32", from, "-1", c, "")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<i32 -256, i32 -256> | <i32 255, i32 255>",
        "<i32 7, i32 -3>      | <i32 -8, i32 2>",
        "<i32 7, i32 poison>  | <i32 -8, i32 -8>"
      })
  void negFoldTakesVectors(String c, String notC) {
    assertEquals(
        "%d = icmp slt <2 x i32> %x, "
            + notC
            + "; %k = select <2 x i1> %d, <2 x i32> %x, <2 x i32> "
            + notC
            + "; %r = add <2 x i32> %k, <i32 1, i32 1>; ret <2 x i32> %r",
        after(NEG, negated("<2 x i32>", "sgt", "splat (i32 -1)", c, "")));
  }

  @Test
  void extraUseOfTheMinMaxBlocksTheNegFold() {
    assertUnchanged(NEG, negated("i32", "sgt", "-1", "-256", "store i32 %m, ptr null;"));
  }

  @Test
  void allRulesTogetherReachWhatTheNegFoldDoes() {
    assertEquals(
        "%d = icmp slt i32 %x, 255; %m.1 = select i1 %d, i32 %x, i32 255; %r = add i32 %m.1, 1; ret i32 %r",
        after(ALL, negated("i32", "sgt", "-1", "-256", "")));
  }

  @ParameterizedTest
  @CsvSource({"smin,smax", "smax,smin", "umin,umax", "umax,umin"})
  void notMovesOutOfAnIntrinsicFromEitherSide(String flavour, String dual) {
    for (String operands : List.of("i8 %n, i8 5", "i8 5, i8 %n")) {
      String body = "%n = xor i8 %x, -1; %r = call i8 @llvm." + flavour + ".i8(" + operands + ");";
      assertEquals(
          "%m = call i8 @llvm." + dual + ".i8(i8 %x, i8 -6); %r = xor i8 %m, -1; ret i8 %r",
          after(ALL, function("i8", "i8 %x", body + "ret i8 %r")));
      assertUnchanged(ALL, function("i8", "i8 %x", body + "store i8 %n, ptr null; ret i8 %r"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "xor i8 %z, -1 | %m = call i8 @llvm.smax.i8(i8 %x, i8 %z)",
        "add i8 %z, 3  | %ny = sub i8 -4, %z; %m = call i8 @llvm.smax.i8(i8 %x, i8 %ny)",
        "sub i8 3, %z  | %ny = add i8 %z, -4; %m = call i8 @llvm.smax.i8(i8 %x, i8 %ny)"
      })
  void invertingTheOtherOperandCostsNothing(String y, String expected) {
    String body = "%n = xor i8 %x, -1; %y = " + y + "; %r = call i8 @llvm.smin.i8(i8 %n, i8 %y);";
    assertEquals(
        expected + "; %r = xor i8 %m, -1; ret i8 %r",
        after(ALL, function("i8", "i8 %x, i8 %z", body + "ret i8 %r")));
  }

  @Test
  void inverseFoldTakesWhatIsNotFreeToInvert() {
    String body = "%n = xor i8 %x, -1; %m = call i8 @llvm.smin.i8(i8 %n, i8 %y);";
    assertUnchanged(ALL, function("i8", "i8 %x, i8 %y", body + "ret i8 %m"));
    assertEquals(
        "%ny = xor i8 %y, -1; %r = call i8 @llvm.smax.i8(i8 %x, i8 %ny); ret i8 %r",
        after(ALL, function("i8", "i8 %x, i8 %y", body + "%r = xor i8 %m, -1; ret i8 %r")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "slt i8 %n, 5  | i8 %n, i8 5 | sgt | 9",
        "slt i8 %n, 5  | i8 5, i8 %n | sle | 1",
        "slt i8 5, %n  | i8 %n, i8 5 | slt | 9",
        "uge i8 5, %n  | i8 5, i8 %n | ult | 1",
        "slt i8 %x, -6 | i8 %n, i8 5 | slt | 9",
        "slt i8 %x, -6 | i8 5, i8 %n | sge | 1"
      })
  void weightsFollowTheArms(String compare, String arms, String predicate, long first) {
    String body =
        "%n = xor i8 %x, -1; %c = icmp " + compare + "; %r = select i1 %c, " + arms + ", !prof !0;";
    List<Instruction> result =
        Rewriter.of(ALL).run(function("i8", "i8 %x", body + "ret i8 %r")).function().instructions();
    assertEquals(predicate, result.get(0).comparison().keyword());
    assertEquals("[%x, -6]", result.get(1).operands().subList(1, 3).toString());
    assertEquals(List.of(first, 10 - first), result.get(1).metadata().branchWeights());
  }

  @Test
  void weightsSurviveWhenBothOperandsAreOneValue() {
    String body =
        "%n = xor i8 %x, -1; %y = xor i8 %x, -1; %c = icmp sgt i8 %n, %y;"
            + "%r = select i1 %c, i8 %n, i8 %y, !prof !0; ret i8 %r";
    IrFunction result = Rewriter.of(ALL).run(function("i8", "i8 %x", body)).function();
    assertEquals(List.of(9L, 1L), result.instructions().get(1).metadata().branchWeights());
  }
}
