package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Evaluates an instruction of a loop at the loop's head, before it is executed. Any function of the
 * state may take part in an invariant, so it does not matter whether the instruction would be
 * reached, or be defined.
 */
final class Peek {
  private static final int MOST_INSTRUCTIONS = 48;

  private final Evaluator evaluator;
  private final Checks checks;
  private final Cursor cursor;
  private final Map<Register, Optional<List<Scalar>>> known = new HashMap<>();

  Peek(Context context, Evaluator evaluator, Joint state) {
    this.evaluator = evaluator;
    this.checks = Checks.at(context, evaluator.side(), state, false);
    this.cursor = state.cursor(evaluator.side().isSource());
  }

  Optional<List<Scalar>> valueOf(Operand operand) {
    if (!(operand instanceof Register register)) {
      return Optional.of(evaluator.valueOf(checks, operand, none -> List.of()));
    }
    List<Scalar> held = cursor.registers().getOrDefault(register, evaluator.fixed(register));
    if (held != null) {
      return Optional.of(held);
    }
    if (!known.containsKey(register) && known.size() < MOST_INSTRUCTIONS) {
      known.put(register, Optional.empty());
      known.put(
          register, evaluator.side().scope().definition(register.name()).flatMap(this::resultOf));
    }
    return known.getOrDefault(register, Optional.empty());
  }

  /** Computes an instruction anew, even if the state holds its result. */
  Optional<List<Scalar>> resultOf(Instruction instruction) {
    Register slot = evaluator.side().slots().accessedBy(instruction);
    if (slot != null
        || (instruction.opcode() == Opcode.PHI && Set.copyOf(instruction.operands()).size() == 1)) {
      return valueOf(slot != null ? slot : instruction.operand(0));
    }
    // At a head, the target's memory is only known to refine the one that it is given there.
    boolean isLoad =
        instruction.opcode() == Opcode.LOAD
            && !VolatileAccess.is(instruction)
            && evaluator.side().isSource();
    if (!(isLoad || instruction.opcode().isPure())
        || Operations.chooses(instruction)
        || !instruction.operands().stream().allMatch(operand -> valueOf(operand).isPresent())) {
      return Optional.empty();
    }
    List<List<Scalar>> operands =
        evaluator.operands(checks, instruction, register -> valueOf(register).orElseThrow());
    if (isLoad
        || Type.laneTypes(instruction.type()).size() > 1
        || Type.isVector(instruction.operand(0).type())) {
      if (operands.stream().anyMatch(lanes -> !Scalar.undefsOf(lanes).isEmpty())) {
        return Optional.empty();
      }
    }
    return Optional.of(
        isLoad
            ? evaluator.load(
                checks,
                instruction,
                evaluator.places(checks, instruction, operands.get(0).get(0), instruction.type()),
                cursor.memory())
            : evaluator.compute(checks, instruction, operands));
  }
}
