package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares functions apart from the names of their instructions. */
public final class AlphaEquivalence {
  private AlphaEquivalence() {}

  /** Returns a value that is equal for two functions exactly when only those names differ. */
  public static List<Instruction> of(IrFunction function) {
    Map<Operand, Operand> numbered = new HashMap<>();
    List<Instruction> instructions = function.instructions();
    for (Instruction instruction : instructions) {
      if (instruction.hasResult()) {
        numbered.put(instruction.result(), new Register(" " + numbered.size(), instruction.type()));
      }
    }
    List<Instruction> form = new ArrayList<>();
    for (Instruction i : instructions) {
      List<Operand> operands = i.operands().stream().map(o -> numbered.getOrDefault(o, o)).toList();
      form.add(
          new Instruction(
              i.opcode(), "", i.type(), operands, i.flags(), i.detail(), i.metadata(), 0));
    }
    return form;
  }
}
