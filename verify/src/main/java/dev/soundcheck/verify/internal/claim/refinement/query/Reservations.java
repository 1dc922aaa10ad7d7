package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.text.internal.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Why no witness counts against a pair: something that is carried, and not modelled, could forbid
 * the witness. Such a pair can still be proved, since the model then only asks more of the target.
 */
public final class Reservations {
  private Reservations() {}

  /** Returns the first reason, if there is one. */
  public static Optional<String> of(IrFunction source, IrFunction target) {
    if (!source.doubts().isEmpty()) {
      return Optional.of("the source may be undefined: " + source.doubts().get(0));
    }
    Optional<String> licence = FloatEnvironments.licence(source);
    if (licence.isPresent()) {
      return licence;
    }
    List<Instruction> ours = PairCompatibility.calls(source);
    List<Instruction> theirs = PairCompatibility.calls(target);
    if (ours.isEmpty() && theirs.isEmpty()) {
      return Optional.empty();
    }
    return changedPromise(ours, theirs)
        .or(() -> changedBuiltin(source, theirs))
        .or(() -> changedBuiltin(target, ours))
        .or(() -> ownAttributes(source, target, ours))
        .or(() -> limitedWriter(source, ours));
  }

  private static Optional<String> changedPromise(List<Instruction> ours, List<Instruction> theirs) {
    Map<String, Set<CallPromises>> before = new HashMap<>();
    for (Instruction call : ours) {
      before.computeIfAbsent(name(call), name -> new HashSet<>()).add(CallPromises.of(call));
    }
    for (Instruction call : theirs) {
      CallPromises after = CallPromises.of(call);
      boolean addsAtSite =
          call.call().has(FunctionAttribute.SPECULATABLE) && !Obligations.isHarmless(call);
      if (before.containsKey(name(call))
          ? !before.get(name(call)).stream().allMatch(after::followFrom)
          : addsAtSite) {
        return gap("a change in what is promised of " + Names.global(name(call)), call);
      }
    }
    return Optional.empty();
  }

  /** The model computes a C function, so it cannot match that with an ordinary call of the name. */
  private static Optional<String> changedBuiltin(IrFunction one, List<Instruction> otherCalls) {
    Set<String> builtins = new HashSet<>();
    for (Instruction instruction : one.instructions()) {
      if (LibraryFunction.calledBy(instruction).isPresent()) {
        builtins.add(name(instruction));
      }
    }
    return otherCalls.stream()
        .filter(call -> builtins.contains(name(call)))
        .findFirst()
        .map(call -> "a change of nobuiltin on " + Names.global(name(call)) + " is not modelled");
  }

  /** A function's own attributes bind its callees too, which the call model does not know. */
  private static Optional<String> ownAttributes(
      IrFunction source, IrFunction target, List<Instruction> calls) {
    FunctionAttributes own = source.declaration().attributes();
    boolean speculatable = own.has(FunctionAttribute.SPECULATABLE);
    for (Instruction instruction : calls) {
      Detail.Call call = instruction.call();
      if (!call.isPure() && (speculatable || !call.memory().intersect(own.memory()).mayWrite())) {
        return Optional.of("the source promises no side effect, and its callee may have one");
      }
    }
    // LLVM infers willreturn for a function that must make progress and writes no memory.
    boolean mayOnlySpin =
        own.has(FunctionAttribute.MUSTPROGRESS)
            && calls.stream().allMatch(call -> call.call().isPure())
            && calls.stream().anyMatch(call -> !call.call().has(FunctionAttribute.WILLRETURN));
    return mayOnlySpin
            && target.declaration().attributes().has(FunctionAttribute.WILLRETURN)
            && !own.has(FunctionAttribute.WILLRETURN)
        ? Optional.of("whether mustprogress binds a callee is not modelled")
        : Optional.empty();
  }

  /**
   * The model lets each callee with side effects read and write all memory. A compiler that knows
   * better may move a read past a callee that writes only elsewhere, swap two callees that share no
   * memory, and drop a repeat of a callee that only writes.
   */
  private static Optional<String> limitedWriter(IrFunction source, List<Instruction> calls) {
    MemoryEffects own = source.declaration().attributes().memory();
    MemoryEffects all =
        MemoryEffects.UNKNOWN.with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE);
    boolean reads = calls.stream().anyMatch(i -> i.call().isPure() && i.call().memory().mayRead());
    Set<String> blindWriters = new HashSet<>();
    Set<MemoryEffects> limits = new HashSet<>();
    for (Instruction instruction : calls) {
      MemoryEffects limit = instruction.call().memory().intersect(own);
      if (instruction.call().isPure() || limit.contains(all)) {
        continue;
      }
      boolean repeated =
          !limit.mayRead()
              && (!blindWriters.add(name(instruction)) || new ControlFlow(source).hasCycle());
      boolean apart =
          limits.add(limit) && limits.stream().anyMatch(other -> areDisjoint(limit, other));
      if (reads || repeated || apart) {
        return Optional.of("which memory a callee writes is not modelled");
      }
    }
    return Optional.empty();
  }

  private static boolean areDisjoint(MemoryEffects a, MemoryEffects b) {
    for (MemoryEffects.Location location : MemoryEffects.Location.values()) {
      if (a.access(location) != MemoryEffects.Access.NONE
          && b.access(location) != MemoryEffects.Access.NONE
          && (a.access(location) != MemoryEffects.Access.READ
              || b.access(location) != MemoryEffects.Access.READ)) {
        return false;
      }
    }
    return true;
  }

  private static String name(Instruction call) {
    return call.call().callee().name();
  }

  private static Optional<String> gap(String construct, Instruction where) {
    return Optional.of(new Unmodelled(construct, where.line()).toString());
  }
}
