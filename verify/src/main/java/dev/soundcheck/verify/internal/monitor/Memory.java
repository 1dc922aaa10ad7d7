package dev.soundcheck.verify.internal.monitor;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What an ordinary load has to yield so that no assumption about memory is needed.
 *
 * <p>Nothing is known of which pointers alias. A load that agrees with the last access through
 * every pointer is possible whichever do. A global may be a constant, whose value is not known.
 */
final class Memory {
  private final Map<Operand, Constant> lastAccess = new LinkedHashMap<>();

  static boolean isOrdinaryLoad(Instruction instruction) {
    return instruction.opcode() == Opcode.LOAD
        && !((Detail.Access) instruction.detail()).isVolatile();
  }

  /**
   * Returns whether no attribute, and no global's being a constant, may make the access undefined.
   */
  static boolean isPermitted(IrFunction function, Instruction access) {
    boolean store = access.opcode() == Opcode.STORE;
    FunctionAttributes attributes = function.declaration().attributes();
    if (attributes.has(FunctionAttribute.READNONE)
        || (store && attributes.has(FunctionAttribute.READONLY))) {
      return false;
    }
    Operand pointer = access.operand(access.operands().size() - 1);
    Set<String> forbidding = Set.of("readnone", store ? "readonly" : "writeonly");
    return !(store && pointer instanceof Operand.Opaque)
        && function.parameters().stream()
            .filter(parameter -> parameter.register().equals(pointer))
            .allMatch(
                parameter -> Collections.disjoint(parameter.attributes().others(), forbidding));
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
