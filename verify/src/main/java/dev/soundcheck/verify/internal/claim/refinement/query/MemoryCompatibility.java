package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.Linkages;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.text.internal.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What can be told about the memory of a pair of functions from their text. */
final class MemoryCompatibility {
  private MemoryCompatibility() {}

  /** Returns why the two cannot be compared, if they cannot. */
  static Optional<String> obstacle(IrFunction source, IrFunction target) {
    if (!Pointers.occurIn(source) && !Pointers.occurIn(target)) {
      return Optional.empty();
    }
    String change = null;
    if (DataLayout.of(source)
        .flatMap(ours -> DataLayout.of(target).filter(ours::agreesWith))
        .isEmpty()) {
      change = "a change of data layout";
    } else if (Pointers.isNullValid(source) != Pointers.isNullValid(target)) {
      change = "a change of null_pointer_is_valid";
    } else if (returnsNoalias(target) && !returnsNoalias(source)) {
      change = "a result that becomes noalias";
    } else if (errnoOrder(target).contains("E") && !errnoOrder(source).equals(errnoOrder(target))) {
      change = "a change of the accesses around a math function that may set errno";
    } else if (sparesErrno(source, target)) {
      change = "a new promise that other memory is not errno";
    } else if (gainsAllocptr(source, target)) {
      change = "a parameter that becomes allocptr";
    } else if (!InvariantGroupBarriers.areKept(source, target)) {
      change = "the loss of a barrier between invariant groups";
    } else if (hugeBlocks(target) > hugeBlocks(source)) {
      change = "a new block that may not fit in memory";
    } else if (!ModelledCalls.extras(source).containsAll(ModelledCalls.extras(target))
        || ModelledCalls.passOtherwise(source, target)
        || target.instructions().stream().anyMatch(ModelledCalls::limitsMask)) {
      change = "a change of what an allocation or an intrinsic on memory is given or promises";
    }
    for (Global ours : source.globals().values()) {
      Global theirs = target.globals().getOrDefault(ours.name(), ours);
      if (!isSame(ours, theirs)
          || DataLayout.of(source)
              .filter(
                  layout ->
                      ours.function().isEmpty()
                          && !mayBeAligned(
                              ours, layout.assumedAlignment(ours), layout.assumedAlignment(theirs)))
              .isPresent()) {
        change = "a change of the global " + Names.global(ours.name());
      }
    }
    return Optional.ofNullable(change).map(what -> what + " is not modelled");
  }

  /**
   * Returns something in the source that could forbid a witness, and that the interpreter ignores.
   */
  static Optional<String> reservation(IrFunction source, IrFunction target) {
    if (source.parameters().stream()
        .anyMatch(parameter -> PointerAttributes.of(parameter).has("initializes"))) {
      return Optional.of(new Unmodelled("the attribute initializes", source.line()).toString());
    }
    Set<String> callees = new HashSet<>();
    PairCompatibility.calls(source).forEach(call -> callees.add(call.call().callee().name()));
    for (Instruction instruction : source.instructions()) {
      String construct = null;
      if (AliasMetadata.isInvariant(instruction)) {
        construct = "what an invariant load forbids";
      } else if (instruction.opcode() == Opcode.CALL && VolatileAccess.is(instruction)) {
        construct = "how a volatile transfer may be split";
      } else if (!source.globals().isEmpty()
          && instruction.detail() instanceof Detail.Access
          && instruction.operands().stream()
              .anyMatch(
                  operand ->
                      operand instanceof Operand.Expression constant
                          && constant.operation().opcode() == Opcode.INTTOPTR)) {
        construct = "that a constant address is in no global";
      } else if (MemoryCall.frees(instruction)
          && source.parameters().stream()
              .anyMatch(parameter -> PointerAttributes.of(parameter).has("dereferenceable"))) {
        construct = "how long an argument stays dereferenceable";
      } else if (CallAccess.callsUnknown(instruction)) {
        construct = ofCall(instruction, source, target, callees);
      }
      if (construct != null) {
        return Optional.of(new Unmodelled(construct, instruction.line()).toString());
      }
    }
    return Optional.empty();
  }

  private static @Nullable String ofCall(
      Instruction call, IrFunction source, IrFunction target, Set<String> callees) {
    if (call.call().isIndirect()
        && (takesAddressOfFunction(source)
            || takesAddressOfFunction(target)
            || PairCompatibility.calls(target).stream()
                .anyMatch(other -> !callees.contains(other.call().callee().name())))) {
      return "which function a pointer calls";
    }
    if (PointerAttributes.of(call.resultAttributes()).has("noalias")
        && PairCompatibility.calls(target).stream()
            .anyMatch(
                other ->
                    other.call().callee().name().equals(call.call().callee().name())
                        && !Locals.isFreshResult(other))) {
      return "a result that is noalias only in the source";
    }
    for (int i = 0; i < call.operands().size(); i++) {
      for (String keyword :
          Allocators.isOpaque(call)
              ? List.of("initializes", "dead_on_return")
              : List.of("initializes", "dead_on_return", "allocalign")) {
        if (new CallAccess(call).argument(i).has(keyword)) {
          return "the attribute " + keyword + " on a call";
        }
      }
    }
    boolean hasPrivateVariable =
        source.globals().values().stream()
            .anyMatch(
                global ->
                    !global.constant()
                        && global.function().isEmpty()
                        && Linkages.isLocal(global.linkage()));
    return hasPrivateVariable ? "which callees can reach a variable of the module's own" : null;
  }

