package dev.soundcheck.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.semantics.Semantics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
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

  /** Right for LLVM, where a count past the width gives poison. */
  private static Range shiftWithoutMask(Instruction shift, List<Range> operands) {
    return TransferFunction.ranges().apply(shift, operands);
  }

  @Test
  void aFunctionIsAskedOnlyAboutItsWidths() {
    Set<String> asked = new TreeSet<>();
    TransferFunction<Range> recording =
        (instruction, operands) -> {
          asked.add(operands.get(0).width() + ">" + instruction.type());
          return TransferFunction.ranges().apply(instruction, operands);
        };

    Map<Opcode, Double> precision =
        check(Opcode.ADD, recording).opcodes(Opcode.UMAX, Opcode.SEXT).widths(32, 64).assertSound();

    assertEquals(Set.of("32>i32", "32>i64", "64>i64"), asked);
    assertEquals(Map.of(Opcode.UMAX, 1.0, Opcode.SEXT, 1.0), precision);
    assertThrows(
        IllegalArgumentException.class, check(Opcode.SEXT, recording).widths(32)::assertSound);
    assertThrows(IllegalArgumentException.class, () -> check(Opcode.SEXT, recording).widths(0));
  }

  @Test
  void aShiftThatIsRightForLlvmIsWrongForJavaAndIsTriedFirst() {
    TransferCheck<Range> check = check(Opcode.LSHR, TransferCheckTest::shiftWithoutMask).widths(32);
    check.assertSound();

    String failure = failureOf(check.semantics(Semantics.JAVA));

    assertTrue(
        failure.matches(
            "(?s).*made by  %r = lshr i32 %a, %b, where %a in \\S+ and %b in \\S+, gives empty-set.*"),
        failure);
    assertTrue(failureOf(check.cases(1)).contains("as in an earlier run"));
  }

  @Test
  void theLeastValueByMinusOneIsAResultInJavaAlone() {
    TransferCheck<Range> check =
        check(Opcode.SDIV, TransferFunction.ranges()).widths(3).withoutStore();
    check.semantics(Semantics.WASM).assertSound();

    String failure = failureOf(check.semantics(Semantics.JAVA));

    assertTrue(failure.contains("where %a in [-4,-3) and %b in [-1,0)"), failure);
  }

  @Test
  void theSmallestLossOfPrecisionIsShown() {
    TransferFunction<Range> vague = (and, operands) -> Range.full(and.type().width());

    assertEquals(
        Optional.of(
            "%r = and i1 %a, %b, where %a in [0,-1) and %b in [0,-1), gives full-set; the best is [0,-1)"),
        check(Opcode.AND, vague).assertSoundAndMeasure().get(Opcode.AND).smallestLoss());
    assertEquals(
        Optional.of(
            "%r = and i32 %a, %b, where %a in [0,1) and %b in [1,2), gives full-set; the best is [0,1)"),
        check(Opcode.AND, vague).widths(32).assertSoundAndMeasure().get(Opcode.AND).smallestLoss());
    assertEquals(
        Optional.empty(),
        check(Opcode.UMAX, TransferFunction.ranges())
            .assertSoundAndMeasure()
            .get(Opcode.UMAX)
            .smallestLoss());
  }
}
