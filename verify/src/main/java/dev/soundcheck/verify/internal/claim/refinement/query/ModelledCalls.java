package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.ModelledPromises;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the calls with a {@link MemoryCall modelled meaning} say beyond that meaning. */
final class ModelledCalls {
  private ModelledCalls() {}

  /** Returns each such thing, as text that is the same for the same thing in another function. */
  static Set<String> extras(IrFunction function) {
    Set<String> extras = new HashSet<>();
    for (Instruction call : function.instructions()) {
      MemoryCall kind = MemoryCall.of(call).orElse(null);
      extras.addAll(ModelledPromises.of(call, function));
      if (kind == MemoryCall.ALLOCATE && !Allocators.isStandard(call)) {
        extras.add(
            call.call().callee().name()
                + " "
                + MemoryCall.allocator(call)
                + " "
                + Locals.alignment(call, DataLayout.of(function).orElseThrow()));
      }

      if (MemoryCall.frees(call)) {
        extras.add("free " + MemoryCall.family(call));
      }
    }
    return extras;
  }

  /** The model reads {@code llvm.ptrmask} as arithmetic, which keeps no promise about its use. */
  static boolean limitsMask(Instruction call) {
    if (call.opcode() != Opcode.PTRMASK) {
      return false;
    }
    PointerAttributes operand = PointerAttributes.of(call.operandAttributes(0));
    return !operand.passing().isEmpty()
        || !operand.allowsAll(true)
        || Stream.of("initializes", "allocptr", "writable", "dead_on_return").anyMatch(operand::has)
        || PointerAttributes.of(call.resultAttributes()).has("noalias");
  }

  /** Returns whether the target passes values to some allocator in another way than the source. */
  static boolean passOtherwise(IrFunction source, IrFunction target) {
    Map<String, Set<Set<String>>> known = passing(source);
    return passing(target).entrySet().stream()
        .anyMatch(
            each ->
                !known.getOrDefault(each.getKey(), each.getValue()).containsAll(each.getValue()));
  }

  private static Map<String, Set<Set<String>>> passing(IrFunction function) {
    return function.instructions().stream()
        .filter(
            call ->
                MemoryCall.of(call)
                    .filter(kind -> kind == MemoryCall.ALLOCATE || kind == MemoryCall.FREE)
                    .isPresent())
        .collect(
            Collectors.groupingBy(
                call -> call.call().callee().name(),
                Collectors.mapping(ModelledPromises::passing, Collectors.toSet())));
  }
}
