package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.rewrite.internal.edit.Edit;
import dev.soundcheck.rewrite.internal.edit.InstructionNode;
import dev.soundcheck.rewrite.internal.edit.MutableFunction;
import dev.soundcheck.rewrite.internal.place.GlobalCodeMotion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Carries out an {@link dev.soundcheck.rewrite.internal.edit.Edit}. */
final class EditApplier {
  /** Use counts above this decide no match, so their change is no reason to look again. */
  private static final int FEW_USES = 2;

  private final MutableFunction body;
  private final Consumer<InstructionNode> touched;

  /** Makes an editor that reports each instruction worth another look, the most urgent last. */
  EditApplier(MutableFunction body, Consumer<InstructionNode> touched) {
    this.body = body;
    this.touched = touched;
  }

  static boolean isCandidate(MutableFunction body, InstructionNode cell) {
    return !cell.removed
        && cell.opcode() != Opcode.PHI
        && Effects.isPure(cell.instruction())
        && !body.uses(cell.instruction().name()).isEmpty()
        && body.isReachable(cell);
  }

  /** Returns whether the edit was made, as it is unless a new instruction has no place. */
  boolean apply(Rewrite rewrite, Edit edit, Instruction root) {
    check(rewrite, edit);
    // A new value must dominate the instruction that it replaces, not just that one's users. Were
    // it sunk into a cycle, a freeze would choose afresh where there had been one value.
    Map<String, List<InstructionNode>> needs = new HashMap<>();
    edit.added().forEach(instruction -> needs.put(instruction.name(), new ArrayList<>()));
    Map<Operand, Register> renamed = new HashMap<>();
    Map<Register, InstructionNode> replaced = new LinkedHashMap<>();
    edit.replacements()
        .forEach(
            (old, value) -> {
              InstructionNode cell = Objects.requireNonNull(body.cell(old));
              replaced.put(old, cell);
              if (value instanceof Register register && needs.containsKey(register.name())) {
                needs.get(register.name()).add(cell);
                renamed.putIfAbsent(register, old);
              }
            });
    Map<String, InstructionNode> places;
    try {
      places = GlobalCodeMotion.place(body, edit.added(), needs);
    } catch (GlobalCodeMotion.NoPlace e) {
      return false;
    }
    UnaryOperator<Operand> rename = o -> renamed.containsKey(o) ? renamed.get(o) : o;
    List<InstructionNode> added = new ArrayList<>();
    for (Instruction i : edit.added()) {
      Instruction instruction =
          new Instruction(
              i.opcode(),
              renamed.getOrDefault(i.result(), i.result()).name(),
              i.type(),
              i.operands().stream().map(rename).toList(),
              i.flags(),
              i.detail(),
              i.metadata(),
              root.line());
      added.add(body.insert(instruction, Objects.requireNonNull(places.get(i.name()))));
    }
    List<InstructionNode> users = new ArrayList<>();
    edit.replacements()
        .forEach(
            (old, value) -> {
              body.uses(old.name()).forEach(slot -> users.add(slot.cell()));
              if (!rename.apply(value).equals(old)) {
                body.replaceUses(old.name(), rename.apply(value));
              }
            });
    removeWithUnusedOperands(replaced.values());
    users.forEach(touched);
    added.forEach(touched);
    return true;
  }

  private void removeWithUnusedOperands(Collection<InstructionNode> cells) {
    Deque<InstructionNode> dead = new ArrayDeque<>(cells);
    while (!dead.isEmpty()) {
      InstructionNode cell = dead.pop();
      if (cell.removed) {
        continue;
      }
      body.remove(cell);
      for (Operand operand : cell.instruction().operands()) {
        InstructionNode definition = body.cell(operand);
        if (definition == null || definition.opcode() == Opcode.PHI) {
          continue;
        }
        Set<MutableFunction.Slot> uses = body.uses(definition.instruction().name());
        if (uses.isEmpty() && Effects.isPure(definition.instruction())) {
          dead.add(definition);
        } else if (uses.size() <= FEW_USES) {
          uses.forEach(slot -> touched.accept(slot.cell()));
        }
      }
    }
  }

  private void check(Rewrite rewrite, Edit edit) {
    Set<Operand> fresh = new HashSet<>();
    Predicate<Operand> readable =
        operand ->
            !(operand instanceof Register register)
                || fresh.contains(register)
                || (body.defines(register.name()) && !edit.replacements().containsKey(register));
    for (Instruction instruction : edit.added()) {
      if (!Effects.isPure(instruction)
          || !instruction.operands().stream().allMatch(readable)
          || body.defines(instruction.name())
          || !fresh.add(instruction.result())) {
        throw new IllegalArgumentException(
            rewrite.name()
                + " adds "
                + instruction.result()
                + ", which must be pure, freshly named, and read only values that stay");
      }
    }
    edit.replacements()
        .forEach(
            (old, value) -> {
              InstructionNode cell = body.cell(old);
              if (cell == null
                  || !Effects.isPure(cell.instruction())
                  || !body.isReachable(cell)
                  || !readable.test(value)
                  || !value.type().equals(cell.instruction().type())) {
                throw new IllegalArgumentException(
                    rewrite.name() + " cannot replace " + old + " with " + value);
              }
            });
  }
}
