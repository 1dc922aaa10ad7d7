package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the calls with a {@link MemoryCall modelled meaning} say beyond that meaning. */
final class ModelledCalls {
  private static final List<String> LIMITS =
      List.of(
          "noalias",
          "initializes",
          "readnone",
          "readonly",
          "writeonly",
          "dead_on_return",
          "dead_on_unwind",
          "nofree",
          "captures",
          "nocapture");

  private ModelledCalls() {}

  /** Returns each such thing, as text that is the same for the same thing in another function. */
  static Set<String> extras(IrFunction function) {
    Set<String> extras = new HashSet<>();
    for (Instruction call : function.instructions()) {
      MemoryCall kind = MemoryCall.of(call).orElse(null);
      extras.addAll(limits(call));
      if ((kind == MemoryCall.ALLOCATE || kind == MemoryCall.FREE)
          && writesHeapState(call.call().memory())
          && !writesHeapState(function.declaration().attributes().memory())) {
        extras.add(kind + " against the function's memory");
      }
      if (kind == MemoryCall.ALLOCATE && !writesHeapState(call.call().memory())) {
        extras.add(kind + " without an effect on the heap");
      }
      if (kind == MemoryCall.ALLOCATE
          && !MemoryCall.allocator(call).mayFail()
          && (call.call().has(FunctionAttribute.NOUNWIND)
              || function.declaration().attributes().has(FunctionAttribute.NOUNWIND))) {
        extras.add("a new that must not throw");
      }
      if (kind == MemoryCall.ALLOCATE && !Allocators.isStandard(call)) {
        extras.add(
            call.call().callee().name()
                + " "
                + MemoryCall.allocator(call)
                + " "
                + Locals.alignment(call, DataLayout.of(function).orElseThrow()));
      }

      if (MemoryCall.frees(call)) {
        extras.add("free " + MemoryCall.family(call) + " " + new CallAccess(call).mayFree());
      }
    }
    return extras;
  }

  /** Returns the promises of one call that its meaning does not imply. */
  static Set<String> limits(Instruction call) {
    Set<String> limits = new HashSet<>();
    MemoryCall kind = MemoryCall.of(call).orElse(null);
    for (int i = 0; kind != null && i < call.operands().size(); i++) {
      for (String limit : LIMITS) {
        if (new CallAccess(call).argument(i).has(limit) && !keeps(call, i, limit)) {
          limits.add(
              kind
                  + " "
                  + i
                  + " "
                  + limit
                  + (kind == MemoryCall.IDENTITY ? " " + call.operand(i) : ""));
        }
      }
    }
    boolean isModelled = kind != null || call.opcode() == Opcode.PTRMASK;
    for (int i = 0; isModelled && i < call.operands().size(); i++) {
      Set<String> passing = PointerAttributes.of(call.operandAttributes(i)).passing();
      if (call.operand(i).type().equals(Type.POINTER) && !passing.isEmpty()) {
        limits.add(kind + " " + i + " " + passing);
      }
    }
    if (kind == MemoryCall.ALLOCATE || kind == MemoryCall.FREE) {
      Stream.of(FunctionAttribute.NORETURN, FunctionAttribute.SPECULATABLE)
          .filter(call.call()::has)
          .forEach(promise -> limits.add(kind + " " + promise.keyword()));
      call.call().returnedArgument().ifPresent(i -> limits.add(kind + " " + i + " returned"));
    }
    if ((kind == MemoryCall.IDENTITY || call.opcode() == Opcode.PTRMASK)
        && PointerAttributes.of(call.resultAttributes()).has("noalias")) {
      limits.add(kind + " with a noalias result");
    }
    if (MemoryCall.frees(call) && !writesHeapState(call.call().memory())) {
      limits.add("free without an effect on the heap");
    }
    if (MemoryCall.frees(call)
        && call.call().memory().access(MemoryEffects.Location.ARGMEM)
            != MemoryEffects.Access.READWRITE) {
      limits.add("free without an effect on its block");
    }
    if (call.opcode() == Opcode.PTRMASK
        && PointerAttributes.of(call.operandAttributes(0)).has("initializes")) {
      limits.add("ptrmask that initializes " + call.operand(0));
    }
    if (call.opcode() == Opcode.PTRMASK
        && !PointerAttributes.of(call.operandAttributes(0)).allowsAll(true)) {
      limits.add("ptrmask that does not capture " + call.operand(0));
    }
    return limits;
  }

  private static boolean writesHeapState(MemoryEffects effects) {
    return MemoryEffects.of(effects.access(MemoryEffects.Location.INACCESSIBLEMEM)).mayWrite();
  }

  /** Returns whether every call like this one keeps to a limit on one of its operands. */
  private static boolean keeps(Instruction call, int operand, String limit) {
    MemoryCall kind = MemoryCall.of(call).orElseThrow();
    if (limit.contains("capture")) {
      return operand != 0 || (kind != MemoryCall.IDENTITY && kind != MemoryCall.MASKED_STORE);
    }
    if (operand == 0 && MemoryCall.frees(call)) {
      return false;
    }
    if (limit.equals("nofree")) {
      return true;
    }
    return switch (kind) {
      case MEMCPY, MEMMOVE, MEMSET ->
          limit.equals(operand == 0 ? "writeonly" : "readonly")
              || (limit.equals("noalias") && kind != MemoryCall.MEMMOVE);
      case MASKED_LOAD -> limit.equals("readonly");
      case MASKED_STORE -> limit.equals("writeonly");
      case OBJECT_SIZE, IDENTITY, NO_EFFECT ->
          !limit.equals("initializes") && !limit.startsWith("dead");
      case ALLOCATE -> limit.equals("readonly");
      default -> false;
    };
  }
}
