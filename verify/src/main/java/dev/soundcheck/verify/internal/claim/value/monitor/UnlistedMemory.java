package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Keeps realisable the loads from blocks that a witness does not list, which {@link Inputs#loads}
 * answers. The entries of format 1 have such blocks, and so does a witness in which a device
 * answers volatile loads.
 *
 * <p>Aliasing is unknown. A loaded value that equals the last access through every pointer is
 * possible under any aliasing. A load from a global never counts as possible, since the global may
 * be a constant of unknown value.
 */
final class UnlistedMemory {
  private final IrFunction function;
  private final boolean occurs;
  private final Map<Operand, Constant> lastAccess = new LinkedHashMap<>();
  private boolean possible;

  UnlistedMemory(IrFunction function, List<Constant> arguments, List<MemoryBlock> listed) {
    this.function = function;
    boolean parameter =
        IntStream.range(0, arguments.size())
            .anyMatch(
                i ->
                    arguments.get(i).equals(Constant.VOID)
                        && function.parameters().get(i).type().equals(Type.POINTER)
                        && function.instructions().stream()
                            .anyMatch(
                                user ->
                                    user.operands()
                                        .contains(function.parameters().get(i).register())));
    this.occurs =
        parameter
            || function.globals().values().stream()
                .anyMatch(
                    global ->
                        !Initializer.isKnown(global)
                            && listed.stream()
                                .noneMatch(block -> block.global().equals(global.name())));
    this.possible = !occurs || suits(function);
  }

  /**
   * Returns whether a function only loads and stores through its parameters and globals themselves.
   */
  static boolean suits(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      List<Operand> operands = instruction.operands();
      int address = instruction.detail() instanceof Detail.Access ? operands.size() - 1 : -1;
      if (instruction.type().mayHoldPointer()
          || IntStream.range(0, operands.size())
              .anyMatch(
                  i ->
                      operands.get(i) instanceof Operand.Expression
                          || (i != address && operands.get(i).type().mayHoldPointer()))) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether some memory could have given every answer so far. */
  boolean isPossible() {
    return possible;
  }

  void stored(Instruction store, Constant value) {
    if (occurs) {
      accessed(store, value);
    }
  }

  /** Returns what a load yields: {@code offered}, unless it should repeat an earlier access. */
  Constant load(Instruction load, Constant offered) {
    Constant value = offered;
    if (!VolatileAccess.is(load)) {
      value =
          lastAccess.values().stream()
              .filter(last -> last.type().equals(load.type()) && !last.hasUndef())
              .findFirst()
              .orElse(offered);
      possible &=
          load.operand(0) instanceof Register
              && lastAccess.values().stream().allMatch(value::equals);
    }
    accessed(load, value);
    return value;
  }

  Map<Operand, Constant> snapshot() {
    return new LinkedHashMap<>(lastAccess);
  }

  boolean matches(Map<Operand, Constant> snapshot) {
    return lastAccess.equals(snapshot);
  }

  private void accessed(Instruction access, Constant value) {
    Operand pointer = access.operand(access.operands().size() - 1);
    lastAccess.put(pointer, value);
    boolean store = access.opcode() == Opcode.STORE;
    FunctionAttributes own = function.declaration().attributes();
    possible &=
        pointer instanceof Operand.Address
            ? !store && Permissions.allows(own, MemoryEffects.Location.OTHER, false)
            : Permissions.allows(own, MemoryEffects.Location.ARGMEM, store)
                && function.parameters().stream()
                    .filter(parameter -> parameter.register().equals(pointer))
                    .map(PointerAttributes::of)
                    .allMatch(attributes -> store ? attributes.mayWrite() : attributes.mayRead());
  }
}
