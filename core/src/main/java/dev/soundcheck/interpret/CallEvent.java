package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A call to a declared function.
 *
 * @param instruction the call
 * @param arguments what the callee saw of each
 * @param epoch how many calls with side effects came before, which is the position of such a call
 *     among them; always 0 for a callee that reads at most through its arguments
 * @param memory the blocks that the callee may read or is passed, with poison for what it may not
 *     read
 */
public record CallEvent(
    Instruction instruction, List<Observation> arguments, int epoch, List<MemoryBlock> memory) {
  /**
   * Copies the list.
   *
   * @throws IllegalArgumentException if the instruction is no call, or the epoch is negative
   */
  public CallEvent {
    if (instruction.opcode() != Opcode.CALL) {
      throw new IllegalArgumentException("expected a call, not " + instruction.opcode());
    }
    if (epoch < 0) {
      throw new IllegalArgumentException("an epoch must not be negative: " + epoch);
    }
    arguments = List.copyOf(arguments);
    memory = List.copyOf(memory);
  }

  /** Makes a call that sees no memory. */
  public CallEvent(Instruction instruction, List<Observation> arguments, int epoch) {
    this(instruction, arguments, epoch, List.of());
  }

  /** Returns the name of the function called. */
  public String callee() {
    return instruction.call().callee().name();
  }

  /** Returns whether the callee has no side effect, apart from writes through its arguments. */
  public boolean isPure() {
    return !CallAccess.isEvent(instruction.call());
  }

  /** Returns the first reading of each argument. */
  public List<Constant> values() {
    return arguments.stream().map(Observation::value).toList();
  }

  /**
   * Returns the arguments in a form that two functions share. A pointer into one of the function's
   * own blocks is then the {@link Reply#argument} at its own position.
   */
  public List<Constant> portableValues() {
    List<Constant> portable = new ArrayList<>();
    for (Constant value : values()) {
      int index = portable.size();
      portable.add(
          Pointers.map(
              value,
              pointer ->
                  Pointers.isLocal(Pointers.block(pointer))
                      ? Pointers.of(0, Pointers.LOCAL | index, 0)
                      : Pointers.of(0, Pointers.block(pointer), Pointers.address(pointer))));
    }
    return portable;
  }

  /** Returns whether the callee can read {@code expected} at its place. */
  boolean sees(Reply.Write expected) {
    Lane.Bits pointer = expected.pointer();
    if (Pointers.isLocal(Pointers.block(pointer))) {
      int index = Reply.argumentOf(pointer);
      List<Lane.Bits> passed =
          index < arguments.size() ? Pointers.in(values().get(index)) : List.of();
      if (passed.isEmpty()) {
        return false;
      }
      pointer =
          Pointers.at(passed.get(0), Pointers.address(passed.get(0)) + Pointers.address(pointer));
    }
    for (MemoryBlock block : memory) {
      if (block.id() == Pointers.block(pointer)) {
        MemoryByte held = block.at(Pointers.address(pointer) - block.address());
        return !held.poison() && held.undef() == 0 && held.value() == expected.value().value();
      }
    }
    return false;
  }

  /** Returns whether {@code target} is the same call with refined arguments. */
  public boolean isRefinedBy(CallEvent target) {
    return callee().equals(target.callee())
        && epoch == target.epoch
        && arguments.size() == target.arguments.size()
        && IntStream.range(0, arguments.size())
            .allMatch(i -> arguments.get(i).isRefinedBy(target.arguments.get(i)));
  }

  @Override
  public String toString() {
    return arguments.stream()
        .map(Observation::toString)
        .collect(Collectors.joining(", ", Names.global(callee()) + "(", ")"));
  }
}
