package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.text.internal.Names;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A call to a declared function.
 *
 * @param instruction the call
 * @param arguments what the callee saw of each
 * @param epoch how many calls with side effects came before, which is the position of such a call
 *     among them; always 0 for a callee that reads no memory
 */
public record CallEvent(Instruction instruction, List<Observation> arguments, int epoch) {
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
  }

  /** Returns the name of the function called. */
  public String callee() {
    return instruction.call().callee().name();
  }

  /** Returns whether the callee has no side effect. */
  public boolean isPure() {
    return instruction.call().isPure();
  }

  /** Returns the first reading of each argument. */
  public List<Constant> values() {
    return arguments.stream().map(Observation::value).toList();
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
