package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.InstructionEncoder;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.State;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.SymbolicValue;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Any state of one function at a cut point.
 *
 * <p>The results of phis, calls, freezes and nondeterministic float operations that dominate the
 * point are variables. Every other dominating result is computed from them again, which in SSA form
 * gives the value that it holds.
 *
 * @param held the registers that are variables, in the order of their definitions
 */
record CutPointState(State state, Map<String, ValueTerms> held) {
  static CutPointState atEntry(State entry) {
    return new CutPointState(entry, Map.of());
  }

  static CutPointState at(Terms terms, CutPoints cuts, String label, State entry) {
    return at(terms, cuts, label, entry, Map.of());
  }

  /** Returns a state in which the registers named in {@code shared} have those values' bits. */
  static CutPointState at(
      Terms terms, CutPoints cuts, String label, State entry, Map<String, ValueTerms> shared) {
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
    Map<StateKey, SymbolicValue> registers = new LinkedHashMap<>(entry.registers());
    State state = new State(label, terms.bool(true), terms.bool(true), registers, entry.epoch());
    CutPointState result = new CutPointState(state, new LinkedHashMap<>());

    for (Instruction instruction : earlier) {
      Opcode opcode = instruction.opcode();
      if (!instruction.hasResult()) {
        continue;
      }
      ValueTerms value;
      if (opcode == Opcode.PHI
          || opcode == Opcode.FREEZE
          || opcode == Opcode.CALL
          || Floats.isNondeterministic(instruction)) {
        value = ValueTerms.fresh(terms, instruction.name(), instruction.type(), true);
        value = withBitsOf(shared.getOrDefault(instruction.name(), value), value);
        result.held.put(instruction.name(), value);
      } else {
        value =
            InstructionEncoder.evaluate(
                terms, function, instruction, operand -> result.value(operand.name()));
      }
      registers.put(new StateKey.Named(instruction.name()), value);
    }
    return result;
  }

  private static ValueTerms withBitsOf(ValueTerms bits, ValueTerms poison) {
    List<LaneTerms> lanes = new ArrayList<>();
    for (LaneTerms lane : poison.lanes()) {
      lanes.add(new LaneTerms(bits.lanes().get(lanes.size()).bits(), lane.poison()));
    }
    return new ValueTerms(poison.type(), lanes);
  }

  /** Returns the registers that are variables, and that are read after the cut point. */
  List<Register> live(CutPoints cuts) {
    return held.entrySet().stream()
        .map(each -> new Register(each.getKey(), each.getValue().type()))
        .filter(cuts.liveAt(label())::contains)
        .toList();
  }

  String label() {
    return state.label();
  }

  /** Adds what each of the held variables is in {@code other}. */
  void bind(State other, Map<Term, Term> next) {
    held.forEach(
        (name, variables) -> {
          List<Term> from = variables.terms();
          List<Term> to = other.value(new StateKey.Named(name)).terms();
          for (int i = 0; i < from.size(); i++) {
            next.put(from.get(i), to.get(i));
          }
        });
  }

  ValueTerms value(String register) {
    return state.value(new StateKey.Named(register));
  }
}
