package dev.soundcheck.semantics;

import dev.soundcheck.ir.IrFunction;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Whose meaning an integer instruction has. A compiler for Java or WebAssembly writes its code with
 * LLVM's opcodes, and {@link #lower} turns that into IR that LLVM reads in the same way.
 *
 * <p>Neither language has poison, undef or flags such as {@code nsw}. In both, a shift takes its
 * count modulo the width, and a division or remainder by zero traps. A trap is observable: a target
 * must trap exactly when its source does, after the same calls. Traps are not told apart.
 */
public enum Semantics {
  /** LLVM's LangRef. */
  LLVM,
  /** Java's {@code int} and {@code long}: the least value divided by -1 is itself, remainder 0. */
  JAVA,
  /** WebAssembly's i32 and i64: the least value divided by -1 traps, and its remainder is 0. */
  WASM;

  /** Returns the widths at which the language computes; none for LLVM, which has every width. */
  public List<Integer> widths() {
    return this == LLVM ? List.of() : List.of(Integer.SIZE, Long.SIZE);
  }

  /**
   * Returns what in a valid function has no meaning here, such as a flag. Beside LLVM's, a meaning
   * is stated only for scalar integers, though of any width.
   */
  public Optional<String> obstacle(IrFunction function) {
    return this == LLVM
        ? Optional.empty()
        : Lowering.obstacle(function)
            .map(what -> what + " has no meaning in the " + this + " semantics");
  }

  /**
   * Returns a function that does under LLVM's semantics what a valid {@code function} does under
   * this one. Every value keeps its name, and a trap is a call to {@code llvm.trap}.
   *
   * @throws IllegalArgumentException if there is an {@link #obstacle}
   */
  public IrFunction lower(IrFunction function) {
    Optional<String> obstacle = obstacle(function);
    if (obstacle.isPresent()) {
      throw new IllegalArgumentException(obstacle.get());
    }
    return this == LLVM ? function : new Lowering(function, this == WASM).run();
  }

  /** Returns the name in lower case, as {@code prove --semantics} takes it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
