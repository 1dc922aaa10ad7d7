package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says whether inlining a call drops only promises that its callee is known to keep. */
final class CallFit {
  private CallFit() {}

  /** Returns whether a call promises nothing of the callee's behaviour beyond {@code header}. */
  static boolean promisesNoMore(Instruction call, Declaration header) {
    Detail.Call site = call.call();
    FunctionAttributes known = header.attributes();
    return call.metadata().carried().isEmpty()
        && site.memory().contains(Detail.Call.to(header).memory())
        && Stream.of(site.attributes(), site.callee().attributes())
            .map(promised -> promised.withMemory(MemoryEffects.UNKNOWN))
            .allMatch(
                promised ->
                    known.modelled().containsAll(promised.modelled())
                        && known.promises().containsAll(promised.promises()))
        && follow(call.resultAttributes(), header.result())
        && IntStream.range(0, call.operands().size())
            .allMatch(
                i ->
                    follow(
                        call.operandAttributes(i),
                        i < header.parameters().size()
                            ? header.parameters().get(i).attributes()
                            : ValueAttributes.NONE));
  }

  /** A tail call promises not to touch its caller's stack, which an inlined body cannot. */
  static boolean mayBreakTail(Instruction call, KnownValues values) {
    return new CallAccess(call).isTail()
        && call.operands().stream()
            .anyMatch(operand -> operand.type().mayHoldPointer() && values.mayBeOnStack(operand));
  }

  private static boolean follow(List<ValueAttributes> promised, ValueAttributes known) {
    return PointerAttributes.of(promised).useFollowsFrom(PointerAttributes.of(List.of(known)))
        && (known.returned() || promised.stream().noneMatch(ValueAttributes::returned));
  }
}
