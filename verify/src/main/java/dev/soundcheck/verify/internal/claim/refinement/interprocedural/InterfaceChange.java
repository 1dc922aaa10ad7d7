package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * How the interface of a function has shrunk. The function's own check and the checks of its
 * callers all take the same one, so together they cover the change whichever parameters it names.
 *
 * @param kept for each new parameter, the position of the old one that it stands for
 * @param dropsResult whether no caller can depend on the result any longer
 */
record InterfaceChange(IrFunction old, IrFunction now, List<Integer> kept, boolean dropsResult) {
  /**
   * Relates two versions of a function.
   *
   * @param calls every use of the new version, if it is known to have no other
   */
  static Optional<InterfaceChange> of(
      IrFunction old, IrFunction now, Optional<List<ModuleUses.Site>> calls) {
    Declaration before = old.declaration();
    Declaration after = now.declaration();
    List<Integer> kept = keptParameters(old, now);
    boolean sameResult = before.returnType().equals(after.returnType());
    boolean isSame =
        sameResult
            && kept.size() == before.parameters().size()
            && before.attributes().convention().equals(after.attributes().convention());
    if (kept.size() != after.parameters().size()
        || before.variadic() != after.variadic()
        || (!isSame && (calls.isEmpty() || before.variadic()))
        || (!sameResult && !after.returnType().equals(Type.VOID))
        || before.attributes().has(FunctionAttribute.SPECULATABLE)
        || after.attributes().has(FunctionAttribute.SPECULATABLE)) {
      return Optional.empty();
    }
    boolean returnsNothing =
        !after.returnType().equals(Type.VOID)
            && now.instructions().stream()
                .filter(each -> each.opcode() == Opcode.RET)
                .noneMatch(
                    each ->
                        each.operand(0) instanceof Register
                            || Calls.isDefinedConstant(each.operand(0)))
            && calls
                .filter(
                    all ->
                        all.stream()
                            .noneMatch(
                                site ->
                                    site.isResultUsed()
                                        || Calls.forbidPoison(site.call().resultAttributes())))
                .isPresent()
            && !Calls.forbidPoison(List.of(after.result()))
            && after.parameters().stream().noneMatch(each -> each.attributes().returned());
    return Optional.of(new InterfaceChange(old, now, kept, !sameResult || returnsNothing));
  }

  /**
   * Parameters keep their names. Unnamed ones are renumbered, so there the unused ones are taken to
   * have gone.
   */
  private static List<Integer> keptParameters(IrFunction old, IrFunction now) {
    List<Integer> kept = new ArrayList<>();
    int spare = old.parameters().size() - now.parameters().size();
    for (int i = 0; i < old.parameters().size() && kept.size() < now.parameters().size(); i++) {
      Parameter ours = old.parameters().get(i);
      Parameter theirs = now.parameters().get(kept.size());
      boolean mayDrop = i - kept.size() < spare;
      boolean looksGone =
          ours.name().matches("\\d+")
              ? !Calls.uses(old, ours.register())
              : !ours.name().equals(theirs.name());
      if (ours.type().equals(theirs.type()) && !(mayDrop && looksGone)) {
        kept.add(i);
      }
    }
    return kept;
  }

  /** Returns the old function as it is compared: without a result that nobody uses. */
  IrFunction ownSource(IrFunction source) {
    return dropsResult ? withoutResult(source) : source;
  }

