package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.refinement.calls.KnownFunctions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Why no witness counts against a pair: something that is carried, and not modelled, could forbid
 * the witness. Such a pair can still be proved, since the model then only asks more of the target.
 */
public final class Reservations {
  private Reservations() {}

  /**
   * Returns what to blame for a pair that is neither proved nor refuted: a reservation, or else a
   * promise that the target gains, which no witness can show to be broken.
   */
  public static Optional<String> of(IrFunction source, IrFunction target) {
    return againstWitness(source, target)
        .or(
            () ->
                changedPromise(
                    PairCompatibility.calls(source),
                    PairCompatibility.calls(target),
                    CallPromises::followFrom,
                    call -> true))
        .or(
            () ->
                source.doubts().stream()
                    .findFirst()
                    .map(doubt -> "the source may be undefined: " + doubt))
        .or(() -> newCallee(source, target))
        .or(() -> KnownFunctions.firstIn(source))
        .or(() -> KnownFunctions.firstIn(target))
        .or(() -> againstStoppedSource(source, target));
  }

  /** Returns the first reason why no witness counts, if there is one. */
  public static Optional<String> againstWitness(IrFunction source, IrFunction target) {
    for (Unmodelled doubt : source.doubts()) {
      if (!KnownFunctions.settledDoubts(source, target).contains(doubt.construct())) {
        return Optional.of("the source may be undefined: " + doubt);
      }
    }
    Optional<String> licence =
        FloatEnvironments.licence(source).or(() -> MemoryCompatibility.reservation(source, target));
    if (licence.isPresent()) {
      return licence;
    }
    if (trapsAgainstPromise(source)) {
      return Optional.of("the source promises no side effect, and may trap");
    }
    List<Instruction> ours = PairCompatibility.calls(source);
    List<Instruction> theirs = PairCompatibility.calls(target);
    if (ours.isEmpty() && theirs.isEmpty()) {
      return Optional.empty();
    }
    // The witness checker excuses a callee that breaks its own noundef only if the site adds
    // nothing.
    return changedPromise(
            ours,
            theirs,
            CallPromises::knowsNoMoreThan,
            call -> call.call().callee().result().noundef())
        .or(() -> partlyReturned(ours))
        .or(() -> sideEffectMarker(ours).flatMap(unused -> sideEffectMarker(theirs)))
        .or(() -> changedBuiltin(source, theirs))
        .or(() -> ownAttributes(source, ours))
        .or(() -> limitedWriter(source, ours));
  }

  /**
   * Finds a call of the target that promises too much.
   *
   * @param allowed whether a target's call may have its promises, given those of a source's call
   * @param suspect which new speculatable calls count, of those whose site adds a promise
   */
  private static Optional<String> changedPromise(
      List<Instruction> ours,
      List<Instruction> theirs,
      BiPredicate<CallPromises, CallPromises> allowed,
      Predicate<Instruction> suspect) {
    Map<String, Set<CallPromises>> before = new HashMap<>();
    for (Instruction call : ours) {
      before.computeIfAbsent(name(call), name -> new HashSet<>()).add(CallPromises.of(call));
    }
    for (Instruction call : theirs) {
      CallPromises after = CallPromises.of(call);
      boolean addsAtSite =
          call.call().has(FunctionAttribute.SPECULATABLE) && !Obligations.isHarmless(call);
      Set<CallPromises> earlier = before.get(name(call));
      if (earlier != null
          ? !earlier.stream().allMatch(old -> allowed.test(after, old))
          : addsAtSite && suspect.test(call)) {
        return gap("a change in what is promised of " + Names.global(name(call)), call);
      }
    }
    return Optional.empty();
  }

  private static Optional<String> newCallee(IrFunction source, IrFunction target) {
    List<String> known = PairCompatibility.calls(source).stream().map(Reservations::name).toList();
    return PairCompatibility.calls(target).stream()
        .filter(call -> !known.contains(name(call)) && Obligations.isHarmless(call))
        .filter(call -> CallPromises.mayBreak(target.declaration().attributes(), call.call()))
        .findFirst()
        .flatMap(call -> gap("a new call that may break the target's own attributes", call));
  }

  /** What one site says that a pure callee returns also holds for an equal call that is silent. */
  private static Optional<String> partlyReturned(List<Instruction> calls) {
    Map<String, OptionalInt> returned = new HashMap<>();
    for (Instruction call : calls) {
      OptionalInt own = call.call().returnedArgument();
      if (!CallAccess.isEvent(call.call())
          && !returned.computeIfAbsent(name(call), name -> own).equals(own)) {
        return gap("returned on only some calls of " + Names.global(name(call)), call);
      }
    }
    return Optional.empty();
  }

  /** LLVM keeps a call of llvm.sideeffect, but not how often it runs, as when it vectorises. */
  private static Optional<String> sideEffectMarker(List<Instruction> calls) {
    return calls.stream()
        .filter(
            call -> MemoryIntrinsic.named(name(call)).orElse(null) == MemoryIntrinsic.SIDE_EFFECT)
        .findFirst()
        .flatMap(call -> gap("how often @llvm.sideeffect must run", call));
  }

  /** To LLVM a trap writes memory. */
  private static boolean trapsAgainstPromise(IrFunction source) {
    FunctionAttributes own = source.declaration().attributes();
    return (own.has(FunctionAttribute.SPECULATABLE) || !ownMemory(source).mayWrite())
        && source.instructions().stream().anyMatch(i -> i.opcode() == Opcode.TRAP);
  }

  /** Argument memory is left out, as the interpreter checks what is done to it. */
  private static MemoryEffects ownMemory(IrFunction function) {
    return function
        .declaration()
        .attributes()
        .memory()
        .with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE);
  }

  /** The model computes a C function, so it cannot match that with the target's ordinary call. */
  private static Optional<String> changedBuiltin(IrFunction source, List<Instruction> otherCalls) {
    Set<String> builtins = new HashSet<>();
    for (Instruction instruction : source.instructions()) {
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
  private static Optional<String> ownAttributes(IrFunction source, List<Instruction> calls) {
    FunctionAttributes own = source.declaration().attributes();
    boolean speculatable = own.has(FunctionAttribute.SPECULATABLE);
    for (Instruction instruction : calls) {
      Detail.Call call = instruction.call();
      if (CallAccess.isEvent(call)
          && (speculatable || !call.memory().intersect(ownMemory(source)).mayWrite())) {
        return Optional.of("the source promises no side effect, and its callee may have one");
      }
    }
    return Optional.empty();
  }

  /**
   * Returns why no witness counts in which the source ends in a call, if that is so. LLVM infers
   * willreturn for a function that must make progress and writes no memory.
   */
  public static Optional<String> againstStoppedSource(IrFunction source, IrFunction target) {
    FunctionAttributes own = source.declaration().attributes();
    List<Instruction> calls = PairCompatibility.calls(source);
    boolean mayOnlySpin =
        own.has(FunctionAttribute.MUSTPROGRESS)
            && calls.stream().allMatch(call -> !CallAccess.isEvent(call.call()))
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
    MemoryEffects own = ownMemory(source);
    MemoryEffects all =
        MemoryEffects.UNKNOWN.with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE);
    boolean reads =
        calls.stream()
            .anyMatch(i -> !CallAccess.isEvent(i.call()) && CallAccess.followsEvents(i.call()));
    Set<String> blindWriters = new HashSet<>();
    Set<MemoryEffects> limits = new HashSet<>();
    for (Instruction instruction : calls) {
      MemoryEffects limit = instruction.call().memory().intersect(own);
      if (!CallAccess.isEvent(instruction.call()) || limit.contains(all)) {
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
