package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.verify.internal.claim.refinement.attributes.DefUse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The model takes {@code llvm.launder.invariant.group} and {@code llvm.strip.invariant.group} to
 * return their operand. Yet the result is another pointer to {@code !invariant.group}, here and
 * wherever it is handed on, so the target must hand on such a result wherever the source does.
 */
final class InvariantGroupBarriers {
  private static final Set<Opcode> PASS_ON =
      EnumSet.of(
          Opcode.GEP, Opcode.BITCAST, Opcode.PTRMASK, Opcode.SELECT, Opcode.PHI, Opcode.FREEZE);

  private final DefUse values;
  private final boolean accessesCount;

  /** How often the result of each kind of barrier gets to each kind of use. */
  private final Map<String, Integer> uses = new HashMap<>();

  /** How many different pointers are laundered for those uses. */
  private int laundered;

  private InvariantGroupBarriers(IrFunction function, boolean accessesCount) {
    this.values = new DefUse(function);
    this.accessesCount = accessesCount;
    for (Instruction barrier : function.instructions()) {
      // Nothing is stored at null or at an undefined pointer.
      if (isBarrier(barrier) && !(barrier.operand(0) instanceof Constant)) {
        List<String> found = usesOf(barrier);
        found.forEach(use -> uses.merge(use, 1, Integer::sum));
        laundered += !found.isEmpty() && MemoryIntrinsic.LAUNDER.isCalledBy(barrier) ? 1 : 0;
      }
    }
  }

  static boolean areKept(IrFunction source, IrFunction target) {
    if (source.instructions().stream().noneMatch(InvariantGroupBarriers::isBarrier)) {
      return true;
    }
    boolean hasGroups =
        target.doubts().stream().anyMatch(doubt -> doubt.construct().contains("!invariant.group"));
    InvariantGroupBarriers ours = new InvariantGroupBarriers(source, hasGroups);
    InvariantGroupBarriers theirs = new InvariantGroupBarriers(target, hasGroups);
    return theirs.laundered >= ours.laundered
        && ours.uses.entrySet().stream()
            .allMatch(use -> theirs.uses.getOrDefault(use.getKey(), 0) >= use.getValue());
  }

  private static boolean isBarrier(Instruction instruction) {
    return MemoryIntrinsic.LAUNDER.isCalledBy(instruction)
        || MemoryIntrinsic.STRIP.isCalledBy(instruction);
  }

  /** Describes the uses that can tell a barrier's result from its operand. */
  private List<String> usesOf(Instruction barrier) {
    List<String> found = new ArrayList<>();
    Set<Operand> seen = new HashSet<>(Set.of(barrier.result()));
    for (Deque<Operand> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      Operand pointer = pending.remove();
      for (Instruction user : values.users(pointer)) {
        if (PASS_ON.contains(user.opcode())
            || (MemoryCall.of(user).orElse(null) == MemoryCall.IDENTITY && !isBarrier(user))) {
          if (seen.add(user.result())) {
            pending.add(user.result());
          }
        } else if (canTell(user, pointer)) {
          found.add(
              barrier.call().callee().name()
                  + " "
                  + user.callee().map(Declaration::name).orElse(user.opcode().mnemonic())
                  + " "
                  + user.operands().indexOf(pointer));
        }
      }
    }
    return found;
  }

  private boolean canTell(Instruction user, Operand pointer) {
    return switch (user.opcode()) {
      case LOAD -> accessesCount;
      case STORE -> accessesCount || user.operand(0).equals(pointer);

      case CALL -> CallAccess.callsUnknown(user);
      case ICMP, ASSUME -> false;
      default -> true;
    };
  }
}
