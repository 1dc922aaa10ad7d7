package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Abi;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Triple;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What can be told of a pair of functions from their text. */
public final class PairCompatibility {
  private PairCompatibility() {}

  /** Returns why the two cannot be compared, if they cannot. */
  public static Optional<String> obstacle(IrFunction source, IrFunction target) {
    return obstacleToSimulation(source, target).or(() -> repeatedScope(target));
  }

  /** Returns an alias scope that a loop of the target declares, anew in each iteration. */
  public static Optional<String> repeatedScope(IrFunction target) {
    return firstDoubt(target, PairCompatibility::isRepeatedScope);
  }

  /** Returns the obstacle to a proof by simulation, which tells a scope's instances apart. */
  public static Optional<String> obstacleToSimulation(IrFunction source, IrFunction target) {
    return obstacleToRunning(source, target)
        .or(() -> newDoubt(source, target))
        .or(() -> targets(source, target))
        .or(() -> MemoryCompatibility.obstacle(source, target))
        .or(() -> newBuiltin(source, target))
        .or(() -> FloatEnvironments.newTrap(source, target))
        .or(() -> promises(source, target));
  }

  /** Returns why the two cannot even be run on the same inputs, if they cannot. */
  public static Optional<String> obstacleToRunning(IrFunction source, IrFunction target) {
    return source
        .unmodelled()
        .map(Unmodelled::toString)
        .or(() -> target.unmodelled().map(gap -> "in the target, " + gap))
        .or(() -> signatures(source, target));
  }

  /**
   * Returns whether the source may make a choice once where the target depends on undef, so that
   * only a second use of a value can tell them apart.
   */
  public static boolean holdsChoices(IrFunction source, IrFunction target) {
    for (Instruction instruction : source.instructions()) {
      if (instruction.opcode() == Opcode.FREEZE
          || MemoryCall.of(instruction).orElse(null) == MemoryCall.OBJECT_SIZE
          || (isCall(instruction) && !CallAccess.isEvent(instruction.call()))) {
        return true;
      }
    }
    return new FloatUndefs(source).choosesOnceUnder(target);
  }

  /**
   * Returns the calls that the call model answers, which leaves out the C functions, and takes in
   * volatile accesses.
   */
  static List<Instruction> calls(IrFunction function) {
    List<Instruction> calls = function.instructions();
    calls.replaceAll(each -> VolatileAccess.is(each) ? VolatileAccess.event(each) : each);
    calls.removeIf(instruction -> !isCall(instruction));
    return calls;
  }

  /**
   * Returns whether a call of the target promises no more than one of the source, and passes its
   * values alike.
   */
  public static boolean promisesNoMore(Instruction target, Instruction source) {
    return CallPromises.of(target).followFrom(CallPromises.of(source));
  }

  private static boolean isCall(Instruction instruction) {
    return CallAccess.callsUnknown(instruction);
  }

  private static Optional<String> newDoubt(IrFunction source, IrFunction target) {
    List<String> known = source.doubts().stream().map(Unmodelled::construct).toList();
    return firstDoubt(
        target, doubt -> !isRepeatedScope(doubt) && !known.contains(doubt.construct()));
  }

  private static Optional<String> firstDoubt(IrFunction target, Predicate<Unmodelled> wanted) {
    return target.doubts().stream()
        .filter(wanted)
        .findFirst()
        .map(doubt -> "in the target, " + doubt);
  }

  private static boolean isRepeatedScope(Unmodelled doubt) {
    return doubt.construct().contains(AliasMetadata.REPEATED + " on '");
  }

  /** A name that has no C meaning in the source's function or on its target cannot gain one. */
  private static Optional<String> newBuiltin(IrFunction source, IrFunction target) {
    Set<String> carried = source.declaration().attributes().carried().keySet();
    return target.instructions().stream()
        .filter(call -> LibraryFunction.calledBy(call).isPresent())
        .map(call -> call.call().callee().name())
        .filter(
            name ->
                carried.contains("no-builtins")
                    || carried.contains("no-builtin-" + name)
                    || (!source.triple().isEmpty()
                        && !new Triple(source.triple()).hasLibraryFunction(name)))
        .findFirst()
        .map(name -> "a change of nobuiltin on " + Names.global(name) + " is not modelled");
  }

  private static Optional<String> signatures(IrFunction source, IrFunction target) {
    String ours = shape(source.declaration());
    String theirs = shape(target.declaration());
    if (!ours.equals(theirs)) {
      return Optional.of(
          "a change of signature is not modelled: the source is "
              + ours
              + ", and the target "
              + theirs);
    }
    if (!Abi.of(source.declaration().attributes())
        .equals(Abi.of(target.declaration().attributes()))) {
      return Optional.of("a change of address space is not modelled");
    }
    return ReturnedArgument.isGained(source, target)
        ? Optional.of("a target that gains the attribute returned is no single pair of bodies")
        : Optional.empty();
  }

