package dev.soundcheck.rule.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConstantEvaluatorTest {
  private static final Analyses SILENT =
      new Analyses() {
        @Override
        public boolean holds(Precondition.Test test, ConstantEvaluator evaluator) {
          return false;
        }

        @Override
        public BigInteger answer(Expr.Call call) {
          return BigInteger.ONE;
        }
      };

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
          """
          C1 / -1 == C1 && C1 % -1 == 0 ==> TRUE
          C1 / 3 == -42 && C1 % 3 == -2 && C1 /u 3 == 42 && C1 %u 3 == 2 ==> TRUE
          C1 >> 9 == -1 && C1 u>> 8 == 0 && C2 << 8 == 0 ==> TRUE
          abs(C1) == C1 && min(C1, C2) == C1 && umin(C1, C2) == C2 ==> TRUE
          log2(C2) == 3 && log2(C2 - C2) == 0 && countTrailingZeros(C2 - C2) == 8 ==> TRUE
          countLeadingZeros(C2) == 4 && ComputeNumSignBits(-C2) == 4 ==> TRUE
          zext(C1) == 128 && sext(C1) == -128 && width(%x) == 8 ==> TRUE
          isSignBit(C1) && isPowerOf2(C1) && isShiftedMask(C2) && !isShiftedMask(C2 + 1) ==> TRUE
          WillNotOverflowSignedShl(C2, 3) && !WillNotOverflowSignedShl(C2, 4) ==> TRUE
          WillNotOverflowUnsignedShl(C2, 4) && !WillNotOverflowUnsignedShl(C2 - C2, 8) ==> TRUE
          isPowerOf2(%x) ==> FALSE
          C1 > 0 && C1 / (C2 - 12) == 0 ==> FALSE
          C1 < 0 || C1 / (C2 - 12) == 0 ==> TRUE
          C1 / (C2 - 12) == 0 || C1 < 0 ==> DIVIDES_BY_ZERO
          !(C1 %u (C2 - 12) == 0) ==> DIVIDES_BY_ZERO
          """)
  void conditionsAtI8(String condition, ConstantEvaluator.Truth expected) {
    Rule rule =
        RuleReader.rule("Pre: " + condition + "\n%a = add i8 %x, C1\n%r = add %a, C2\n=>\n%r = 0");
    Typing typing = rule.types().solve(Map.of(), Map.of()).orElseThrow();
    Map<String, BigInteger> symbols =
        Map.of("C1", BigInteger.valueOf(128), "C2", BigInteger.valueOf(12));
    assertEquals(
        expected, new ConstantEvaluator(typing, symbols, SILENT).test(rule.precondition()));
  }
}
