package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Validator;
import java.util.List;
import java.util.Optional;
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

  @Test
  void everyFunctionIsValid() {
    Enumeration all = new Enumeration(Profile.everything().withWidths(2, 16).withSize(1, 2));
    for (long index = 0; index < all.size(); index += all.size() / 2000) {
      assertEquals(Optional.empty(), Validator.check(all.get(index)));
    }
  }
}
