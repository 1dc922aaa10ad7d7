package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;

/**
 * What attributes about memory leave a witness free to do. The interpreter does not model them, so
 * a witness keeps clear of whatever one of them may make undefined, or poison.
 */
final class Permissions {
  /** The memory that stands for the outside world. */
  private static final String WORLD = "inaccessiblemem";

  private Permissions() {}

  /** Returns whether a load or a store surely does what it does without any attribute. */
  static boolean mayAccess(IrFunction function, Instruction access) {
    boolean store = access.opcode() == Opcode.STORE;
    boolean isVolatile = ((Detail.Access) access.detail()).isVolatile();
    FunctionAttributes attributes = function.declaration().attributes();
    if (isVolatile
        && (!allows(attributes, WORLD, true) || attributes.promises().contains("nosync"))) {
      return false;
    }
    Operand pointer = access.operand(access.operands().size() - 1);
    if (pointer instanceof Operand.Opaque) {
      return !store && allows(attributes, "", false); // A global may be a constant.
    }
    return allows(attributes, "argmem", store)
        && function.parameters().stream()
            .filter(parameter -> parameter.register().equals(pointer))
            .flatMap(parameter -> parameter.attributes().others().stream())
            .noneMatch(
                attribute ->
                    attribute.equals("readnone")
                        || attribute.equals(store ? "readonly" : "writeonly")
                        || (attribute.startsWith("initializes") && (isVolatile || !store)));
  }

  /** Returns whether an instruction can surely be the progress that a loop or a callee owes. */
  static boolean mayInteract(IrFunction function, Instruction instruction) {
    return ForwardProgress.isMadeBy(instruction)
        && allows(function.declaration().attributes(), WORLD, true)
        && (instruction.opcode() != Opcode.CALL
            || (allows(instruction.call().attributes(), WORLD, true)
                && allows(instruction.call().callee().attributes(), WORLD, true)));
  }

  /**
   * Reads a promise such as {@code memory(read, argmem: readwrite)}.
   *
   * @param place a kind of memory, or empty for the rest
   */
  private static boolean allows(FunctionAttributes attributes, String place, boolean write) {
    if (attributes.has(FunctionAttribute.READNONE)
        || (write && attributes.has(FunctionAttribute.READONLY))) {
      return false;
    }
    for (String promise : attributes.promises()) {
      if (promise.startsWith("memory(")) {
        String access = "none";
        // What holds for the rest comes first, and a named place overrides it.
        for (String part :
            promise.substring("memory(".length(), promise.length() - 1).split(", ", -1)) {
          access = !part.contains(":") || part.startsWith(place + ":") ? part : access;
        }
        return access.contains(write ? "write" : "read");
      }
    }
    return true;
  }
}
