package dev.soundcheck.ir;

import java.util.List;

/**
 * A basic block: phis, then other instructions, then one terminator.
 *
 * @param label the name without {@code %}; a block written without one has its number
 * @param instructions in the order in which they run
 */
public record Block(String label, List<Instruction> instructions) {
  /** Copies the list. Only {@link Validator} checks the instructions. */
  public Block {
    instructions = List.copyOf(instructions);
  }

  /** Returns the phis at the start of the block. */
  public List<Instruction> phis() {
    int count = 0;
    while (count < instructions.size() && instructions.get(count).opcode() == Opcode.PHI) {
      count++;
    }
    return instructions.subList(0, count);
  }

  /** Returns the last instruction. The block must not be empty. */
  public Instruction terminator() {
    return instructions.get(instructions.size() - 1);
  }

  /** Returns the labels that the terminator names, in its order and with its repeats. */
  public List<String> successors() {
    return terminator().labels();
  }
}
