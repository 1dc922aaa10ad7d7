package dev.soundcheck.verify.internal.claim.refinement.attributes;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The definition and the users of each value of a function. */
public final class DefUse {
  private final IrFunction function;
  private final Map<Operand, Instruction> definitions = new HashMap<>();
  private final Map<Operand, List<Instruction>> users = new HashMap<>();

  public DefUse(IrFunction function) {
    this.function = function;
    for (Instruction instruction : function.instructions()) {
      if (instruction.hasResult()) {
        definitions.put(instruction.result(), instruction);
      }
      for (Operand operand : new HashSet<>(instruction.operands())) {
        users.computeIfAbsent(operand, unused -> new ArrayList<>()).add(instruction);
      }
    }
  }

  public IrFunction function() {
    return function;
  }

  /** Returns the instructions that have {@code value} as an operand, once each. */
  public List<Instruction> users(Operand value) {
    return users.getOrDefault(value, List.of());
  }

  /** Returns the instruction or the constant expression that computes {@code value}. */
  public @Nullable Instruction definition(Operand value) {
    return value instanceof Operand.Expression constant
        ? constant.operation()
        : definitions.get(value);
  }

  /**
   * Returns the values that a pointer may be based on, looking through address arithmetic, {@code
   * phi} and {@code select}, as LLVM's {@code getUnderlyingObjects} does.
   */
  Set<Operand> underlyingObjects(Operand pointer) {
    Set<Operand> seen = new HashSet<>(Set.of(pointer));
    Set<Operand> objects = new HashSet<>();
    for (Deque<Operand> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      Operand value = pending.remove();
      Instruction made = definition(value);
      List<Operand> bases = made == null ? List.of() : bases(made);
      if (bases.isEmpty()) {
        objects.add(value);
      }
      bases.stream().filter(seen::add).forEach(pending::add);
    }
    return objects;
  }

  /** Returns the operands of which a pointer result is one, perhaps at another offset; or none. */
  static List<Operand> bases(Instruction instruction) {
    if (!instruction.type().equals(Type.POINTER)) {
      return List.of();
    }
    List<Operand> operands = instruction.operands();
    return switch (instruction.opcode()) {
      case GEP, BITCAST, PTRMASK -> operands.subList(0, 1);
      case SELECT -> operands.subList(1, 3);
      case PHI -> operands;
      default -> List.of();
    };
  }
}
