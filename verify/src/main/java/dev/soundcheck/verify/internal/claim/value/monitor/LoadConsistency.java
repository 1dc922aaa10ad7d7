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
 * What an ordinary load has to yield so that no assumption about memory is needed.
 *
 * <p>Nothing is known of which pointers alias. A load that agrees with the last access through
 * every pointer is possible whichever do. A global may be a constant, whose value is not known.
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

  /** Returns the value that an ordinary load had best yield, if there was an earlier access. */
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

  boolean isAs(Map<Operand, Constant> snapshot) {
    return lastAccess.equals(snapshot);
  }
}
