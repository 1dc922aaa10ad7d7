package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Instruction;
import java.util.Optional;

/**
 * What the reader tells of an instruction that it keeps as text. The text itself cannot be compared
 * across modules, as it refers to attribute groups, types and globals by name.
 */
public final class UnmodelledMeaning {
  /** The key in {@link Metadata#carried()} of {@link #of}. */
  public static final String KEY = "(meaning)";

  /** The key of {@link #callee}. */
  public static final String CALLEE = "(callee)";

  private UnmodelledMeaning() {}

  /**
   * Returns a text that two instructions share only if they do the same to equal operands. Only an
   * instruction that can do no more than a call of an unknown function has one. It starts with the
   * instruction's keyword.
   */
  public static Optional<String> of(Instruction instruction) {
    return Optional.ofNullable(instruction.metadata().carried().get(KEY));
  }

  /** Returns the function that such an instruction calls by name. */
  public static Optional<String> callee(Instruction instruction) {
    return Optional.ofNullable(instruction.metadata().carried().get(CALLEE));
  }
}
