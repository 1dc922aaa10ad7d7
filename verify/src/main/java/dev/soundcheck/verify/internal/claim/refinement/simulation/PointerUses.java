package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Follows the pointers that are based on an alloca or a parameter, as LLVM's CaptureTracking does.
 */
final class PointerUses {
  private final Map<String, List<Instruction>> users = new HashMap<>();

  PointerUses(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      for (Operand operand : new LinkedHashSet<>(instruction.operands())) {
        if (operand instanceof Register register && register.type().mayHoldPointer()) {
          users.computeIfAbsent(register.name(), unused -> new ArrayList<>()).add(instruction);
        }
      }
    }
  }

  List<Instruction> of(Register pointer) {
    return users.getOrDefault(pointer.name(), List.of());
  }

  boolean hasMarker(Register alloca, MemoryCall marker) {
    return of(alloca).stream().anyMatch(user -> MemoryCall.of(user).orElse(null) == marker);
  }

  boolean isCaptured(Register root) {
    return !capturers(root).isEmpty();
  }

  /**
   * Returns the instructions after which a pointer that is based on {@code root} may come back by
   * another way.
   */
  List<Instruction> capturers(Register root) {
    List<Instruction> capturers = new ArrayList<>();
    Set<Register> seen = new HashSet<>(List.of(root));
    for (Deque<Register> work = new ArrayDeque<>(seen); !work.isEmpty(); ) {
      Register pointer = work.pop();
      for (Instruction user : of(pointer)) {
        switch (user.opcode()) {
          case GEP, PHI, SELECT, INSERT_ELEMENT, EXTRACT_ELEMENT, SHUFFLE -> {
            if (seen.add(user.result())) {
              work.push(user.result());
            }
          }
          default -> {
            if (captures(user, pointer)) {
              capturers.add(user);
            }
          }
        }
      }
    }
    return capturers;
  }

  private static boolean captures(Instruction user, Register pointer) {
    if (VolatileAccess.is(user)) {
      return true;
    }
    return switch (user.opcode()) {
      case LOAD, ICMP -> false;
      case STORE -> user.operand(0).equals(pointer);
      case CALL ->
          CallAccess.callsUnknown(user)
              ? user.call().returnedArgument().isPresent()
                  || IntStream.range(0, user.operands().size())
                      .filter(i -> user.operand(i).equals(pointer))
                      .mapToObj(new CallAccess(user)::argument)
                      .anyMatch(passed -> passed.mayKeep() || passed.mayReturn())
              : !Events.isMarker(user) && !Events.isTransfer(user);
      default -> true;
    };
  }
}
