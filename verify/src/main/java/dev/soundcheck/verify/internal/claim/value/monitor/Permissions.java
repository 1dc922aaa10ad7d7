package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;

/**
 * What attributes about memory leave a witness free to do. The interpreter does not model them, so
 * a witness keeps clear of whatever one of them may make undefined, or poison.
 */
final class Permissions {
  /** The memory that stands for the outside world. */
  private static final Location WORLD = Location.INACCESSIBLEMEM;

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
      return !store && allows(attributes, Location.OTHER, false); // A global may be a constant.
    }
    return allows(attributes, Location.ARGMEM, store)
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

  /** Returns what a call may do to memory, given the attributes of the function that makes it. */
  static MemoryEffects effects(IrFunction function, Instruction call) {
    FunctionAttributes own = function.declaration().attributes();
    MemoryEffects effects =
        call.call().memory().intersect(own.memory()).with(Location.ARGMEM, Access.NONE);
    return call.call().isPure() || own.has(FunctionAttribute.SPECULATABLE)
        ? effects.intersect(MemoryEffects.of(Access.READ))
        : effects;
  }

  /** Returns whether a trap, which to LLVM writes memory, is surely defined in a function. */
  static boolean mayTrap(IrFunction function) {
    FunctionAttributes own = function.declaration().attributes();
    return allows(own, WORLD, true) && !own.has(FunctionAttribute.SPECULATABLE);
  }

  private static boolean allows(FunctionAttributes attributes, Location location, boolean write) {
    Access access = attributes.memory().access(location);
    return access == Access.READWRITE || access == (write ? Access.WRITE : Access.READ);
  }
}
