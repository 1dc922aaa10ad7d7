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
 * Renames a target after its source, so that what the two share is the same text. Whatever it
 * guesses, a renaming changes no meaning.
 */
final class Alignment {
  private final IrFunction source;
  private final IrFunction target;
  private final Map<String, Instruction> ours = new HashMap<>();
  private final Map<String, Instruction> theirs = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  private Alignment(IrFunction source, IrFunction target) {
    this.source = source;
    this.target = target;
    source.instructions().stream()
        .filter(Instruction::hasResult)
        .forEach(i -> ours.put(i.name(), i));
    target.instructions().stream()
        .filter(Instruction::hasResult)
        .forEach(i -> theirs.put(i.name(), i));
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

  /** A pass keeps names, but numbers shift, so numbered blocks are matched along the branches. */
  private void matchBlocks() {
    match(source.entry().label(), target.entry().label());
    Set<String> labels = source.blocks().stream().map(Block::label).collect(Collectors.toSet());
    for (Block block : target.blocks()) {
      if (!isNumber(block.label()) && labels.contains(block.label())) {
        match(block.label(), block.label());
      }
    }
    for (Block block : new ControlFlow(target).reversePostOrder()) {
      String twin = names.get(block.label());
      List<String> successors = twin == null ? List.of() : source.block(twin).successors();
      for (int i = 0;
          successors.size() == block.successors().size() && i < successors.size();
          i++) {
        match(successors.get(i), block.successors().get(i));
      }
    }
  }

  /** Matches what is computed in the same way from values that are matched already. */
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
      Deque<String> twins = instruction.hasResult() ? forms.get(form) : null;
      if (twins != null && !twins.isEmpty()) {
        match(
            twins.remove(instruction.name()) ? instruction.name() : twins.remove(),
            instruction.name());
      }
    }
  }

  /** A name is trusted if the operation is the same, since a pass may hand it to another value. */
  private void matchByName() {
    for (Instruction instruction : target.instructions()) {
      Instruction twin = ours.get(instruction.name());
      if (twin != null && !isNumber(twin.name()) && isSameOperation(twin, instruction)) {
        match(twin.name(), twin.name());
      }
    }
  }

  /** Matches what plays the same part: the operands of the same operation, from the effects up. */
  private void matchByUse() {
    Deque<List<Instruction>> users = new ArrayDeque<>();
    for (Block block : target.blocks()) {
      String twin = names.get(block.label());
      List<Instruction> first = twin == null ? List.of() : effects(source.block(twin));
      List<Instruction> second = effects(block);
      for (int back = 1; back <= Math.min(first.size(), second.size()); back++) {
        users.add(List.of(first.get(first.size() - back), second.get(second.size() - back)));
      }
    }
    for (Instruction instruction : target.instructions()) {
      Instruction twin = ours.get(names.get(instruction.name()));
      if (twin != null) {
        users.add(List.of(twin, instruction));
      }
    }
    while (!users.isEmpty()) {
      List<Instruction> pair = users.remove();
      for (int i = 0;
          isSameOperation(pair.get(0), pair.get(1)) && i < pair.get(0).operands().size();
          i++) {
        Instruction a = pair.get(0).operand(i) instanceof Register r ? ours.get(r.name()) : null;
        Instruction b = pair.get(1).operand(i) instanceof Register r ? theirs.get(r.name()) : null;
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

  /** What is not matched keeps its name, unless a match has taken that. */
  private Map<String, String> complete() {
    Set<String> all = new TreeSet<>(Edits.canonicalNames(target).keySet());
    all.forEach(name -> match(name, name));
    for (String name : all) {
      for (int copy = 1; !names.containsKey(name); copy++) {
        String fresh = (isNumber(name) ? "t" : name + ".") + copy;
        if (!ours.containsKey(fresh)) {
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
