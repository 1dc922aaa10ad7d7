package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import java.util.List;
import org.junit.jupiter.api.Test;

class EnumerationTest {
  private static final Profile PLAIN =
      Profile.everything().withWidths(1).withUndef(false).withPoison(false).withMaxParameters(2);

  @Test
  void listsEachFunctionOfOneInstruction() {
    assertEquals(
        List.of("[%a0, %a0]", "[%a0, %a1]", "[%a0, false]", "[%a0, true]"),
        new Enumeration(PLAIN.withOpcodes(Opcode.AND).withSize(1, 1))
            .stream().map(f -> f.instructions().get(0).operands().toString()).toList());
    // Two more operand orders, each with four sets of flags.
    assertEquals(6 * 4, new Enumeration(PLAIN.withOpcodes(Opcode.SUB).withSize(1, 1)).size());
  }

  @Test
  void listsDistinctFunctionsWithoutDeadCode() {
    Enumeration all =
        new Enumeration(
            PLAIN
                .withWidths(2)
                .withOpcodes(Opcode.XOR, Opcode.ICMP, Opcode.ZEXT)
                .withFlags()
                .withSize(2, 2));
    assertEquals(all.size(), all.stream().map(IrFunction::blocks).distinct().count());
    all.stream().forEach(function -> assertEquals(3, function.instructions().size()));
    assertThrows(IndexOutOfBoundsException.class, () -> all.get(all.size()));
  }
}
