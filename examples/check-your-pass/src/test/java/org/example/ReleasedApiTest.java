package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.junit.PassCheck;
import dev.soundcheck.junit.TransferCheck;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks from JUnit, with nothing but what soundcheck's first release offered. */
class ReleasedApiTest {
  private static final Generator<IrFunction> INPUTS =
      Functions.straightLine(
          Profile.everything()
              .withWidths(4, 8)
              .withMaxLanes(0)
              .withOpcodes(Opcode.SUB, Opcode.XOR, Opcode.ADD));

  @Test
  void droppingTheFlagsIsSound() {
    PassCheck.of("negate-constants", new NegateConstants(Set.of())::run)
        .inputs(INPUTS)
        .assertSound();
  }

  /** The least value is its own negation, so the add overflows just where the sub does not. */
  @Test
  void keepingNswIsCaught(@TempDir Path store) {
    PassCheck check =
        PassCheck.of("keeps-nsw", new NegateConstants(Set.of(Flag.NSW))::run)
            .inputs(INPUTS)
            .seed(1)
            .store(store);

    String report = assertThrows(AssertionError.class, check::assertSound).getMessage();

    assertTrue(report.contains("the target is poison where the source is not"), report);
    System.out.println(report);
  }

  @Test
  void sumsOfRangesAreSound() {
    Map<Opcode, Double> precision =
        TransferCheck.ofRanges("sums", (add, operands) -> operands.get(0).add(operands.get(1)))
            .opcodes(Opcode.ADD)
            .cases(200)
            .assertSound();

    assertTrue(precision.get(Opcode.ADD) > 0.25, precision.toString());
  }

  @Provide
  Arbitrary<IrFunction> functions() {
    return INPUTS.arbitrary();
  }

  @Property(tries = 200)
  void thePassAddsNoInstruction(@ForAll("functions") IrFunction function) {
    assertEquals(
        function.instructions().size(),
        new NegateConstants(Set.of()).run(function).instructions().size());
  }
}
