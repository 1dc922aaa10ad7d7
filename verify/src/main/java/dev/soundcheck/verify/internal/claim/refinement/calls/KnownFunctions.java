package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.text.internal.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
    return isCalledBy(instruction, caller) && isInvolved(instruction, caller);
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
   * both make the same such calls, and none is given a pointer, writes memory or has its result
   * used.
   */
  public static boolean mayExplain(
      IrFunction source, Execution ours, IrFunction target, Execution theirs, Inputs inputs) {
    List<CallEvent> before = calls(source, ours);
    List<CallEvent> after = calls(target, theirs);
    if (before.size() != after.size()) {
      return true;
    }
    for (int i = 0; i < before.size(); i++) {
      if (!before.get(i).isRefinedBy(after.get(i))
          || isInvolved(before.get(i).instruction(), source)
          || isInvolved(after.get(i).instruction(), target)) {
        return true;
      }
    }
    return !before.isEmpty() && inputs.replies().stream().anyMatch(r -> !r.writes().isEmpty());
  }

  private static List<CallEvent> calls(IrFunction function, Execution execution) {
    return execution.calls().stream()
        .filter(call -> isCalledBy(call.instruction(), function))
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
