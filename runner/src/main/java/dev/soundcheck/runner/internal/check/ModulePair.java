package dev.soundcheck.runner.internal.check;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.Abi;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrModule.Definition;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.calls.DefinedCallees;
import dev.soundcheck.verify.internal.claim.refinement.calls.KnownFunctions;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.ModuleChange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A refinement between two definitions, with what only their modules know: linkage, and the
 * declarations that the source does not call.
 *
 * @param scope what the target may rest on, beside the source
 */
public record ModulePair(
    ModuleChange modules, Definition source, Definition target, PassScope scope) implements Claim {
  /** A reason is one line, which has no room for the contents of memory. */
  private static final int LONGEST_INPUTS = 100;

  /** Makes a pair that is checked on its own. */
  public ModulePair(
      IrModule before,
      Definition source,
      IrModule after,
      Definition target,
      boolean interprocedural) {
    this(
        new ModuleChange(before, after, interprocedural, name -> false),
        source,
        target,
        interprocedural ? PassScope.MODULE : PassScope.FUNCTION);
  }

  private IrModule before() {
    return modules.before();
  }

  private IrModule after() {
    return modules.after();
  }

  @Override
  public Result checkWith(Verifier verifier) {
    Refinement claim = new Refinement(source.function(), target.function());
    Result result = new CalleeSearch(modules, verifier).check(claim);
    if (result.verdict() == Verdict.PROVED) {
      return changedLinkage()
          .or(() -> changedCallee(claim.target()))
          .map(change -> Result.unsupported(change + " is not modelled"))
          .orElse(result);
    }
    if (result.verdict() != Verdict.REFUTED) {
      return result.verdict() == Verdict.UNSUPPORTED
          ? interproceduralChange(claim).map(Result::unknown).orElse(result)
          : result;
    }
    Optional<String> excuse =
        scope == PassScope.FUNCTION ? Optional.empty() : PrivateVariables.excuse(result);
    if (excuse.isPresent()) {
      return Result.unknown(excuse.get());
    }
    if (isRenumbered(claim)) {
      return Result.unknown("unnamed functions were renumbered, so these may not be the same one");
    }
    // A pass that makes a function local may go on to rely on its callers.
    if (changedLinkage().isPresent()
        && LocalCallers.isLocal(target)
        && !LocalCallers.isLocal(source)) {
      return Result.unsupported(changedLinkage().orElseThrow() + " is not modelled");
    }
    return scope != PassScope.FUNCTION && LocalCallers.areAllKnown(before(), source)
        ? forSomeCaller(claim, result, verifier)
        : result;
  }

  /** Returns what a pass has changed in a local function or variable together with its users. */
  private Optional<String> interproceduralChange(Refinement claim) {
    if (scope == PassScope.FUNCTION) {
      return Optional.empty();
    }
    return PrivateVariables.changed(claim)
        .or(
            () ->
                Stream.concat(
                        Stream.of(source.name()),
                        DefinedCallees.calledBy(claim.source(), before()).stream())
                    .filter(this::hasNewSignature)
                    .findFirst()
                    .map(name -> "the signature of " + Names.global(name)))
        .map(
            what ->
                what
                    + " changed together with its users, and that is not proved one function at a time");
  }

  private boolean hasNewSignature(String name) {
    return before().definition(name).filter(LocalCallers::isLocal).isPresent()
        && Stream.of(before(), after())
                .flatMap(module -> module.definition(name).stream())
                .filter(definition -> definition.error().isEmpty())
                .map(definition -> definition.function().declaration())
                .map(function -> List.of(type(function), function.attributes().convention()))
                .distinct()
                .count()
            > 1;
  }

  /** A witness against a function of local linkage counts only if a caller can produce it. */
  private Result forSomeCaller(Refinement claim, Result found, Verifier verifier) {
    List<Refinement> calls = LocalCallers.asCalled(before(), after(), claim);
    for (Refinement called : calls) {
      Duration share = verifier.options().timeout().dividedBy(calls.size()).plusMillis(1);
      Verifier limited =
          verifier.withOptions(verifier.options().toBuilder().timeout(share).build());
      Result result = new CalleeSearch(modules, limited).check(called);
      if (result.verdict() == Verdict.REFUTED) {
        return result;
      }
    }
    String inputs = found.refutation().orElseThrow().inputs().toString();
    return Result.unknown(
        found.reason()
            + (inputs.length() > LONGEST_INPUTS ? "" : " on " + inputs)
            + ", but "
            + Names.global(source.name())
            + " is "
            + source.linkage()
            + ", and no caller is known to show that; make it external to check it for all callers");
  }

  /** Two functions of different names only stand for a fold, so their linkage says nothing. */
  private Optional<String> changedLinkage() {
    return source.linkage().equals(target.linkage()) || !source.name().equals(target.name())
        ? Optional.empty()
        : Optional.of("a change of linkage from " + source.linkage() + " to " + target.linkage());
  }

  /** Returns the first callee of the target that the source's module knows as something else. */
  private Optional<String> changedCallee(IrFunction function) {
    return calls(function)
        .filter(call -> isRedeclared(call, function))
        .findFirst()
        .map(call -> "a change in the declaration of " + Names.global(call.call().callee().name()));
  }

  /**
   * A target may add a call to a speculatable or a C function only on the word of the source's
   * module. A call that is mistyped in either module does not show its callee's type.
   */
  private boolean isRedeclared(Instruction call, IrFunction caller) {
    String name = call.call().callee().name();
    Optional<Declaration> old = before().declaration(name);
    Optional<Declaration> now = after().declaration(name);
    // A definition that calls others may keep that promise only by the very call that is added.
    if (call.call().has(FunctionAttribute.SPECULATABLE) && (!old.equals(now) || mayRecurse(name))) {
      return true;
    }
    boolean wasOrdinary =
        before().definition(name).isPresent()
            || old.filter(
                    callee ->
                        callee.attributes().has(FunctionAttribute.NOBUILTIN)
                            || !callee.attributes().convention().isEmpty())
                .isPresent();
    boolean isBuiltin =
        LibraryFunction.calledBy(call).isPresent()
            || (KnownFunctions.isDeclaredBy(call, caller) && !old.equals(now));
    return (wasOrdinary && isBuiltin)
        || (old.isPresent() && !old.map(ModulePair::type).equals(now.map(ModulePair::type)));
  }

  private boolean mayRecurse(String name) {
    return after()
        .definition(name)
        .filter(
            callee ->
                callee.error().isPresent()
                    || !DefinedCallees.calledBy(callee.function(), after()).isEmpty())
        .isPresent();
  }

  private static List<Object> type(Declaration callee) {
    return List.of(
        callee.returnType(),
        callee.parameters().stream().map(Parameter::type).toList(),
        callee.variadic(),
        Abi.of(callee.attributes()));
  }

  /** Returns whether a number may name another function in each module. */
  private boolean isRenumbered(Refinement claim) {
    return (isNumber(source.name()) && !numbers(before()).equals(numbers(after())))
        || (!numbered(claim.source()).allMatch(name -> after().declaration(name).isPresent())
            && numbered(claim.target()).findAny().isPresent());
  }

  private static Stream<String> numbered(IrFunction function) {
    return calls(function).map(call -> call.call().callee().name()).filter(ModulePair::isNumber);
  }

  private static Stream<Instruction> calls(IrFunction function) {
    return function.instructions().stream().filter(i -> i.opcode() == Opcode.CALL);
  }

  private static List<String> numbers(IrModule module) {
    return module.definitions().stream()
        .map(Definition::name)
        .filter(ModulePair::isNumber)
        .toList();
  }

  private static boolean isNumber(String name) {
    return name.chars().allMatch(Character::isDigit);
  }
}
