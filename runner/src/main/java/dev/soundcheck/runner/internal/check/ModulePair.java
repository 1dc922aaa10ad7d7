package dev.soundcheck.runner.internal.check;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrModule.Definition;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A refinement between two definitions, with what only their modules know: linkage, and the
 * declarations that the source does not call.
 *
 * @param interprocedural whether the target may rest on what the source's callers do
 */
public record ModulePair(
    IrModule before, Definition source, IrModule after, Definition target, boolean interprocedural)
    implements Claim {
  @Override
  public Result checkWith(Verifier verifier) {
    Refinement claim = new Refinement(source.function(), target.function());
    Result result = claim.checkWith(verifier);
    if (result.verdict() == Verdict.PROVED) {
      return changedLinkage()
          .or(() -> newlySpeculatable(claim.target()))
          .map(change -> Result.unsupported(change + " is not modelled"))
          .orElse(result);
    }
    if (result.verdict() != Verdict.REFUTED) {
      return result;
    }
    if (isRenumbered()) {
      return Result.unknown("unnamed functions were renumbered, so these may not be the same one");
    }
    return interprocedural && LocalCallers.areAllKnown(before, source)
        ? forSomeCaller(claim, result, verifier)
        : result;
  }

  /** A witness against a function of local linkage counts only if a caller can produce it. */
  private Result forSomeCaller(Refinement claim, Result found, Verifier verifier) {
    List<Refinement> calls = LocalCallers.asCalled(before, after, claim);
    for (Refinement called : calls) {
      Duration share = verifier.options().timeout().dividedBy(calls.size()).plusMillis(1);
      Result result =
          verifier.withOptions(verifier.options().toBuilder().timeout(share).build()).check(called);
      if (result.verdict() == Verdict.REFUTED) {
        return result;
      }
    }
    return Result.unknown(
        found.reason()
            + " on "
            + found.refutation().orElseThrow().inputs()
            + ", but "
            + Names.global(source.name())
            + " is "
            + source.linkage()
            + ", and no caller is known to show that; make it external to check it for all callers");
  }

  private Optional<String> changedLinkage() {
    return source.linkage().equals(target.linkage())
        ? Optional.empty()
        : Optional.of("a change of linkage from " + source.linkage() + " to " + target.linkage());
  }

  /** A target may add a speculatable call only on the word of the source's module. */
  private Optional<String> newlySpeculatable(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      if (instruction.opcode() == Opcode.CALL
          && instruction.call().has(FunctionAttribute.SPECULATABLE)) {
        String name = instruction.call().callee().name();
        Optional<Declaration> old = before.declaration(name);
        if (!old.equals(after.declaration(name))) {
          return Optional.of("a change in the declaration of " + Names.global(name));
        }
      }
    }
    return Optional.empty();
  }

  private boolean isRenumbered() {
    return isNumber(source.name()) && !numbers(before).equals(numbers(after));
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
