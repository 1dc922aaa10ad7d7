package dev.soundcheck.verify.internal.claim;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Brent's cycle detection on a running interpreter: each state is compared with one saved state,
 * which is replaced at every power of two. A state in which a register may be undef equals none.
 *
 * @param <S> the part of the state that lies outside the block and the registers
 */
public final class CycleDetector<S> {
  private final Interpreter interpreter;
  private @Nullable String label;
  private List<Optional<Constant>> values = List.of();
  private @Nullable S rest;
  private long visits;

  public CycleDetector(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  /**
   * Returns whether the interpreter, which has just entered a block, is in the saved state.
   *
   * @param registers those that matter from here on; the same at every visit to one block
   * @param isCurrent whether the rest of the saved state is as it is now
   * @param snapshot gives the rest of the state, and is called only when a state is saved
   */
  public boolean revisits(List<String> registers, Predicate<S> isCurrent, Supplier<S> snapshot) {
    boolean same = interpreter.block().label().equals(label);
    for (int i = 0; same && i < registers.size(); i++) {
      Optional<Constant> value = interpreter.value(registers.get(i));
      same =
          value.equals(values.get(i))
              && (value.isPresent() || !interpreter.isSet(registers.get(i)));
    }
    same = same && isCurrent.test(saved());
    if (Long.bitCount(++visits) == 1 && !same) {
      label = interpreter.block().label();
      values = registers.stream().map(interpreter::value).toList();
      rest = snapshot.get();
    }
    return same;
  }

  /** Returns the snapshot that was saved last. */
  public S saved() {
    return Objects.requireNonNull(rest);
  }
}