  /**
   * Returns the new function with the old convention, and with the lost parameters, which it
   * ignores.
   */
  IrFunction ownTarget(IrFunction target) {
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < old.parameters().size(); i++) {
      Parameter lost = old.parameters().get(i);
      // LLVM allows no null character in a name, so this one is fresh.
      parameters.add(
          kept.contains(i)
              ? target.parameters().get(kept.indexOf(i))
              : new Parameter("lost\0" + i, lost.type(), passing(lost.attributes())));
    }
    FunctionAttributes own = target.declaration().attributes();
    Set<String> promises = new TreeSet<>(own.promises());
    promises.remove(own.convention());
    Stream.of(old.declaration().attributes().convention())
        .filter(word -> !word.isEmpty())
        .forEach(promises::add);
    IrFunction widened =
        target.withDeclaration(
            target
                .declaration()
                .withParameters(parameters)
                .withAttributes(
                    new FunctionAttributes(own.modelled(), List.copyOf(promises), own.carried())));
    return dropsResult ? withoutResult(widened) : widened;
  }

  /** Returns a call of the old function without the lost arguments and the lost result. */
  Instruction sourceCall(Instruction call) {
    boolean isPlainSubset = !old.declaration().variadic();
    return withSharedCallee(
        call,
        isPlainSubset ? kept.stream().map(call::operand).toList() : call.operands(),
        isPlainSubset
            ? kept.stream().map(call.call().arguments()::get).toList()
            : call.call().arguments());
  }

  /** Returns a call of the new function as a call of the old one, which the new one refines. */
  Instruction targetCall(Instruction call) {
    return withSharedCallee(call, call.operands(), call.call().arguments());
  }

  private Instruction withSharedCallee(
      Instruction call, List<Operand> operands, List<ValueAttributes> arguments) {
    Declaration before = old.declaration();
    List<Parameter> parameters = new ArrayList<>();
    for (int position : kept) {
      Parameter parameter = before.parameters().get(position);
      // An argument that the callee never uses may have become poison.
      parameters.add(
          new Parameter(
              "",
              parameter.type(),
              isIgnored(position) ? passing(parameter.attributes()) : parameter.attributes()));
    }
    Declaration shared = before.withParameters(parameters);
    Declaration callee = dropsResult ? withoutResult(shared) : withNewLimits(shared);
    Instruction edited = call.withOperands(operands);
    if (!dropsResult) {
      return edited.withDetail(
          new Detail.Call(callee, call.call().result(), arguments, call.call().attributes()));
    }
    return edited
        .withName("")
        .withType(Type.VOID)
        .withFlags(Set.of())
        .withMetadata(
            new Metadata(ValueAttributes.NONE, List.of(), false, call.metadata().carried()))
        .withDetail(
            new Detail.Call(
                callee,
                ValueAttributes.NONE,
                arguments.stream().map(InterfaceChange::notReturned).toList(),
                call.call().attributes()));
  }

  /**
   * Both sides get one reply, which is the new function's. The old one can give a reply that this
   * refines, so the caller may rely on what the new one promises of its result.
   */
  private Declaration withNewLimits(Declaration callee) {
    return new Declaration(
        callee.name(),
        callee.returnType(),
        Calls.withLimitsOf(callee.result(), now.declaration().result()),
        callee.parameters(),
        callee.variadic(),
        callee.attributes());
  }

  /**
   * Returns whether the new function does the same for every value of an old parameter, even
   * poison.
   */
  boolean isIgnored(int position) {
    Parameter parameter = now.parameters().get(kept.indexOf(position));
    return now.unmodelled().isEmpty()
        && !Calls.uses(now, parameter.register())
        && !Calls.forbidPoison(List.of(parameter.attributes()))
        && !parameter.attributes().returned();
  }

  /** Returns only the attributes that say how a value is passed. */
  static ValueAttributes passing(ValueAttributes all) {
    Set<String> words = PointerAttributes.of(List.of(all)).passing();
    List<String> others =
        all.others().stream()
            .filter(word -> words.contains(word) || word.equals("byval") || word.equals("sret"))
            .toList();
    return new ValueAttributes(false, List.of(), false, others, 0, all.pointee());
  }

  private static IrFunction withoutResult(IrFunction function) {
    return Calls.map(
            function, each -> each.opcode() == Opcode.RET ? each.withOperands(List.of()) : each)
        .withDeclaration(withoutResult(function.declaration()));
  }

  private static Declaration withoutResult(Declaration function) {
    List<Parameter> parameters =
        function.parameters().stream()
            .map(each -> new Parameter(each.name(), each.type(), notReturned(each.attributes())))
            .toList();
    return new Declaration(
        function.name(),
        Type.VOID,
        ValueAttributes.NONE,
        parameters,
        function.variadic(),
        function.attributes());
  }

  private static ValueAttributes notReturned(ValueAttributes all) {
    return new ValueAttributes(
        all.noundef(), all.ranges(), false, all.others(), all.nofpclass(), all.pointee());
  }
}
