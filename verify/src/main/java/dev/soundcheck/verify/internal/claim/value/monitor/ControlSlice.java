package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The backward slice of the operands that decide control flow and undefined behaviour. */
final class ControlSlice {
  private ControlSlice() {}

  /** Returns the operands for which undef or poison may be immediate undefined behaviour. */
  static List<Operand> strictOperands(Scope scope, Instruction instruction) {
    Opcode opcode = instruction.opcode();
    boolean strict =
        opcode == Opcode.BR
            || opcode == Opcode.SWITCH
            || opcode == Opcode.ASSUME
            || opcode == Opcode.SDIV
            || opcode == Opcode.SREM
            || opcode == Opcode.ALLOCA
            || opcode == Opcode.LOAD
            || MemoryCall.of(instruction).isPresent()
            || (opcode == Opcode.RET && scope.function().declaration().result().noundef())
            || (opcode != Opcode.LOAD
                && instruction.resultAttributes().stream().anyMatch(ValueAttributes::noundef));
    List<Operand> operands = new ArrayList<>();
    for (int i = 0; i < instruction.operands().size(); i++) {
      if (strict
          || ((opcode.isDivision() || opcode == Opcode.STORE) && i == 1)
          || ((opcode == Opcode.CALL || opcode == Opcode.RET)
              && instruction.operand(i).type().mayHoldPointer())
          || instruction.operandAttributes(i).stream().anyMatch(ValueAttributes::noundef)) {
        operands.add(instruction.operand(i));
      }
    }
    return operands;
  }

  /**
   * Returns the registers in the backward slice of all strict operands, stored values and arguments
   * of pure calls. Two states that agree on these registers and on memory can continue along the
   * same path.
   */
  static List<String> registers(Scope scope) {
    Deque<Operand> work = new ArrayDeque<>();
    for (Instruction instruction : scope.function().instructions()) {
      boolean all =
          instruction.opcode() == Opcode.STORE
              || (instruction.opcode() == Opcode.CALL && instruction.call().isPure());
      work.addAll(all ? instruction.operands() : strictOperands(scope, instruction));
    }
    Set<String> names = new LinkedHashSet<>();
    while (!work.isEmpty()) {
      if (work.pop() instanceof Register register) {
        Instruction definition = scope.definition(register.name()).orElse(null);
        if (definition != null && names.add(register.name())) {
          work.addAll(definition.operands());
        }
      }
    }
    return List.copyOf(names);
  }
}
