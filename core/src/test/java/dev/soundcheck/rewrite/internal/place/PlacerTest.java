package dev.soundcheck.rewrite.internal.place;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.rewrite.internal.Rewriting;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacerTest {
  private static final Type I8 = new Type.Int(8);
  private static final Placer PLACER =
      Placer.in(
          Rewriting.function(
              "i8",
              "i8 %x, i1 %p",
              "entry:; %e = add i8 %x, 1; br i1 %p, label %left, label %right;"
                  + "left:; %l = add i8 %x, 2; br label %head;"
                  + "right:; %r = add i8 %x, 3; br label %head;"
                  + "head:; %i = phi i8 [%l, %left], [%r, %right], [%b, %body];"
                  + "  br i1 %p, label %body, label %exit;"
                  + "body:; %b = add i8 %i, 1; br label %head;"
                  + "exit:; ret i8 %i"));

  private static String place(Opcode opcode, String a, String b, Use... uses) {
    Instruction made = Instruction.of(opcode, "v", I8, new Register(a, I8), new Register(b, I8));
    Placement answer = PLACER.place(List.of(made), List.of(uses));
    return answer instanceof Placement.Found found
        ? String.valueOf(found.points().get("v"))
        : ((Placement.Impossible) answer).reason();
  }

  private static Use use(String block, int operand) {
    return new Use("v", new InsertionPoint(block, 0), operand);
  }

  @Test
  void usersOfWhichNoneDominatesShareTheirCommonDominator() {
    assertEquals("%entry:1", place(Opcode.ADD, "x", "x", use("left", 0), use("right", 0)));
  }

  @Test
  void phiNeedsItsOperandAtTheEndOfThePredecessor() {
    assertEquals("%right:1", place(Opcode.ADD, "r", "x", use("head", 1)));
  }

  @Test
  void shallowestLoopComesFirstAndThenTheLatestPoint() {
    assertEquals("%entry:1", place(Opcode.ADD, "x", "x", use("body", 0)));
    assertEquals("%body:0", place(Opcode.ADD, "i", "x", use("body", 0)));
    assertEquals("%exit:0", place(Opcode.ADD, "i", "x", use("exit", 0)));
  }

  @Test
  void divisionGoesOnlyWhereAUserIsSureToFollow() {
    assertEquals("%body:0", place(Opcode.UDIV, "x", "e", use("body", 0)));
    assertEquals("%entry:1", place(Opcode.UDIV, "x", "e", use("left", 0), use("right", 0)));
    assertEquals(
        "%v can be undefined behaviour, and no user is known to follow the end of %entry,"
            + " the last point that dominates them all",
        place(Opcode.UDIV, "x", "e", use("left", 0), use("body", 0)));
  }

  @Test
  void noPlaceIsExplained() {
    assertEquals(
        "%v needs both %l and %r, and neither dominates the other",
        place(Opcode.ADD, "l", "r", use("exit", 0)));
    assertEquals(
        "%v needs %l, which does not dominate its use in %right",
        place(Opcode.ADD, "l", "x", use("head", 1)));
    assertEquals("%v has no user that can be reached", place(Opcode.ADD, "x", "x"));
    assertEquals(
        "the new instructions read each other in a cycle",
        place(Opcode.ADD, "v", "x", use("exit", 0)));
  }
}
