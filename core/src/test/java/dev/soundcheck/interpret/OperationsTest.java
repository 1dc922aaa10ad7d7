package dev.soundcheck.interpret;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * One instruction on constants, with the result that the LangRef gives it and the reason shown for
 * poison. {@code OperationAgreementTest} compares the encoder on all other operands.
 */
class OperationsTest {
  private static final String LIBRARY =
      """
      target triple = "x86_64-unknown-freebsd"
      declare i32 @abs(i32)
      declare i32 @ffs(i32)
      declare i32 @flsll(i64)
      declare i32 @isascii(i32)
      declare i32 @isdigit(i32)
      declare i32 @toascii(i32)
      """;

  private static String result(String layout, String operation) {
    IrFunction function =
        IrReader.function(
            layout + LIBRARY + "define void @f() {\n%r = " + operation + "\nret void\n}");
    List<String> told = new ArrayList<>();
    Tracer tracer = (unused, value, note) -> told.add(value + (note.isEmpty() ? "" : ": " + note));
    Outcome outcome =
        new Interpreter(function, List.of(), Inputs.of(List.of()).oracle(), tracer)
            .run(2)
            .outcome();
    return outcome instanceof Outcome.Undefined undefined
        ? "UB: " + undefined.reason()
        : told.get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          add i8 127, 1                 | -128
          add i8 poison, 1              | poison
          add nsw i8 126, 1             | 127
          add nsw i8 127, 1             | poison: 127 + 1 overflows
          add nuw i8 254, 1             | -1
          add nuw i8 255, 1             | poison: 255 + 1 overflows as unsigned
          sub nsw i8 -127, 1            | -128
          sub nuw i8 1, 1               | 0
          sub nuw i8 0, 1               | poison: 0 - 1 overflows as unsigned
          mul nsw i8 16, -8             | -128
          mul nsw i8 16, 8              | poison: 16 * 8 overflows
          udiv i8 -128, -1              | 0
          udiv exact i8 200, 8          | 25
          udiv exact i8 7, 2            | poison: the result is not exact
          sdiv i8 -7, 2                 | -3
          sdiv i8 -127, -1              | 127
          sdiv i8 poison, 2             | poison
          sdiv i8 -128, -1              | UB: the least signed value is divided by -1
          urem i8 -7, 10                | 9
          urem i8 1, poison             | UB: the divisor is poison
          srem i8 -7, 2                 | -1
          srem i8 poison, -1            | UB: poison is divided by -1
          udiv <2 x i8> poison, <i8 1, i8 0> | UB: the divisor is zero
          shl i8 3, 7                   | -128
          shl i8 0, 8                   | poison: a shift by 8 is too far for i8
          shl nsw i8 1, 7               | poison: 1 << 7 overflows
          lshr exact i8 -4, 2           | 63
          ashr i8 -5, 1                 | -3
          ashr exact i8 -5, 1           | poison: the result is not exact
          and i8 6, 3                   | 2
          or i8 6, 3                    | 7
          or disjoint i8 6, 1           | 7
          or disjoint i8 6, 3           | poison: the operands share a bit
          xor i8 6, 3                   | 5
          icmp samesign ult i8 -2, -1   | true
          icmp samesign ult i8 1, -1    | poison: the operands differ in sign
          trunc i8 21 to i4             | 5
          trunc nuw i8 15 to i4         | -1
          trunc nuw i8 16 to i4         | poison: 16 does not fit
          trunc nsw i8 -8 to i4         | -8
          trunc nsw i8 8 to i4          | poison: 8 does not fit
          zext i4 -1 to i8              | 15
          zext nneg i4 7 to i8          | 7
          zext nneg i4 -8 to i8         | poison: the operand is negative
          sext i4 -1 to i8              | -1
          select i1 true, i8 1, i8 poison | 1
          select i1 poison, i8 1, i8 1  | poison
          call i8 @llvm.abs.i8(i8 -128, i1 false)     | -128
          call i8 @llvm.abs.i8(i8 -127, i1 true)      | 127
          call i8 @llvm.abs.i8(i8 -128, i1 true)      | poison: the operand is the least signed value
          call i8 @llvm.ctpop.i8(i8 -2)               | 7
          call i8 @llvm.ctlz.i8(i8 5, i1 true)        | 5
          call i8 @llvm.ctlz.i8(i8 0, i1 true)        | poison: the operand is zero
          call i8 @llvm.cttz.i8(i8 12, i1 false)      | 2
          call i8 @llvm.cttz.i8(i8 0, i1 false)       | 8
          call i16 @llvm.bswap.i16(i16 259)           | 769
          call i8 @llvm.bitreverse.i8(i8 6)           | 96
          call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9)  | 3
          call i8 @llvm.fshr.i8(i8 1, i8 8, i8 2)     | 66
          call i8 @llvm.smin.i8(i8 -1, i8 1)          | -1
          call i8 @llvm.smax.i8(i8 -1, i8 1)          | 1
          call i8 @llvm.umin.i8(i8 -1, i8 1)          | 1
          call i8 @llvm.umax.i8(i8 -1, i8 1)          | -1
          call i8 @llvm.uadd.sat.i8(i8 200, i8 100)   | -1
          call i8 @llvm.sadd.sat.i8(i8 100, i8 100)   | 127
          call i8 @llvm.usub.sat.i8(i8 1, i8 2)       | 0
          call i8 @llvm.ssub.sat.i8(i8 -100, i8 100)  | -128
          call i8 @llvm.ushl.sat.i8(i8 64, i8 2)      | -1
          call i8 @llvm.sshl.sat.i8(i8 64, i8 1)      | 127
          call i4 @llvm.clmul.i4(i4 5, i4 6)          | -2
          call i4 @llvm.clmul.i4(i4 -4, i4 2)         | -8
          call i4 @llvm.clmul.i4(i4 -4, i4 -5)        | 4
          call i8 @llvm.ucmp.i8.i4(i4 -1, i4 1)       | 1
          call i8 @llvm.scmp.i8.i4(i4 -1, i4 1)       | -1
          call i8 @llvm.expect.i8(i8 3, i8 poison)    | 3
          call range(i8 0, 4) i8 @llvm.ctpop.i8(i8 15) | poison: 4 is outside the range
          call {i8, i1} @llvm.uadd.with.overflow.i8(i8 127, i8 1)  | { i8 -128, i1 false }
          call {i8, i1} @llvm.sadd.with.overflow.i8(i8 127, i8 1)  | { i8 -128, i1 true }
          call {i8, i1} @llvm.ssub.with.overflow.i8(i8 0, i8 1)    | { i8 -1, i1 false }
          call {i8, i1} @llvm.smul.with.overflow.i8(i8 -1, i8 -1)  | { i8 1, i1 false }
          call i32 @abs(i32 -5)          | 5
          call i32 @abs(i32 -2147483648) | poison: the operand is the least signed value
          call i32 @ffs(i32 0)           | 0
          call i32 @ffs(i32 40)          | 4
          call i32 @flsll(i64 -1)        | 64
          call i32 @isascii(i32 127)     | 1
          call i32 @isascii(i32 128)     | 0
          call i32 @isdigit(i32 47)      | 0
          call i32 @isdigit(i32 48)      | 1
          call i32 @isdigit(i32 57)      | 1
          call i32 @isdigit(i32 58)      | 0
          call i32 @toascii(i32 -1)      | 127
          """)
  void computesAScalar(String operation, String expected) {
    assertEquals(expected, result("", operation));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          add <2 x i8> <i8 poison, i8 1>, <i8 2, i8 3>                            | <i8 poison, i8 4>
          select i1 false, <2 x i8> poison, <2 x i8> <i8 1, i8 2>                 | <i8 1, i8 2>
          select <2 x i1> <i1 1, i1 0>, <2 x i8> splat (i8 1), <2 x i8> splat (i8 2) | <i8 1, i8 2>
          extractelement <2 x i8> <i8 1, i8 2>, i8 0                              | 1
          extractelement <2 x i8> <i8 1, i8 2>, i8 2                              | poison: there is no lane 2
          extractelement <2 x i8> <i8 1, i8 2>, i8 poison                         | poison
          insertelement <2 x i8> <i8 1, i8 2>, i8 3, i8 0                         | <i8 3, i8 2>
          insertelement <2 x i8> <i8 1, i8 2>, i8 3, i8 poison                    | poison
          shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 0> | <i8 4, i8 poison, i8 1>
          extractvalue {i1, {i8, i8}} {i1 0, {i8, i8} {i8 1, i8 2}}, 1            | { i8 1, i8 2 }
          insertvalue {i8, i8, i8} zeroinitializer, i8 7, 1                       | { i8 0, i8 7, i8 0 }
          call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> <i8 2, i8 3, i8 5>)       | 30
          call i8 @llvm.vector.reduce.and.v2i8(<2 x i8> <i8 0, i8 poison>)        | poison
          """)
  void computesOnLanes(String operation, String expected) {
    assertEquals(expected, result("", operation));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <2 x i4> <i4 1, i4 2> to i8                       | 33                 | 18
          i8 33 to <2 x i4>                                 | <i4 1, i4 2>       | <i4 2, i4 1>
          <3 x i4> <i4 1, i4 0, i4 poison> to <2 x i6>      | <i6 1, i6 poison>  | <i6 4, i6 poison>
          <4 x i2> <i2 0, i2 poison, i2 1, i2 0> to <2 x i4> | <i4 poison, i4 1> | <i4 poison, i4 4>
          """)
  void aBitcastFollowsTheByteOrder(String cast, String little, String big) {
    assertEquals(little, result("", "bitcast " + cast));
    assertEquals(big, result("target datalayout = \"E\"\n", "bitcast " + cast));
  }

  @ParameterizedTest
  @CsvSource({
    "eq, 0100", "ne, 1011", "ult, 1000", "ule, 1100", "ugt, 0011",
    "uge, 0111", "slt, 1001", "sle, 1101", "sgt, 0010", "sge, 0110"
  })
  void comparesLessEqualGreaterAndNegative(String predicate, String truths) {
    String lanes =
        result("", "icmp " + predicate + " <4 x i8> <i8 0, i8 1, i8 2, i8 -1>, splat (i8 1)");
    assertEquals(
        truths, lanes.replace("i1 true", "1").replace("i1 false", "0").replaceAll("[<>, ]", ""));
  }
}
