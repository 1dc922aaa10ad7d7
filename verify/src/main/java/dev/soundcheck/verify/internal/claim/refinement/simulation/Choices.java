package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.term.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Names what {@code freeze} and the float operations choose, so that the source can copy the
 * target. Each execution in the target has a variable of its own. The source may use any variable
 * of the same operation on the same operands, and guesses which.
 */
final class Choices {
  /**
   * @param era see {@link Joint#era}. The target passes each point at most once in an era.
   */
  private record Instance(Object operation, Object era, int number) {}

  private final Symbols symbols;
  private final Side target;
  private final Map<List<Object>, Integer> sourceCounts = new HashMap<>();
  private final Map<List<Object>, Integer> targetCounts = new HashMap<>();
  private final Map<Object, Instance> latestOfTarget = new HashMap<>();
  private final Map<List<Object>, Instance> ofTargetByName = new HashMap<>();

  Choices(Symbols symbols, Side target) {
    this.symbols = symbols;
    this.target = target;
  }

  /** Returns the variable for each part of one choice, by the part's name and width. */
  BiFunction<String, Integer, Term> next(
      Side side, Instruction instruction, Object operation, Object era) {
    Instance instance =
        side.isSource()
            ? guess(side, instruction, operation, era)
            : own(instruction, operation, era);
    return (part, width) -> symbols.variable(List.of(instance, part), width);
  }

  private Instance own(Instruction instruction, Object operation, Object era) {
    Instance instance =
        new Instance(operation, era, targetCounts.merge(List.of(operation, era), 1, Integer::sum));
    latestOfTarget.put(operation, instance);
    ofTargetByName.put(List.of(operation, instruction.name()), instance);
    return instance;
  }

  private Instance guess(Side source, Instruction instruction, Object operation, Object era) {
    boolean isNamed = !Names.isNumber(instruction.name());
    Instance hoisted =
        isNamed
            ? ofTargetByName.get(List.of(operation, instruction.name()))
            : latestOfTarget.get(operation);
    if (hoisted != null
        && !hoisted.era().equals(era)
        && (isNamed
            || count(target.loopAround(source.scope().blockOf(instruction.name())), instruction)
                < count(
                    source.loopAround(source.scope().blockOf(instruction.name())), instruction))) {
      return hoisted;
    }
    boolean isKept =
        isNamed
            ? target.scope().definition(instruction.name()).isPresent()
            : count(target.function().instructions(), instruction)
                >= count(source.function().instructions(), instruction);
    List<Object> key = List.of(operation, era);
    if (isKept) {
      return new Instance(operation, era, sourceCounts.merge(key, 1, Integer::sum));
    }
    return sourceCounts.containsKey(key)
        ? new Instance(operation, era, sourceCounts.get(key))
        : latestOfTarget.getOrDefault(operation, new Instance(operation, era, 1));
  }

  private static long count(List<Instruction> instructions, Instruction like) {
    return instructions.stream().filter(each -> each.opcode() == like.opcode()).count();
  }
}
