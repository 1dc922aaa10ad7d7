package dev.soundcheck.verify.internal.scope;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.Loop;
import java.util.function.Predicate;

/** The rules on which executions may go on for ever, or end in a call. */
public final class Progress {
  private Progress() {}

  /** Returns whether an instruction may interact with the world, as {@code mustprogress} asks. */
  public static boolean isMadeBy(Instruction instruction) {
    return (instruction.detail() instanceof Detail.Access access && access.isVolatile())
        || (instruction.opcode() == Opcode.CALL
            && !instruction.call().isPure()
            && LibraryFunction.calledBy(instruction).isEmpty());
  }

  /** Returns whether the function has {@code attribute}. */
  public static boolean has(Scope scope, FunctionAttribute attribute) {
    return scope.function().declaration().attributes().has(attribute);
  }

  /**
   * Returns whether an execution that stays in {@code loop} has to make progress.
   *
   * @param surely LLVM honours a loop's metadata only if every latch has it. A proof asks for all,
   *     and a witness keeps clear of a loop in which any has it.
   */
  public static boolean isOwedBy(Scope scope, Loop loop, boolean surely) {
    Predicate<String> marked =
        latch -> scope.function().block(latch).terminator().metadata().mustProgress();
    for (Loop outer = loop; outer != null; outer = outer.parent().orElse(null)) {
      if (surely
          ? outer.latches().stream().allMatch(marked)
          : outer.latches().stream().anyMatch(marked)) {
        return true;
      }
    }
    return has(scope, FunctionAttribute.MUSTPROGRESS);
  }
}
