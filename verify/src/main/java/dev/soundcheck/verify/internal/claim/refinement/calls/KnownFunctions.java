package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.text.internal.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The functions that LLVM knows by name. The call model lets such a callee do anything, so a
 * witness in which one is called may rest on something that the real function never does.
 */
public final class KnownFunctions {
  private static final Set<String> NAMES =
      Resources.read("known-functions.txt")
          .lines()
          .filter(line -> !line.startsWith("#"))
          .flatMap(line -> Stream.of(line.split(" ", -1)))
          .collect(Collectors.toUnmodifiableSet());

  /** LLVM knows of these only that they are cold. */
  private static final Set<String> NEVER_FOLDED = Set.of("abort", "exit", "_Exit");

  private KnownFunctions() {}

  /** Returns whether LLVM may know more of what {@code instruction} calls than the model does. */
  static boolean isCalledBy(Instruction instruction, IrFunction caller) {
    if (!CallAccess.callsUnknown(instruction)) {
      return false;
    }
    // LLVM skips the mark that keeps a name from being mangled.
    String name = instruction.call().callee().name().replace("\1", "");
    Set<String> carried = caller.declaration().attributes().carried().keySet();
    return NAMES.contains(name)
        && !NEVER_FOLDED.contains(name)
        && !CLibrary.isMisdeclared(instruction, caller)
        && (!instruction.call().has(FunctionAttribute.NOBUILTIN)
            || instruction.call().attributes().carried().containsKey("builtin"))
        && !carried.contains("no-builtins")
        && !carried.contains("no-builtin-" + name);
  }

  /**
   * Returns whether an instruction is such a call, and is given a pointer or has its result used.
   */
  public static boolean mayMatter(Instruction instruction, IrFunction caller) {
    return isCalledBy(instruction, caller)
        && !Allocators.isOpaque(instruction)
        && isInvolved(instruction, caller);
  }

  /** As {@link #isCalledBy}, but not if the module has a definition of its own under that name. */
  public static boolean isDeclaredBy(Instruction instruction, IrFunction caller) {
    return isCalledBy(instruction, caller)
        && caller.doubts().stream()
            .map(Unmodelled::construct)
            .noneMatch(DefinedCallees.doubtAbout(instruction.call().callee().name())::equals);
  }

  /** Returns the first such call of {@code function}, as something that is not modelled. */
  public static Optional<String> firstIn(IrFunction function) {
    return function.instructions().stream()
        .filter(instruction -> isCalledBy(instruction, function))
        .findFirst()
        .map(
            call ->
                new Unmodelled(
                        "what LLVM knows of " + Names.global(call.call().callee().name()),
                        call.line())
                    .toString());
  }

  /**
   * Returns whether what LLVM knows of a callee may explain why two executions differ. It cannot if
   * both make the same such calls, and each is {@link #isRealistic}. A target that is undefined
   * need not get to an allocator.
   */
  public static boolean mayExplain(
      IrFunction source, Execution ours, IrFunction target, Execution theirs, Inputs inputs) {
    List<CallEvent> before = calls(source, ours);
    List<CallEvent> after = calls(target, theirs);
    boolean endsEarly =
        after.size() < before.size()
            && theirs.outcome() instanceof Outcome.Undefined
            && before.stream()
                .skip(after.size())
                .allMatch(call -> Allocators.isOpaque(call.instruction()));
    return (before.size() != after.size() && !endsEarly)
        || IntStream.range(0, after.size()).anyMatch(i -> !isSameCall(before.get(i), after.get(i)))
        || !before.stream().allMatch(call -> isRealistic(call, source, inputs))
        || !after.stream().allMatch(call -> isRealistic(call, target, inputs));
  }

  /** An allocator that fails makes no use of its arguments. */
  private static boolean isSameCall(CallEvent call, CallEvent other) {
    return Allocators.isOpaque(call.instruction())
        ? call.callee().equals(other.callee()) && call.epoch() == other.epoch()
        : call.isRefinedBy(other);
  }

  /**
   * Returns whether the real function may do what a call did. An allocator may return null. Of any
   * other function, nothing may be seen: it gets no pointer, writes no memory and has its result
   * ignored.
   */
  private static boolean isRealistic(CallEvent call, IrFunction caller, Inputs inputs) {
    return Allocators.isOpaque(call.instruction())
        ? inputs.oracle().call(call).equals(Reply.of(Constant.of(Type.POINTER, 0)))
        : !isInvolved(call.instruction(), caller)
            && inputs.replies().stream().allMatch(reply -> reply.writes().isEmpty());
  }

  /**
   * Returns the source's doubts that {@link #mayExplain} settles for each witness: those about
   * allocators that may fail. A target that drops one takes it to succeed.
   */
  public static Set<String> settledDoubts(IrFunction source, IrFunction target) {
    List<String> doubts = allocatorDoubts(source);
    boolean mayFail =
        !doubts.isEmpty()
            && doubts.equals(allocatorDoubts(target))
            && source.instructions().stream()
                .allMatch(
                    call ->
                        Allocators.isOpaque(call) ? canReturnNull(call) : !asksForLeastSize(call));
    return mayFail ? Set.copyOf(doubts) : Set.of();
  }

  private static List<String> allocatorDoubts(IrFunction function) {
    return function.instructions().stream()
        .filter(Allocators::isOpaque)
        .map(Allocators::doubtAbout)
        .toList();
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

  private static List<CallEvent> calls(IrFunction function, Execution execution) {
    return execution.calls().stream()
        .filter(
            call ->
                Allocators.isOpaque(call.instruction()) || isCalledBy(call.instruction(), function))
        .toList();
  }

  private static boolean isInvolved(Instruction call, IrFunction function) {
    return call.operands().stream().anyMatch(operand -> operand.type().mayHoldPointer())
        || isUsed(call, function);
  }

  /** Returns whether some instruction reads the result of {@code call}. */
  static boolean isUsed(Instruction call, IrFunction function) {
    return call.hasResult()
        && function.instructions().stream()
            .anyMatch(user -> user.operands().contains(call.result()));
  }
}
