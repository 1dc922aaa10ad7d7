package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Effects;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the phis that bear on nothing but other values and the result, such as a checksum. No
 * branch, call, freeze or store reads what is computed from one, and nothing is undefined if that
 * is poison. So an execution in which such a phi is made poison takes the path of the real one, and
 * each of its values is the real one or poison.
 */
final class InertPhis {
  private InertPhis() {}

  /** Returns their names. */
  static Set<String> in(IrFunction function) {
    Map<String, Instruction> definitions = new HashMap<>();
    Set<String> inert = new HashSet<>();
    Deque<Operand> needed = new ArrayDeque<>();
    for (Instruction instruction : function.instructions()) {
      definitions.put(instruction.name(), instruction);
      if (instruction.opcode() == Opcode.PHI) {
        inert.add(instruction.name());
      } else if (!passesPoisonOn(function, instruction)) {
        needed.addAll(instruction.operands());
      }
    }
    while (!needed.isEmpty()) {
      if (needed.pop() instanceof Register register) {
        Instruction definition = definitions.remove(register.name());
        inert.remove(register.name());
        needed.addAll(definition == null ? List.of() : definition.operands());
      }
    }
    return inert;
  }

  private static boolean passesPoisonOn(IrFunction function, Instruction instruction) {
    if (instruction.opcode() == Opcode.RET) {
      return !function.declaration().result().noundef()
          && !function.declaration().returnType().mayHoldPointer();
    }
    return instruction.opcode() != Opcode.FREEZE
        && Effects.isPure(instruction)
        && !Effects.canBeUndefined(instruction)
        && instruction.resultAttributes().stream().noneMatch(ValueAttributes::noundef);
  }
}
