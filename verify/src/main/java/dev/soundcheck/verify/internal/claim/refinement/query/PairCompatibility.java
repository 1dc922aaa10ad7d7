package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What can be told of a pair of functions from their text. */
public final class PairCompatibility {
  private PairCompatibility() {}

  /** Returns why the two cannot be compared, if they cannot. */
  public static Optional<String> obstacle(IrFunction source, IrFunction target) {
    return source
        .unmodelled()
        .map(Unmodelled::toString)
        .or(() -> target.unmodelled().map(gap -> "in the target, " + gap))
        .or(() -> newDoubt(source, target))
        .or(() -> signatures(source, target))
        .or(() -> promises(source, target));
  }

  /**
   * Returns why no witness counts against a target of this source, if none does. It can still be
   * proved, since the model errs only towards asking more of the target.
   */
  public static Optional<String> reservation(IrFunction source) {
    if (!source.doubts().isEmpty()) {
      return Optional.of("the source may be undefined: " + source.doubts().get(0));
    }
    return hasLimitedWriter(source)
        ? Optional.of("which memory a callee writes is not modelled")
        : Optional.empty();
  }

  /** Returns whether the function can turn undef into a value that stays the same. */
  public static boolean holdsChoices(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      if (instruction.opcode() == Opcode.FREEZE
          || (isCall(instruction) && instruction.call().isPure())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns whether a compiler may know more of the function's calls than the model does. It may
   * move a read past a callee that writes only elsewhere, and drop a repeat of one that only
   * writes.
   */
  private static boolean hasLimitedWriter(IrFunction function) {
    List<Detail.Call> calls =
        function.instructions().stream()
            .filter(PairCompatibility::isCall)
            .map(Instruction::call)
            .toList();
    boolean reads =
        calls.stream().anyMatch(call -> call.isPure() && !call.has(FunctionAttribute.READNONE));
    Set<String> writers = new HashSet<>();
    for (Detail.Call call : calls) {
      List<String> limits =
          Stream.of(call.attributes(), call.callee().attributes())
              .flatMap(attributes -> attributes.promises().stream())
              .filter(promise -> promise.startsWith("memory("))
              .toList();
      if (call.isPure() || limits.isEmpty()) {
        continue;
      }
      boolean onlyWrites = limits.stream().anyMatch(limit -> !limit.contains("read"));
      if (reads
          || (onlyWrites
              && (!writers.add(call.callee().name()) || new ControlFlow(function).hasCycle()))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isCall(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL && LibraryFunction.calledBy(instruction).isEmpty();
  }

  private static Optional<String> newDoubt(IrFunction source, IrFunction target) {
    List<String> known = source.doubts().stream().map(Unmodelled::construct).toList();
    return target.doubts().stream()
        .filter(doubt -> !known.contains(doubt.construct()))
        .findFirst()
        .map(doubt -> "in the target, " + doubt);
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
    return source.bigEndian() == target.bigEndian()
        ? Optional.empty()
        : Optional.of("a change of byte order is not modelled");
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
    Set<String> others = new TreeSet<>();
    attributes.forEach(each -> others.addAll(each.others()));
    return others.isEmpty() ? type.toString() : type + " " + String.join(" ", others);
  }

  /**
   * Promises about what callees do to memory are not modelled. That is sound if the target makes no
   * new one: it makes the source's calls, so it breaks a promise only where the source does.
   */
  private static Optional<String> promises(IrFunction source, IrFunction target) {
    FunctionAttributes before = source.declaration().attributes();
    FunctionAttributes after = target.declaration().attributes();
    if (after.has(FunctionAttribute.SPECULATABLE) && !before.has(FunctionAttribute.SPECULATABLE)) {
      return Optional.of(
          new Unmodelled("a target that becomes speculatable", target.line()).toString());
    }
    Map<String, List<Instruction>> calls = new HashMap<>();
    for (Instruction instruction : source.instructions()) {
      if (isCall(instruction)) {
        calls
            .computeIfAbsent(instruction.call().callee().name(), name -> new ArrayList<>())
            .add(instruction);
      }
    }
    for (Instruction call : target.instructions()) {
      if (!isCall(call) && call.opcode() != Opcode.TRAP) {
        continue;
      }
      Set<String> added = promised(after);
      added.removeAll(promised(before));
      if (after.has(FunctionAttribute.MUSTPROGRESS)
          && !before.has(FunctionAttribute.MUSTPROGRESS)
          && !before.has(FunctionAttribute.WILLRETURN)
          && call.opcode() == Opcode.CALL
          && call.call().isPure()
          && !call.call().has(FunctionAttribute.WILLRETURN)) {
        added.add("mustprogress");
      }
      if (!added.isEmpty()) {
        return Optional.of(
            new Unmodelled("a call in a target that gains " + String.join(" ", added), call.line())
                .toString());
      }
      if (call.opcode() == Opcode.CALL
          && !calls.getOrDefault(call.call().callee().name(), List.of()).stream()
              .allMatch(other -> promisesNoMore(call, other))) {
        String callee = Names.global(call.call().callee().name());
        return Optional.of(
            new Unmodelled("a change in what is promised of " + callee, call.line()).toString());
      }
    }
    return Optional.empty();
  }

  private static boolean promisesNoMore(Instruction target, Instruction source) {
    Set<String> before = promised(source.call().attributes());
    before.addAll(promised(source.call().callee().attributes()));
    return before.containsAll(promised(target.call().attributes()))
        && before.containsAll(promised(target.call().callee().attributes()))
        && source.call().isPure() == target.call().isPure()
        && source.call().has(FunctionAttribute.READNONE)
            == target.call().has(FunctionAttribute.READNONE)
        && source.call().returnedArgument().equals(target.call().returnedArgument())
        && (!source.type().equals(target.type())
            || source.operands().size() != target.operands().size()
            || conventions(source).equals(conventions(target)));
  }

  private static List<String> conventions(Instruction call) {
    List<String> shapes = new ArrayList<>(List.of(shape(Type.VOID, call.resultAttributes())));
    for (int i = 0; i < call.operands().size(); i++) {
      shapes.add(shape(Type.VOID, call.operandAttributes(i)));
    }
    return shapes;
  }

  private static Set<String> promised(FunctionAttributes attributes) {
    Set<String> promises = new TreeSet<>(attributes.promises());
    if (attributes.has(FunctionAttribute.READNONE)) {
      promises.add("memory(none)");
    }
    if (attributes.has(FunctionAttribute.READNONE) || attributes.has(FunctionAttribute.READONLY)) {
      promises.add("memory(read)");
    }
    if (attributes.has(FunctionAttribute.SPECULATABLE)) {
      promises.add("speculatable");
    }
    return promises;
  }
}
