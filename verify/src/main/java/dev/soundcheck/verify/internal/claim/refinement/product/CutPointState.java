package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Epoch;
import dev.soundcheck.verify.internal.encode.InstructionSummary;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Any state of one function at a cut point.
 *
 * <p>The results of phis, calls and freezes that dominate the point are variables. Every other
 * dominating result is computed from them again, which in SSA form gives the value that it holds.
 *
 * @param held the registers that are variables, in the order of their definitions
 */
record CutPointState(
    String label, Map<String, SymbolicValue> registers, Map<String, ValueTerms> held) {
  static CutPointState atEntry(State entry) {
    return new CutPointState(entry.label(), entry.registers(), Map.of());
  }

  static CutPointState at(Terms terms, CutPoints cuts, String label, State entry) {
    IrFunction function = cuts.function();
    Deque<Instruction> earlier = new ArrayDeque<>(function.block(label).phis());
    ControlFlow flow = cuts.controlFlow();
    for (Optional<String> up = flow.immediateDominator(label);
        up.isPresent();
        up = flow.immediateDominator(up.get())) {
      List<Instruction> instructions = function.block(up.get()).instructions();
      for (int i = instructions.size() - 1; i >= 0; i--) {
        earlier.addFirst(instructions.get(i));
      }
    }
    Map<String, SymbolicValue> registers = new LinkedHashMap<>(entry.registers());
    Map<String, ValueTerms> held = new LinkedHashMap<>();
    for (Instruction instruction : earlier) {
      Opcode opcode = instruction.opcode();
      if (!instruction.hasResult()) {
        continue;
      }
      if (opcode == Opcode.PHI || opcode == Opcode.FREEZE || opcode == Opcode.CALL) {
        held.put(
            instruction.name(),
            ValueTerms.fresh(terms, instruction.name(), instruction.type(), true));
        registers.put(instruction.name(), held.get(instruction.name()));
      } else {
        InstructionSummary step =
            InstructionSummary.of(
                terms,
                function,
                instruction,
                i -> value(registers, ((Register) instruction.operand(i)).name()));
        registers.put(instruction.name(), step.value());
      }
    }
    return new CutPointState(label, registers, held);
  }

  State state(Terms terms) {
    return new State(label, terms.bool(true), registers, Epoch.of(terms, 0));
  }

  /** Adds what each of this frame's variables is when the registers hold {@code values}. */
  void bind(Map<String, SymbolicValue> values, Map<Term, Term> next) {
    held.forEach(
        (name, variables) -> {
          List<Term> from = variables.terms();
          List<Term> to = value(values, name).terms();
          for (int i = 0; i < from.size(); i++) {
            next.put(from.get(i), to.get(i));
          }
        });
  }

  static ValueTerms value(Map<String, SymbolicValue> registers, String name) {
    return (ValueTerms) Objects.requireNonNull(registers.get(name), name);
  }
}
