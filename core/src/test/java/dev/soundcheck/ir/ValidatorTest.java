package dev.soundcheck.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults that only a function made in memory can have. The reader's tests cover the rest. */
class ValidatorTest {
  private static final Type I8 = new Type.Int(8);
  private static final Register X = new Register("x", I8);
  private static final Instruction RET = Instruction.of(Opcode.RET, "", Type.VOID);
  private static final Instruction ADD = Instruction.of(Opcode.ADD, "r", I8, X, X);

  private static String problem(Instruction... instructions) {
    IrFunction function =
        new IrFunction(
            Declaration.of("f", Type.VOID, List.of(Parameter.of("x", I8))),
            List.of(new Block("entry", List.of(instructions))));
    return Validator.check(function).map(Validator.Problem::message).orElse("valid");
  }

  @Test
  void checksOneInstructionAgainstItsShape() {
    assertEquals("valid", problem(ADD, RET));
    assertEquals("this add cannot be exact", problem(ADD.withFlags(Set.of(Flag.EXACT)), RET));
    assertEquals("this add gives i8, not i1", problem(ADD.withType(Type.I1), RET));
    assertEquals("this add needs a name", problem(ADD.withName(""), RET));
    assertEquals(
        "this add has 1 operands, but needs 2", problem(ADD.withOperands(List.of(X)), RET));
    assertEquals("this add cannot have the detail EQ", problem(ADD.withDetail(Comparison.EQ), RET));
  }

  @Test
  void checksLiterals() {
    Lane.Bits tooWide = new Lane.Bits(BigInteger.valueOf(256));
    Lane partly = new Lane.Undef(List.of(Lane.of(8, BigInteger.ONE)));
    assertEquals(
        "256 does not fit i8",
        problem(ADD.withOperands(List.of(X, new Constant(I8, List.of(tooWide)))), RET));
    assertEquals(
        "only an argument may be partly undef",
        problem(ADD.withOperands(List.of(X, new Constant(I8, List.of(partly)))), RET));
  }

  @Test
  void checksTheFormOfABlock() {
    assertEquals("the block %entry must end in a terminator, such as ret", problem());
    assertEquals("a terminator must be the last instruction of its block", problem(RET, RET));
    assertEquals("%entry is defined twice", problem(ADD.withName("entry"), RET));
  }

  @ParameterizedTest
  @EnumSource(Opcode.class)
  void refusesMalformedInstructionsWithoutThrowing(Opcode opcode) {
    for (Detail detail :
        List.of(Detail.NONE, new Detail.Indices(List.of(9)), new Detail.Labels(List.of()))) {
      for (int count = 0; count < 4; count++) {
        Instruction odd =
            Instruction.of(opcode, "r", Type.VOID)
                .withOperands(Collections.nCopies(count, X))
                .withDetail(detail);
        assertNotEquals("valid", problem(odd, RET));
      }
    }
  }
}