  /** A compiler that finds where a pointer leads may inline the callee, or use its attributes. */
  private static boolean takesAddressOfFunction(IrFunction function) {
    return function.globals().values().stream().anyMatch(global -> global.function().isPresent());
  }

  /** Only the definition that the linker is sure to keep may be aligned better. */
  private static boolean mayBeAligned(Global global, long before, long after) {
    return after == before || (after > before && DataLayout.isStrongDefinition(global));
  }

  /** The model does not know which access to other memory is one to errno. */
  private static boolean sparesErrno(IrFunction source, IrFunction target) {
    MemoryEffects before = source.declaration().attributes().memory();
    MemoryEffects after = target.declaration().attributes().memory();
    return !MemoryEffects.of(after.access(MemoryEffects.Location.ERRNOMEM))
        .contains(
            MemoryEffects.of(after.access(MemoryEffects.Location.OTHER))
                .intersect(MemoryEffects.of(before.access(MemoryEffects.Location.ERRNOMEM))));
  }

  private static boolean gainsAllocptr(IrFunction source, IrFunction target) {
    return IntStream.range(0, Math.min(source.parameters().size(), target.parameters().size()))
        .anyMatch(
            i ->
                PointerAttributes.of(target.parameters().get(i)).has("allocptr")
                    && !PointerAttributes.of(source.parameters().get(i)).has("allocptr"));
  }

  private static boolean isSame(Global ours, Global theirs) {
    return ours.type().equals(theirs.type())
        && ours.constant() == theirs.constant()
        && (ours.unnamedAddress() || !theirs.unnamedAddress())
        && ours.threadLocal() == theirs.threadLocal()
        && ours.mayBeNull() == theirs.mayBeNull()
        && ours.isDefinitive() == theirs.isDefinitive()
        && isDeclaredAlike(ours, theirs)
        && (!Initializer.isKnown(ours)
            || String.valueOf(ours.initializer()).equals(String.valueOf(theirs.initializer())));
  }

  /**
   * A call through a pointer is bound by the attributes of the function that it reaches, which the
   * model does not see. A function that is local on both sides is defined on both, so its
   * attributes get a verdict of their own.
   */
  private static boolean isDeclaredAlike(Global ours, Global theirs) {
    return (Linkages.isLocal(ours.linkage()) && Linkages.isLocal(theirs.linkage()))
        ? ours.function().isPresent() == theirs.function().isPresent()
        : ours.function()
            .map(Declaration::toString)
            .equals(theirs.function().map(Declaration::toString));
  }

  /**
   * Returns the order of the math calls that may set errno, and of the accesses that may be to it,
   * with each run of one kind as one letter. Errno is no part of the modelled memory.
   */
  private static String errnoOrder(IrFunction function) {
    Set<Operand> allocas = new HashSet<>();
    StringBuilder order = new StringBuilder();
    for (Instruction instruction : function.instructions()) {
      if (instruction.opcode() == Opcode.ALLOCA) {
        allocas.add(instruction.result());
      } else if (MathCalls.isMathCall(instruction) && instruction.call().memory().mayWrite()) {
        order.append('E');
      } else if (instruction.detail() instanceof Detail.Access) {
        boolean loads = instruction.opcode() == Opcode.LOAD;
        Type type = loads ? instruction.type() : instruction.operand(0).type();
        if (type instanceof Type.Int
            && type.width() <= Integer.SIZE
            && !allocas.contains(instruction.operand(loads ? 0 : 1))) {
          order.append(loads ? 'L' : 'S');
        }
      }
    }
    return order.toString().replaceAll("(.)\\1+", "$1");
  }

  /** Where the target's blocks cannot all be placed, everything would be proved. */
  private static long hugeBlocks(IrFunction function) {
    DataLayout layout = DataLayout.of(function).orElseThrow();
    return function.instructions().stream()
        .flatMap(instruction -> Locals.constantSize(instruction, layout).stream())
        .filter(size -> size.bitLength() > layout.indexBits(0) - 4)
        .count();
  }

  private static boolean returnsNoalias(IrFunction function) {
    return PointerAttributes.of(List.of(function.declaration().result())).has("noalias");
  }
}
