package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import java.util.List;

/**
 * Calls such as {@code realloc}, which LLVM knows to allocate and the model takes for ordinary
 * ones. Whatever else is known of one, it may fail, so a witness counts if each does on both sides.
 */
public final class OpaqueAllocations {
  private OpaqueAllocations() {}

  /** Returns whether a witness may have them fail. A target that drops one takes it to succeed. */
  public static boolean mayFail(IrFunction source, IrFunction target) {
    return callees(source).equals(callees(target))
        && source.instructions().stream()
            .allMatch(
                call -> Allocators.isOpaque(call) ? canReturnNull(call) : !asksForLeastSize(call));
  }

  /**
   * Returns whether two executions make other opaque allocations, or one that does more than return
   * null.
   */
  public static boolean mayExplain(Execution ours, Execution theirs, Inputs inputs) {
    List<CallEvent> before = ours.calls().stream().filter(call -> !call.isPure()).toList();
    List<CallEvent> after = theirs.calls().stream().filter(call -> !call.isPure()).toList();
    for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
      String first = allocator(before, i);
      String second = allocator(after, i);
      boolean targetHasFailed = i >= after.size() && theirs.outcome() instanceof Outcome.Undefined;
      if ((!first.equals(second) && !targetHasFailed)
          || (!first.isEmpty()
              && (i >= inputs.replies().size() || !isNull(inputs.replies().get(i))))) {
        return true;
      }
    }
    return false;
  }

  private static List<String> callees(IrFunction function) {
    return function.instructions().stream()
        .filter(Allocators::isOpaque)
        .map(call -> call.call().callee().name())
        .toList();
  }

  private static String allocator(List<CallEvent> events, int index) {
    return index < events.size() && Allocators.isOpaque(events.get(index).instruction())
        ? events.get(index).instruction().call().callee().name()
        : "";
  }

  private static boolean isNull(Reply reply) {
    return reply.equals(Reply.of(Constant.of(Type.POINTER, 0)));
  }

  /**
   * C++'s {@code new} throws instead, and is among the names that start with an underscore or a
   * question mark.
   */
  private static boolean canReturnNull(Instruction call) {
    return call.type().equals(Type.POINTER)
        && CallAccess.isEvent(call.call())
        && !call.metadata().carried().containsKey("type")
        && !call.call().callee().name().matches("(_Z|\\?).*");
  }

  /**
   * LLVM answers {@code llvm.objectsize} as if the allocation had succeeded, which is no lower
   * bound for null.
   */
  private static boolean asksForLeastSize(Instruction call) {
    return MemoryCall.of(call).orElse(null) == MemoryCall.OBJECT_SIZE
        && call.operand(1).equals(Constant.of(Type.I1, 1));
  }
}