  /** A side that names no triple is taken to share the other's. */
  private static Optional<String> targets(IrFunction source, IrFunction target) {
    String change = null;
    if (source.bigEndian() != target.bigEndian()) {
      change = "byte order";
    } else if (!source.triple().isEmpty()
        && !target.triple().isEmpty()
        && !source.triple().equals(target.triple())) {
      change = "target triple";
    } else if (!source
            .declaration()
            .attributes()
            .carried()
            .equals(target.declaration().attributes().carried())
        && (heedsFeatures(source) || heedsFeatures(target))) {
      change = "target features or float modes, in a function that has floats or passes vectors,";
    }
    return change == null
        ? Optional.empty()
        : Optional.of("a change of " + change + " is not modelled");
  }

  /** Carried attributes bear on nothing else that is modelled. Scalar integers pass alike. */
  private static boolean heedsFeatures(IrFunction function) {
    List<Type> passed = new ArrayList<>(List.of(function.declaration().returnType()));
    function.parameters().forEach(parameter -> passed.add(parameter.type()));
    return Floats.occurIn(function)
        || !passed.stream().allMatch(PairCompatibility::hasOnlyScalarIntegers)
        || !calls(function).stream().allMatch(PairCompatibility::passesOnlyScalarIntegers);
  }

  static boolean passesOnlyScalarIntegers(Instruction call) {
    return hasOnlyScalarIntegers(call.type())
        && call.operands().stream().allMatch(operand -> hasOnlyScalarIntegers(operand.type()));
  }

  private static boolean hasOnlyScalarIntegers(Type type) {
    return type instanceof Type.Struct struct
        ? struct.fields().stream().allMatch(PairCompatibility::hasOnlyScalarIntegers)
        : type instanceof Type.Int || type.equals(Type.POINTER) || type.equals(Type.VOID);
  }

  private static String shape(Declaration declaration) {
    List<String> parameters = new ArrayList<>();
    declaration
        .parameters()
        .forEach(
            parameter -> parameters.add(shape(parameter.type(), List.of(parameter.attributes()))));
    if (declaration.variadic()) {
      parameters.add("...");
    }
    String convention = declaration.attributes().convention();
    return (convention.isEmpty() ? "" : convention + " ")
        + shape(declaration.returnType(), List.of(declaration.result()))
        + " ("
        + String.join(", ", parameters)
        + ")";
  }

  private static String shape(Type type, List<ValueAttributes> attributes) {
    Set<String> others = PointerAttributes.of(attributes).passing(type);
    return others.isEmpty() ? type.toString() : type + " " + String.join(" ", others);
  }

  /**
   * A function's promises about its callees are not modelled. That is sound if the target gains
   * none: it makes the source's calls, so it breaks a promise only where the source does. {@link
   * CallPromises} does the same for each call.
   */
  private static Optional<String> promises(IrFunction source, IrFunction target) {
    FunctionAttributes before = source.declaration().attributes();
    FunctionAttributes after = target.declaration().attributes();
    if (after.has(FunctionAttribute.SPECULATABLE) && !before.has(FunctionAttribute.SPECULATABLE)) {
      return Optional.of(
          new Unmodelled("a target that becomes speculatable", target.line()).toString());
    }
    for (Parameter copy : target.parameters()) {
      // The function has a copy, which is not the argument that its callers would take for the
      // result.
      if (copy.attributes().returned() && PointerAttributes.of(copy).has("byval")) {
        return Optional.of(
            new Unmodelled("returned on a byval parameter", target.line()).toString());
      }
    }
    for (Instruction call : target.instructions()) {
      MemoryCall modelled = MemoryCall.of(call).orElse(null);
      boolean onHeap = modelled == MemoryCall.ALLOCATE || modelled == MemoryCall.FREE;
      if (!isCall(call) && call.opcode() != Opcode.TRAP && !onHeap && !VolatileAccess.is(call)) {
        continue;
      }
      Set<String> added = CallPromises.keywords(after);
      added.removeAll(CallPromises.keywords(before));
      if (!after.memory().contains(before.memory())) {
        added.add(after.memory().toString());
      }
      // A defined callee may be no side effect: it may only call its caller again, for ever.
      if (after.has(FunctionAttribute.MUSTPROGRESS)
          && !before.has(FunctionAttribute.MUSTPROGRESS)
          && !before.has(FunctionAttribute.WILLRETURN)
          && call.opcode() == Opcode.CALL
          && (!CallAccess.isEvent(call.call()) || CallAccess.isOfDefinition(call, target))
          && !call.call().has(FunctionAttribute.WILLRETURN)) {
        added.add("mustprogress");
      }
      if (!added.isEmpty()) {
        return Optional.of(
            new Unmodelled("a call in a target that gains " + String.join(" ", added), call.line())
                .toString());
      }
    }
    return Optional.empty();
  }
}
