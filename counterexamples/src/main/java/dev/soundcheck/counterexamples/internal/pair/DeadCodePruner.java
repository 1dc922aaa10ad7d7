package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.shrink.AccessEdits;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Removes from an edited pair the instructions, arguments and globals that the edit has left
 * unread.
 */
final class DeadCodePruner {
  private final Set<String> keptInSource;
  private final Set<String> keptInTarget;

  /** Prepares for edits of {@code pair}. */
  DeadCodePruner(Pair pair) {
    keptInSource = risky(pair.source());
    keptInTarget = risky(pair.target());
  }

  Pair apply(Pair edited) {
    IrFunction source =
        AccessEdits.withoutUnusedGlobals(
            pruned(edited.source(), keptInSource, edited.target(), keptInTarget));
    IrFunction target =
        AccessEdits.withoutUnusedGlobals(
            pruned(edited.target(), keptInTarget, edited.source(), keptInSource));
    Set<String> used = Edits.used(source);
    used.addAll(Edits.used(target));
    Set<String> unread = new HashSet<>();
    List<Constant> arguments = new ArrayList<>();
    for (int i = 0; i < source.parameters().size(); i++) {
      Parameter parameter = source.parameters().get(i);
      // An attribute that only one side has may be the bug, though nothing reads the argument.
      if (used.contains(parameter.name()) || !parameter.equals(target.parameters().get(i))) {
        arguments.add(edited.inputs().arguments().get(i));
      } else {
        unread.add(parameter.name());
      }
    }
    Inputs inputs =
        AccessEdits.rename(
            edited.inputs(),
            name ->
                source.globals().containsKey(name) || target.globals().containsKey(name)
                    ? name
                    : "");
    return new Pair(source, target, inputs.withArguments(arguments))
        .edit(function -> Edits.withoutParameters(function, unread));
  }

  /** A load stays while the other side has it, or that side would seem to have invented it. */
  private static IrFunction pruned(
      IrFunction side, Set<String> kept, IrFunction other, Set<String> keptInOther) {
    Set<String> twins = loads(side);
    if (!twins.isEmpty()) {
      twins.retainAll(loads(Edits.withoutDead(other, keptInOther)));
    }
    twins.addAll(kept);
    return Edits.withoutDead(side, twins);
  }

  private static Set<String> loads(IrFunction function) {
    return function.instructions().stream()
        .filter(i -> i.opcode() == Opcode.LOAD)
        .map(Instruction::name)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /**
   * Returns the dead instructions that may be undefined behaviour. They are kept, since they may be
   * the bug.
   */
  private static Set<String> risky(IrFunction function) {
    Set<String> risky = new HashSet<>();
    for (Instruction instruction : function.instructions()) {
      if (instruction.opcode().isDivision()
          || instruction.opcode() == Opcode.LOAD
          || instruction.resultAttributes().stream().anyMatch(ValueAttributes::noundef)) {
        risky.add(instruction.name());
      }
    }
    if (!risky.isEmpty()) {
      risky.retainAll(Edits.dead(function, Set.of()));
    }
    return risky;
  }
}
