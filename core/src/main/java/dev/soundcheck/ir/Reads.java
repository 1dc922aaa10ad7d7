package dev.soundcheck.ir;

import java.util.ArrayList;
import java.util.List;

/**
 * Says how often an instruction reads each operand, which matters when the operand is undef.
 *
 * <p>Each operand is read once, except by a shuffle: one that copies a lane to several places reads
 * its operand again for each copy, so the copies of an undef lane may differ.
 */
public final class Reads {
  private static final List<List<Integer>> ONCE_EACH =
      List.of(List.of(), List.of(0), List.of(0, 1), List.of(0, 1, 2));

  /**
   * Where a lane of a shuffle's result comes from.
   *
   * @param read the position in {@link #of}, or -1 for a poison lane
   */
  public record Element(int read, int lane) {}

  private Reads() {}

  /** Returns, in order, the operand of each read by an instruction that only computes a value. */
  public static List<Integer> of(Instruction instruction) {
    if (instruction.opcode() != Opcode.SHUFFLE) {
      return ONCE_EACH.get(instruction.operands().size());
    }
    List<Integer> reads = new ArrayList<>();
    plan(instruction, reads);
    return reads;
  }

  /** Returns where each lane of a shuffle's result comes from. */
  public static List<Element> elements(Instruction shuffle) {
    return plan(shuffle, new ArrayList<>());
  }

  private static List<Element> plan(Instruction shuffle, List<Integer> reads) {
    int lanes = shuffle.operand(0).type().laneWidths().size();
    int[] copies = new int[2 * lanes];
    List<List<Integer>> readsOfOperand = List.of(new ArrayList<>(), new ArrayList<>());
    List<Element> elements = new ArrayList<>();
    for (int index : shuffle.indices()) {
      if (index < 0) {
        elements.add(new Element(-1, 0));
        continue;
      }
      List<Integer> earlier = readsOfOperand.get(index / lanes);
      int copy = copies[index]++;
      if (copy == earlier.size()) {
        earlier.add(reads.size());
        reads.add(index / lanes);
      }
      elements.add(new Element(earlier.get(copy), index % lanes));
    }
    return elements;
  }
}
