package dev.soundcheck.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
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

    Lane partly = new Lane.Undef(List.of(Lane.of(8, BigInteger.ONE)));

    assertEquals(
        "only an argument may be partly undef",
        problem(ADD.withOperands(List.of(X, new Constant(I8, List.of(partly)))), RET));
  }

  @Test
  void aValueThatCouldNeverBeValidIsRefusedAsItIsMade() {
    Lane.Bits tooWide = new Lane.Bits(BigInteger.valueOf(256));
    Map<String, Executable> nonsense =
        Map.of(
            "256 does not fit i8", () -> new Constant(I8, List.of(tooWide)),
            "256 does not fit i1",
                () -> new Constant(Type.I1, List.of(new Lane.Undef(List.of(tooWide)))),
            "a constant of the type ptr must be an Operand.Opaque",
                () -> Constant.poison(new Type.Opaque("ptr")),
            "-1 is not unsigned; Lane.of wraps it to a width",
                () -> new Lane.Bits(BigInteger.ONE.negate()),
            "the width must be positive, not 0", () -> Lane.of(0, BigInteger.ONE),
            "the bounds of [-1,1) must be given as unsigned numbers",
                () -> new Interval(BigInteger.ONE.negate(), BigInteger.ONE),
            "a field of a struct cannot be void", () -> new Type.Struct(List.of(Type.VOID)),
            "{ i8 } has no field [0, 0]",
                () -> new Type.Struct(List.of(I8)).laneOffset(List.of(0, 0)),
            "an alignment must not be negative: -1", () -> new Detail.Access(false, -1),
            "%r = add takes nothing from %entry", () -> ADD.incoming("entry"));
    nonsense.forEach(
        (message, making) ->
            assertEquals(
                message, assertThrows(IllegalArgumentException.class, making).getMessage()));
    assertEquals(
        "%r = add has no predicate",
        assertThrows(IllegalStateException.class, ADD::comparison).getMessage());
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
