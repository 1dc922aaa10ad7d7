package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a {@link MemoryCall} promises that its meaning does not imply. Each promise is a text that
 * is the same for the same promise in another function.
 */
public final class ModelledPromises {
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
          "allocptr",
          "captures",
          "nocapture");

  /** An allocator may take a lock, and may call a hook of the program's. */
  private static final List<String> UNTRUE_OF_ALLOCATORS =
      List.of("nocallback", "norecurse", "nosync");

  private ModelledPromises() {}

  /**
   * Returns the promises of an instruction of {@code caller}, which are none unless it is such a
   * call.
   */
  public static Set<String> of(Instruction call, IrFunction caller) {
    Set<String> promises = new HashSet<>();
    MemoryCall kind = MemoryCall.of(call).orElse(null);
    if (kind == null) {
      return promises;
    }
    for (int i = 0; i < call.operands().size(); i++) {
      PointerAttributes operand = new CallAccess(call).argument(i);
      for (String limit : LIMITS) {
        if (operand.has(limit) && !keeps(call, i, limit)) {
          promises.add(kind + " " + i + " " + limit + " " + operand);
        }
      }
      if (call.operand(i).type().mayHoldPointer() && !operand.passing().isEmpty()) {
        promises.add(kind + " " + i + " " + operand.passing());
      }
    }
    if (kind == MemoryCall.ALLOCATE || kind == MemoryCall.FREE) {
      onHeap(call, kind, caller.declaration().attributes())
          .forEach(each -> promises.add(kind + " " + each));
    } else {
      onIntrinsic(call).forEach(each -> promises.add(kind + " " + each));
    }
    if (kind == MemoryCall.IDENTITY
        && PointerAttributes.of(call.resultAttributes()).has("noalias")) {
      promises.add(kind + " with a noalias result");
    }
    return promises;
  }

  /** Returns the attributes that say how a call passes its result and its operands. */
  public static Set<String> passing(Instruction call) {
    Set<String> passing = new HashSet<>();
    PointerAttributes.of(call.resultAttributes())
        .passing()
        .forEach(word -> passing.add("result " + word));
    for (int i = 0; i < call.operands().size(); i++) {
      for (String word : new CallAccess(call).argument(i).passing()) {
        passing.add(i + " " + word);
      }
    }
    return passing;
  }

  private static Set<String> onIntrinsic(Instruction instruction) {
    Detail.Call call = instruction.call();
    Set<String> promises = new HashSet<>(Allocators.description(call.attributes()));
    if (call.has(FunctionAttribute.SPECULATABLE)
        && !call.callee().attributes().has(FunctionAttribute.SPECULATABLE)) {
      promises.add("speculatable");
    }
    if (MemoryCall.isVolatile(instruction) && call.attributes().promises().contains("nosync")) {
      promises.add("nosync");
    }
    return promises;
  }

  private static Set<String> onHeap(
      Instruction instruction, MemoryCall kind, FunctionAttributes caller) {
    Detail.Call call = instruction.call();
    Set<String> promises = new HashSet<>();
    Stream.of(FunctionAttribute.NORETURN, FunctionAttribute.SPECULATABLE)
        .filter(call::has)
        .forEach(promise -> promises.add(promise.keyword()));
    call.returnedArgument().ifPresent(i -> promises.add(i + " returned"));
    for (FunctionAttributes each : List.of(call.attributes(), call.callee().attributes())) {
      UNTRUE_OF_ALLOCATORS.stream().filter(each.promises()::contains).forEach(promises::add);
      Stream.ofNullable(each.carried().get("alloc-variant-zeroed"))
          .forEach(name -> promises.add("zeroed by " + name));
    }
    if (caller.promises().contains("nosync")) {
      promises.add("nosync");
    }
    if (caller.memory().access(MemoryEffects.Location.INACCESSIBLEMEM)
        != MemoryEffects.Access.READWRITE) {
      promises.add("against the function's memory");
    }
    promises.addAll(passing(instruction));
    promises.addAll(description(instruction, kind));
    if (MemoryCall.frees(instruction) && !new CallAccess(instruction).mayFree()) {
      promises.add("nofree");
    }
    if (call.memory().access(MemoryEffects.Location.INACCESSIBLEMEM)
        != MemoryEffects.Access.READWRITE) {
      promises.add("without an effect on the heap");
    }
    if (MemoryCall.frees(instruction)
        && call.memory().access(MemoryEffects.Location.ARGMEM) != MemoryEffects.Access.READWRITE) {
      promises.add("without an effect on its block");
    }
    // Of the allocators that LLVM knows, only new may throw, and LLVM takes all of them to return.
    List<FunctionAttribute> open =
        !Allocators.isKnownName(call.callee().name())
            ? List.of(FunctionAttribute.NOUNWIND, FunctionAttribute.WILLRETURN)
            : kind == MemoryCall.ALLOCATE && !MemoryCall.allocator(instruction).mayFail()
                ? List.of(FunctionAttribute.NOUNWIND)
                : List.of();
    open.stream()
        .filter(promise -> call.has(promise) || caller.has(promise))
        .forEach(promise -> promises.add(promise.keyword()));
    return promises;
  }

  /** Returns what attributes say of an allocator that its name does not. */
  private static Set<String> description(Instruction call, MemoryCall kind) {
    Set<String> said = new HashSet<>();
    String family = Allocators.attribute(call.call(), "alloc-family");
    if (!family.isEmpty() && !family.equals(MemoryCall.family(call))) {
      said.add("of the family " + family);
    }
    // The model may know the function by its name alone, and LLVM believes the attributes.
    String meant = kind == MemoryCall.FREE ? "free" : MemoryCall.frees(call) ? "realloc" : "alloc";
    List<String> kinds = Allocators.kinds(call.call());
    if (Stream.of("alloc", "realloc", "free")
        .anyMatch(each -> kinds.contains(each) && !each.equals(meant))) {
      said.add("of the kind " + kinds);
    }
    List<Integer> factors = Allocators.factors(call);
    if (kind == MemoryCall.ALLOCATE
        && !factors.isEmpty()
        && !factors.equals(MemoryCall.allocator(call).factors())) {
      said.add("of the size " + factors);
    }
    for (int i = 0; i < call.operands().size(); i++) {
      if (new CallAccess(call).argument(i).has("allocalign")) {
        said.add(i + " allocalign");
      }
    }
    if (kind == MemoryCall.ALLOCATE && !Allocators.isStandard(call)) {
      said.add(call.call().callee().name() + " " + MemoryCall.allocator(call));
    }
    return said;
  }

  /** Returns whether every call like this one keeps to a limit on one of its operands. */
  private static boolean keeps(Instruction call, int operand, String limit) {
    MemoryCall kind = MemoryCall.of(call).orElseThrow();
    if (limit.equals("allocptr")) {
      return operand == 0 && MemoryCall.frees(call);
    }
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
