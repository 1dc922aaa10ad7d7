package dev.soundcheck.analysis;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The facts implied by the branches and assumes that dominate a program point, in a scoped table.
 * Conditions are pushed on the way down the dominator tree, and popped on the way up.
 *
 * <p>A condition is still about the register's present value: had the register been defined again
 * since, some path would lead here without passing the condition.
 */
final class DominatingConditions {
  /** Through how many operations a condition is propagated backwards to their operands. */
  private static final int DEEPEST = 3;

  /** A state of the table, to be restored later. */
  record Mark(int changes, boolean dead) {}

  private record Change(String name, @Nullable Bounds before) {}

  private final Definitions definitions;
  private final FunctionFacts knownFacts;
  private final Map<String, Bounds> local = new HashMap<>();
  private final List<Change> changes = new ArrayList<>();
  private boolean dead;

  DominatingConditions(Definitions definitions, FunctionFacts knownFacts) {
    this.definitions = definitions;
    this.knownFacts = knownFacts;
  }

  Mark mark() {
    return new Mark(changes.size(), dead);
  }

  void restore(Mark mark) {
    while (changes.size() > mark.changes()) {
      Change change = changes.remove(changes.size() - 1);
      local.compute(change.name(), (name, now) -> change.before());
    }
    dead = mark.dead();
  }

  /** Returns whether no execution that is free of undefined behaviour comes here. */
  boolean isDead() {
    return dead;
  }

  Bounds of(Operand operand) {
    if (dead) {
      return Bounds.empty(operand.type().width());
    }
    Bounds known = knownFacts.boundsOf(operand);
    Bounds here = operand instanceof Register register ? local.get(register.name()) : null;
    return here == null ? known : known.intersect(here);
  }

  /**
   * Like {@link #of}, but also reapplies the defining operation's transfer function, because the
   * conditions may have narrowed that operation's operands.
   */
  Bounds recomputed(Operand operand) {
    Bounds known = of(operand);
    return definitions
        .operation(operand)
        .filter(o -> o.operands().stream().anyMatch(this::isConstrained))
        .map(o -> known.intersect(Bounds.after(o, o.operands().stream().map(this::of).toList())))
        .orElse(known);
  }

  void add(List<KnownComparison> conditions) {
    add(conditions, (register, bounds) -> {});
  }

  /** Adds the conditions, and tells {@code listener} what they say of each register. */
  void add(List<KnownComparison> conditions, BiConsumer<Register, Bounds> listener) {
    for (KnownComparison condition : conditions) {
      for (KnownComparison side : List.of(condition, condition.swapped())) {
        Range allowed = Range.allowedBy(side.comparison(), of(side.right()).range());
        constrain(side.left(), Bounds.of(allowed), 0, listener);
      }
    }
  }

  private boolean isConstrained(Operand operand) {
    return operand instanceof Register register && local.containsKey(register.name());
  }

  /** The operand is not poison, so if no value is left for it, no execution comes here. */
  private void constrain(
      Operand operand, Bounds allowed, int depth, BiConsumer<Register, Bounds> listener) {
    Bounds now = of(operand).intersect(allowed);
    dead |= now.isEmpty();
    if (!(operand instanceof Register register)) {
      return;
    }
    listener.accept(register, allowed);
    changes.add(new Change(register.name(), local.put(register.name(), now)));
    Instruction source = definitions.operation(register).orElse(null);
    if (source != null && depth < DEEPEST && !dead) {
      undo(source, now).ifPresent(b -> constrain(source.operand(0), b, depth + 1, listener));
    }
  }

  /** Returns what a result that is not poison says of the first operand. */
  private Optional<Bounds> undo(Instruction source, Bounds result) {
    int width = source.operand(0).type().width();
    Bounds other = of(source.operand(source.operands().size() - 1));
    return switch (source.opcode()) {
      case ADD -> Optional.of(Bounds.after(Opcode.SUB, width, result, other));
      case SUB -> Optional.of(Bounds.after(Opcode.ADD, width, result, other));
      case XOR -> Optional.of(Bounds.after(Opcode.XOR, width, result, other));
      case ZEXT, SEXT -> Optional.of(Bounds.after(Opcode.TRUNC, width, result));
      case AND -> {
        KnownBits bits = result.bits();
        KnownBits kept = KnownBits.of(width, bits.zeros().and(other.bits().ones()), bits.ones());
        yield Optional.of(Bounds.of(Range.full(width), kept));
      }
      default -> Optional.empty();
    };
  }
}
