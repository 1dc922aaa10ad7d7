package org.example;

import static dev.soundcheck.ir.Opcode.ADD;
import static dev.soundcheck.ir.Opcode.SUB;
import static dev.soundcheck.ir.Opcode.XOR;
import static dev.soundcheck.jqwik.IrAssertions.assertRefines;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.jqwik.Covers;
import dev.soundcheck.jqwik.Ir;
import dev.soundcheck.llvm.IrPrinter;
import java.util.Set;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.PerProperty;
import net.jqwik.api.lifecycle.PropertyExecutionResult;

class NegateConstantsTest {
  @Property(tries = 300)
  @Covers({"flag", "branch"})
  void droppingTheFlagsIsSound(@ForAll @Ir(opcodes = {ADD, SUB, XOR}) IrFunction function) {
    assertRefines(function, new NegateConstants(Set.of()).run(function));
  }

  /**
   * The planted bug: the least value is its own negation, so the add overflows just where the sub
   * does not. Remove {@code @PerProperty} to see the property fail. An edge case would show the bug
   * at once, and leave nothing to shrink.
   */
  @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
  @PerProperty(ShrinksToOneSub.class)
  void keepingNswIsCaught(
      @ForAll
          @Ir(
              opcodes = {ADD, SUB, XOR},
              minSize = 5,
              flow = Ir.Flow.STRAIGHT_LINE)
          IrFunction function) {
    assertRefines(function, new NegateConstants(Set.of(Flag.NSW)).run(function));
  }

  /** Lets a property pass only if it fails on a function that shrinks to one narrow sub. */
  static class ShrinksToOneSub implements PerProperty.Lifecycle {
    @Override
    public void onSuccess() {
      fail("the planted bug was missed");
    }

    @Override
    public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
      IrFunction found = (IrFunction) result.originalSample().orElseThrow().parameters().get(0);
      IrFunction small = (IrFunction) result.shrunkSample().orElseThrow().parameters().get(0);
      String report = result.throwable().orElseThrow().getMessage();
      System.out.println(IrPrinter.print(found) + "shrinks to\n" + IrPrinter.print(small) + report);

      assertTrue(found.instructions().size() > 5);
      assertEquals(2, small.instructions().size());
      assertEquals(SUB, small.instructions().get(0).opcode());
      assertTrue(small.declaration().returnType().width() <= 4);
      assertTrue(report.contains("the target is poison where the source is not"), report);
      return result.mapToSuccessful();
    }
  }
}
