package dev.soundcheck.rewrite.internal.edit;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instruction in a {@link MutableFunction}, linked to its neighbours. It also names the point
 * before it.
 */
public final class InstructionNode {
  private static final long GAP = 1 << 20;

  public final String block;
  public @Nullable InstructionNode previous;
  public @Nullable InstructionNode next;
  public boolean removed;
  public boolean queued;

  private long order;
  private Instruction instruction;

  /** The operands since one was changed, so that changing all of a wide phi's takes linear time. */
  private @Nullable List<Operand> edited;

  InstructionNode(String block, Instruction instruction) {
    this.block = block;
    this.instruction = instruction;
  }

  public Instruction instruction() {
    if (edited != null) {
      instruction = instruction.withOperands(edited);
      edited = null;
    }
    return instruction;
  }

  public Opcode opcode() {
    return instruction.opcode();
  }

  void setOperand(int index, Operand operand) {
    if (edited == null) {
      edited = new ArrayList<>(instruction.operands());
    }
    edited.set(index, operand);
  }

  /** Returns whether this comes before {@code other}, which is in the same block. */
  public boolean precedes(InstructionNode other) {
    return order < other.order;
  }

  void linkAfter(InstructionNode last) {
    last.next = this;
    previous = last;
    order = last.order + GAP;
  }

  void linkBefore(InstructionNode successor) {
    previous = successor.previous;
    next = successor;
    successor.previous = this;
    if (previous == null) {
      order = successor.order - GAP;
      return;
    }
    previous.next = this;
    // Dietz and Sleator's rule: spread the fewest cells whose keys have room for their number
    // squared. That costs an amortised logarithm, where renumbering the block would be linear.
    long base = previous.order;
    long count = 2;
    InstructionNode end = successor;
    while (end != null && end.order - base <= count * count) {
      end = end.next;
      count++;
    }
    long step = end == null ? GAP : (end.order - base) / count;
    InstructionNode cell = this;
    for (int i = 1; i < count && cell != null; i++) {
      cell.order = base + i * step;
      cell = cell.next;
    }
  }

  void unlink() {
    removed = true;
    if (previous != null) {
      previous.next = next;
    }
    if (next != null) {
      next.previous = previous;
    }
  }
}
