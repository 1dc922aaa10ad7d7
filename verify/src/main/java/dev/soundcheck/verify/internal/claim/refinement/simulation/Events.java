package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.encode.CallTerms;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The instructions that the two sides must execute together: returns, calls with an effect,
 * volatile accesses, and whatever starts or ends a block's lifetime.
 */
final class Events {
  private Events() {}

  static boolean isEvent(Instruction instruction) {
    return switch (instruction.opcode()) {
      case RET, TRAP, ALLOCA -> true;
      case ASSUME -> instruction.detail() instanceof Detail.Bundles;
      case CALL -> !isPureCall(instruction);
      default -> VolatileAccess.is(instruction);
    };
  }

  private static boolean isPureCall(Instruction call) {
    return MemoryCall.of(call).isEmpty()
        && !call.call().memory().mayWrite()
        && !Effects.mayStop(call)
        && !call.call().has(FunctionAttribute.NORETURN)
        && call.call().returnedArgument().isEmpty()
        && !returnsNewBlock(call)
        && (MathCalls.isMathCall(call) || !call.has(Flag.NSZ))
        && IntStream.range(0, call.operands().size())
            .allMatch(i -> new CallAccess(call).argument(i).byval().isEmpty());
  }

  static boolean isMarker(Instruction instruction) {
    return MemoryCall.of(instruction)
        .filter(it -> it == MemoryCall.LIFETIME_START || it == MemoryCall.LIFETIME_END)
        .isPresent();
  }

  static boolean isTransfer(Instruction instruction) {
    return MemoryCall.of(instruction)
        .filter(
            it -> it == MemoryCall.MEMCPY || it == MemoryCall.MEMMOVE || it == MemoryCall.MEMSET)
        .isPresent();
  }

  static boolean returnsNewBlock(Instruction instruction) {
    return Locals.isFreshResult(instruction)
        || (instruction.opcode() == Opcode.CALL && Allocators.isOpaque(instruction));
  }

  static boolean isPlainTransfer(Instruction event) {
    return isTransfer(event) && !VolatileAccess.is(event);
  }

  static boolean changesLifetimes(Instruction event) {
    return CallAccess.callsUnknown(event)
        ? new CallAccess(event).mayEndLifetimes() || returnsNewBlock(event)
        : event.opcode() == Opcode.ALLOCA
            || (MemoryCall.of(event).isPresent() && !isTransfer(event));
  }

  /** Returns the callee, what it is known to be, the types, and how they are passed. */
  static Object signature(Instruction call) {
    return List.of(
        call.call().callee().name(),
        MemoryCall.of(call),
        LibraryFunction.calledBy(call),
        MathCalls.isMathCall(call),
        CallTerms.passingAttributes(call),
        call.call().callee().attributes().convention(),
        call.type(),
        call.operands().stream().map(Operand::type).toList());
  }

  /**
   * Returns whether the target's instruction is the source's, and promises no more.
   *
   * @param caller the source's own attributes, which bind its callees too
   */
  static boolean mayStandFor(Instruction theirs, Instruction ours, FunctionAttributes caller) {
    if (ours.opcode() != theirs.opcode()
        || !ours.type().equals(theirs.type())
        || !ours.flags().equals(theirs.flags())) {
      return false;
    }
    if (ours.opcode() != Opcode.CALL) {
      return ours.detail().equals(theirs.detail())
          && ours.metadata()
              .carried()
              .entrySet()
              .containsAll(theirs.metadata().carried().entrySet())
          && ours.operands().stream()
              .map(Operand::type)
              .toList()
              .equals(theirs.operands().stream().map(Operand::type).toList());
    }
    return signature(ours).equals(signature(theirs))
        && Stream.of(
                FunctionAttribute.WILLRETURN,
                FunctionAttribute.NOUNWIND,
                FunctionAttribute.NORETURN)
            .allMatch(
                promise ->
                    ours.call().has(promise)
                        || (caller.has(promise) && promise != FunctionAttribute.NORETURN)
                        || !theirs.call().has(promise))
        && AliasMetadata.scopesFollowFrom(theirs, ours)
        && PairCompatibility.promisesNoMore(AliasMetadata.withoutScopes(theirs), ours);
  }

  static boolean gainsTail(Instruction theirs, Instruction ours) {
    return new CallAccess(theirs).isTail() && !new CallAccess(ours).isTail();
  }
}
