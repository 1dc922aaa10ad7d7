package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps the values of non-volatile loads realisable without any assumption about memory.
 *
 * <p>Aliasing is unknown. A loaded value that equals the last access through every pointer is
 * possible under any aliasing. A load from a global never counts as possible, since the global may
 * be a constant of unknown value.
 */
final class LoadConsistency {
  private final Map<Operand, Constant> lastAccess = new LinkedHashMap<>();

  static boolean isOrdinaryLoad(Instruction instruction) {
    return instruction.opcode() == Opcode.LOAD
        && !((Detail.Access) instruction.detail()).isVolatile();
  }

  /** Notes a store, or a volatile load. */
  void accessed(Instruction access, Constant value) {
    lastAccess.put(access.operand(access.operands().size() - 1), value);
  }

  /**
   * Returns the value of an earlier access of the same type, which a non-volatile load should
   * repeat.
   */
  Optional<Constant> expected(Instruction load) {
    return lastAccess.values().stream()
        .filter(value -> value.type().equals(load.type()) && !value.hasUndef())
        .findFirst();
  }

  /** Notes an ordinary load, and returns whether memory can surely have held its value. */
  boolean loaded(Instruction load, Constant value) {
    boolean possible =
        load.operand(0) instanceof Register && lastAccess.values().stream().allMatch(value::equals);
    accessed(load, value);
    return possible;
  }

  Map<Operand, Constant> snapshot() {
    return new LinkedHashMap<>(lastAccess);
  }

  boolean matches(Map<Operand, Constant> snapshot) {
    return lastAccess.equals(snapshot);
  }
}
