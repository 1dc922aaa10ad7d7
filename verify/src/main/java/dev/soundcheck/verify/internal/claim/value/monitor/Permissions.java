package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.claim.value.scope.ForwardProgress;

/**
 * What attributes about memory leave a witness free to do. The interpreter checks them only for the
 * bytes that are accessed, so a witness keeps clear of whatever else one of them may make
 * undefined.
 */
final class Permissions {
  /** The memory that stands for the outside world. */
  private static final Location WORLD = Location.INACCESSIBLEMEM;

  private Permissions() {}

  /** Returns whether a volatile access is surely defined in a function. */
  static boolean mayBeVolatile(IrFunction function) {
    FunctionAttributes own = function.declaration().attributes();
    return allows(own, WORLD, true) && !own.promises().contains("nosync");
  }

  /** Returns whether an instruction can surely be the progress that a loop or a callee owes. */
  static boolean mayInteract(IrFunction function, Instruction instruction) {
    return ForwardProgress.isMadeBy(instruction)
        && MemoryCall.of(instruction).isEmpty()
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

  static boolean allows(FunctionAttributes attributes, Location location, boolean write) {
    Access access = attributes.memory().access(location);
    return access == Access.READWRITE || access == (write ? Access.WRITE : Access.READ);
  }
}
