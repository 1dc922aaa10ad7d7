package org.example;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.jqwik.WithMember;
import dev.soundcheck.junit.Precision;
import dev.soundcheck.junit.TransferCheck;
import dev.soundcheck.semantics.Semantics;
import java.util.function.BinaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IntStampTest {
  private static IntStamp stamp(Range range) {
    return new IntStamp(range.signedMin().intValue(), range.signedMax().intValue());
  }

  private static TransferCheck<Range> check(
      String name, Opcode opcode, BinaryOperator<IntStamp> rule) {
    return TransferCheck.ofRanges(
            name,
            (instruction, operands) -> {
              IntStamp answer = rule.apply(stamp(operands.get(0)), stamp(operands.get(1)));
              return Range.between(32, answer.lo(), answer.hi());
            })
        .semantics(Semantics.JAVA)
        .widths(32)
        .opcodes(opcode)
        .cases(500);
  }

  @Test
  void sumsAreSound() {
    Precision precision =
        check("add", Opcode.ADD, IntStamp::add).assertSoundAndMeasure().get(Opcode.ADD);

    System.out.println(precision);
    assertTrue(precision.share() > 0.5, precision.toString());
  }

  @Test
  void maskedShiftsAreSound() {
    check("shift", Opcode.LSHR, IntStamp::unsignedShiftRight).assertSound();
  }

  @Test
  void aForgottenMaskIsCaughtThoughLlvmWouldAllowIt() {
    TransferCheck<Range> check =
        check("unmasked", Opcode.LSHR, IntStamp::unsignedShiftRightWithoutMask)
            .seed(1)
            .withoutStore();

    String report = assertThrows(AssertionError.class, check::assertSound).getMessage();

    System.out.println(report);
    assertTrue(report.contains("made by  %r = lshr i32 %a, %b, where %a in"), report);
    check.semantics(Semantics.LLVM).assertSound();
  }

  /** The same law as a jqwik property, against the JVM itself. */
  @Property
  boolean aShiftLiesInItsStamp(@ForAll WithMember<Range> value, @ForAll WithMember<Range> count) {
    IntStamp answer = stamp(value.set()).unsignedShiftRight(stamp(count.set()));
    int result = value.member().intValue() >>> count.member().intValue();
    return answer.lo() <= result && result <= answer.hi();
  }
}
