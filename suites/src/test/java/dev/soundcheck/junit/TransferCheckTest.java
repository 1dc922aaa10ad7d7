package dev.soundcheck.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.ir.Opcode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransferCheckTest {
  @TempDir Path store;

  private TransferCheck<Range> check(Opcode opcode, TransferFunction<Range> function) {
    return TransferCheck.ofRanges("mine", function).opcodes(opcode).cases(200).seed(1).store(store);
  }

  private static String failureOf(TransferCheck<?> check) {
    return String.valueOf(assertThrows(AssertionError.class, check::assertSound).getMessage());
  }

  @ParameterizedTest
  @EnumSource(names = {"UMAX", "SADD_SAT", "CTPOP", "CTTZ", "ABS", "SEXT"})
  void theseOfOurAnswersAreAlwaysTheBest(Opcode opcode) {
    assertEquals(Map.of(opcode, 1.0), check(opcode, TransferFunction.ranges()).assertSound());
  }

  @Test
  void sayingNothingIsSoundButImprecise() {
    Map<Opcode, Double> precision =
        check(Opcode.CTPOP, (count, operands) -> Range.full(count.type().width())).assertSound();
    assertEquals(Map.of(Opcode.CTPOP, 0.0), precision);
  }

  @Test
  void aWrongAnswerGetsAStoredWitness() throws IOException {
    String failure =
        failureOf(check(Opcode.SUB, (sub, operands) -> operands.get(0).add(operands.get(1))));
    assertTrue(failure.contains("%r = sub i2 %a, %b"), failure);
    assertTrue(new Store(store).files().get(0).read().refutation().reproduce().isPresent());
  }

  @Test
  void aFaultPastSixtyFourBitsIsFoundAndThenTriedFirst() {
    TransferFunction<Range> narrowed =
        (max, operands) -> {
          Range right = TransferFunction.ranges().apply(max, operands);
          return right.width() > 64
              ? right.intersect(Range.between(right.width(), 0, Long.MAX_VALUE))
              : right;
        };
    assertTrue(failureOf(check(Opcode.ABS, narrowed)).contains("llvm.abs"));
    String again = failureOf(check(Opcode.ABS, narrowed).cases(1).seed(2));
    assertTrue(again.contains("llvm.abs"), again);
  }

  @Test
  void aFunctionThatThrowsIsToldOnWhat() {
    TransferFunction<Range> careless = (abs, operands) -> Range.of(1, operands.get(0).signedMax());
    String failure = failureOf(check(Opcode.ABS, careless));
    assertTrue(failure.contains("on [empty-set] fails: java.lang.IllegalStateException"), failure);
  }

  @Test
  void knownBitsFaceTheSameCheck() {
    TransferCheck<KnownBits> check =
        TransferCheck.ofKnownBits("mine", (and, operands) -> operands.get(0)).opcodes(Opcode.AND);
    assertTrue(failureOf(check.withoutStore()).contains("%r = and i1 %a, %b"));
  }

  @Test
  void anAnswerOfAnotherWidthIsNamed() {
    assertTrue(
        failureOf(check(Opcode.ICMP, (icmp, operands) -> Range.full(7)))
            .contains("a set of i7, not i1"));
    assertThrows(
        IllegalArgumentException.class, () -> check(Opcode.PHI, TransferFunction.ranges()));
  }
}
