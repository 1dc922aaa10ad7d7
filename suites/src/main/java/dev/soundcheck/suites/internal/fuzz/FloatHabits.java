package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.DenormalMode;
import dev.soundcheck.suites.internal.SameCode;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Recognises two departures from the LangRef that run through many of LLVM's float folds. Each is
 * reported as one cause, whatever the operations, so that rarer causes stand out. The test is to
 * take away what the fold overlooked, and see that the pair no longer fails.
 */
final class FloatHabits {
  private FloatHabits() {}

  /** Returns the habit that explains why {@code pair} fails, if one does. */
  static Optional<String> behind(Refinement pair, Verifier verifier) {
    if (isMendedBy(FloatHabits::withoutDenormalMode, pair, verifier)) {
      return Optional.of("a fold that overlooks the denormal mode");
    }
    // An nsz that the pass put on another instruction stays, as that is a mistake of its own.
    Set<List<?>> kept = withNsz(pair.source());
    kept.retainAll(withNsz(pair.target()));
    return isMendedBy(function -> withoutNsz(function, kept), pair, verifier)
        ? Optional.of("a fold that relies on the sign of a zero from nsz")
        : Optional.empty();
  }

  private static boolean isMendedBy(
      UnaryOperator<IrFunction> edit, Refinement pair, Verifier verifier) {
    IrFunction source = edit.apply(pair.source());
    return !SameCode.in(source, pair.source())
        && verifier.check(new Refinement(source, edit.apply(pair.target()))).verdict()
            == Verdict.PROVED;
  }

  private static IrFunction withoutDenormalMode(IrFunction function) {
    FunctionAttributes old = function.declaration().attributes();
    Map<String, String> carried = new HashMap<>(old.carried());
    carried.remove(DenormalMode.ATTRIBUTE);
    carried.remove(DenormalMode.FLOAT_ATTRIBUTE);
    FunctionAttributes attributes = new FunctionAttributes(old.modelled(), old.promises(), carried);
    return function.withDeclaration(function.declaration().withAttributes(attributes));
  }

  private static Set<List<?>> withNsz(IrFunction function) {
    return function.instructions().stream()
        .filter(instruction -> instruction.has(Flag.NSZ))
        .map(FloatHabits::identity)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Returns what an instruction keeps if a pass leaves it in place. */
  private static List<?> identity(Instruction instruction) {
    return List.of(instruction.name(), instruction.opcode());
  }

  private static IrFunction withoutNsz(IrFunction function, Set<List<?>> among) {
    UnaryOperator<Instruction> edit =
        instruction -> {
          Set<Flag> flags = new HashSet<>(instruction.flags());
          flags.remove(Flag.NSZ);
          return among.contains(identity(instruction)) ? instruction.withFlags(flags) : instruction;
        };
    return function.withBlocks(
        function.blocks().stream()
            .map(
                block -> new Block(block.label(), block.instructions().stream().map(edit).toList()))
            .toList());
  }
}
