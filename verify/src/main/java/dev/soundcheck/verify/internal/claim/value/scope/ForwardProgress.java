package dev.soundcheck.verify.internal.claim.value.scope;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.Loop;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rules on which executions may go on for ever, or end in a call. */
public final class ForwardProgress {
  private ForwardProgress() {}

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
   * Returns whether an execution that stays among {@code blocks} has to make progress: the function
   * says so, or a marked loop holds them all.
   *
   * @param blocks at least one label
   * @param surely LLVM honours a loop's metadata only if every latch has it. A caller that relies
   *     on the undefined behaviour passes true, and a caller that must avoid it passes false.
   */
  public static boolean isOwedIn(Scope scope, Collection<String> blocks, boolean surely) {
    Predicate<String> marked =
        latch -> {
          Metadata metadata = scope.function().block(latch).terminator().metadata();
          // The reader carries a loop's node when it cannot tell what the node means to LLVM.
          return metadata.mustProgress()
              || (!surely && metadata.carried().containsKey("llvm.loop"));
        };
    for (Loop loop = scope.forest().loopOf(blocks.iterator().next()).orElse(null);
        loop != null;
        loop = loop.parent().orElse(null)) {
      Stream<String> latches = loop.latches().stream();
      if ((surely ? latches.allMatch(marked) : latches.anyMatch(marked))
          && blocks.stream().allMatch(loop::contains)) {
        return true;
      }
    }
    return has(scope, FunctionAttribute.MUSTPROGRESS) || has(scope, FunctionAttribute.WILLRETURN);
  }

  /** Returns whether some part of the function may have to make progress. */
  public static boolean mayBeOwed(Scope scope) {
    return scope.function().blocks().stream()
        .anyMatch(block -> isOwedIn(scope, List.of(block.label()), false));
  }
}
