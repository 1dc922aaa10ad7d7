package dev.soundcheck.counterexamples.internal.pair;

import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Register;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Renames the target's values and blocks after the source's, so that shared instructions are equal.
 * The matching is heuristic, but renaming never changes the meaning.
 */
final class Alignment {
  private final IrFunction source;
  private final IrFunction target;
  private final Map<String, Instruction> sourceValues = new HashMap<>();
  private final Map<String, Instruction> targetValues = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  private Alignment(IrFunction source, IrFunction target) {
    this.source = source;
    this.target = target;
    source.instructions().stream()
        .filter(Instruction::hasResult)
        .forEach(i -> sourceValues.put(i.name(), i));
    target.instructions().stream()
        .filter(Instruction::hasResult)
        .forEach(i -> targetValues.put(i.name(), i));
  }

  /**
   * Returns the pair with its target renamed, and with no line numbers to tell instructions apart.
   */
  static Pair of(IrFunction source, IrFunction target, Inputs inputs) {
    Pair pair = new Pair(source, target, inputs).edit(Edits::withoutLines);
    Alignment alignment = new Alignment(pair.source(), pair.target());
    for (int i = 0; i < source.parameters().size(); i++) {
      alignment.match(source.parameters().get(i).name(), target.parameters().get(i).name());
    }
    alignment.matchBlocks();
    alignment.matchEqualValues();
    alignment.matchByName();
    alignment.matchByUse();
    return new Pair(pair.source(), Edits.rename(pair.target(), alignment.complete()), inputs);
  }

  private boolean match(String inSource, String inTarget) {
    if (names.containsKey(inTarget) || !taken.add(inSource)) {
      return false;
    }
    names.put(inTarget, inSource);
    return true;
  }

  /**
   * Matches named blocks by name. A pass renumbers unnamed blocks, so those are matched along the
   * edges of the CFG.
   */
  private void matchBlocks() {
    match(source.entry().label(), target.entry().label());
    Set<String> labels = source.blocks().stream().map(Block::label).collect(Collectors.toSet());
    for (Block block : target.blocks()) {
      if (!isNumber(block.label()) && labels.contains(block.label())) {
        match(block.label(), block.label());
      }
    }
    for (Block block : new ControlFlow(target).reversePostOrder()) {
      String counterpart = names.get(block.label());
      List<String> successors =
          counterpart == null ? List.of() : source.block(counterpart).successors();
      for (int i = 0;
          successors.size() == block.successors().size() && i < successors.size();
          i++) {
        match(successors.get(i), block.successors().get(i));
      }
    }
  }

  /** Value numbering: matches equal operations on operands that are already matched. */
  private void matchEqualValues() {
    Map<Instruction, Deque<String>> forms = new HashMap<>();
    for (Instruction instruction : source.instructions()) {
      if (instruction.hasResult()) {
        forms
            .computeIfAbsent(instruction.withName(""), form -> new ArrayDeque<>())
            .add(instruction.name());
      }
    }
    for (Instruction instruction : target.instructions()) {
      Instruction form =
          Edits.rename(instruction, name -> names.getOrDefault(name, "")).withName("");
      Deque<String> counterparts = instruction.hasResult() ? forms.get(form) : null;
      if (counterparts != null && !counterparts.isEmpty()) {
        match(
            counterparts.remove(instruction.name()) ? instruction.name() : counterparts.remove(),
            instruction.name());
      }
    }
  }

  /**
   * Matches by name, but only for the same operation, since a pass may give the name to another
   * value.
   */
  private void matchByName() {
    for (Instruction instruction : target.instructions()) {
      Instruction counterpart = sourceValues.get(instruction.name());
      if (counterpart != null
          && !isNumber(counterpart.name())
          && isSameOperation(counterpart, instruction)) {
        match(counterpart.name(), counterpart.name());
      }
    }
  }

  /**
   * Matches corresponding operands of matched operations, starting from side effects and
   * terminators.
   */
  private void matchByUse() {
    Deque<List<Instruction>> users = new ArrayDeque<>();
    for (Block block : target.blocks()) {
      String counterpart = names.get(block.label());
      List<Instruction> first =
          counterpart == null ? List.of() : effects(source.block(counterpart));
      List<Instruction> second = effects(block);
      for (int back = 1; back <= Math.min(first.size(), second.size()); back++) {
        users.add(List.of(first.get(first.size() - back), second.get(second.size() - back)));
      }
    }
    for (Instruction instruction : target.instructions()) {
      Instruction counterpart = sourceValues.get(names.get(instruction.name()));
      if (counterpart != null) {
        users.add(List.of(counterpart, instruction));
      }
    }
    while (!users.isEmpty()) {
      List<Instruction> pair = users.remove();
      for (int i = 0;
          isSameOperation(pair.get(0), pair.get(1)) && i < pair.get(0).operands().size();
          i++) {
        Instruction a =
            pair.get(0).operand(i) instanceof Register r ? sourceValues.get(r.name()) : null;
        Instruction b =
            pair.get(1).operand(i) instanceof Register r ? targetValues.get(r.name()) : null;
        if (a != null && b != null && a.type().equals(b.type()) && match(a.name(), b.name())) {
          users.add(List.of(a, b));
        }
      }
    }
  }

  private static List<Instruction> effects(Block block) {
    return block.instructions().stream().filter(instruction -> !instruction.hasResult()).toList();
  }

  private static boolean isSameOperation(Instruction a, Instruction b) {
    return a.opcode() == b.opcode()
        && a.type().equals(b.type())
        && a.operands().size() == b.operands().size()
        && (a.detail() instanceof Detail.Labels || a.detail().equals(b.detail()));
  }

  /** An unmatched value keeps its name, unless a matched value has taken that name. */
  private Map<String, String> complete() {
    Set<String> all = new TreeSet<>(Edits.canonicalNames(target).keySet());
    all.forEach(name -> match(name, name));
    for (String name : all) {
      for (int copy = 1; !names.containsKey(name); copy++) {
        String fresh = (isNumber(name) ? "t" : name + ".") + copy;
        if (!sourceValues.containsKey(fresh)) {
          match(fresh, name);
        }
      }
    }
    return names;
  }

  static boolean isNumber(String name) {
    return !name.isEmpty() && name.chars().allMatch(c -> c >= '0' && c <= '9');
  }
}
