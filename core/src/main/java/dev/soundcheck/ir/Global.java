package dev.soundcheck.ir;

import java.util.List;
import java.util.Optional;

/**
 * A global variable or a function, as far as the code that takes its address can tell.
 *
 * @param name without {@code @} or quotes
 * @param type of what a variable holds; void for a function
 * @param linkage as LLVM spells it, which is {@code external} if none is written
 * @param constant whether it is never written
 * @param unnamedAddress whether it may share its address with an equal constant
 * @param threadLocal whether each thread has its own
 * @param alignment in bytes, or 0 if none is written
 * @param initializer what a variable holds when the program starts, if this module defines it
 * @param function the declaration, if this is a function
 */
public record Global(
    String name,
    Type type,
    String linkage,
    boolean constant,
    boolean unnamedAddress,
    boolean threadLocal,
    long alignment,
    Optional<Operand> initializer,
    Optional<Declaration> function) {

  /** Returns a variable that another module defines. */
  public static Global external(String name, Type type) {
    return new Global(
        name, type, "external", false, false, false, 0, Optional.empty(), Optional.empty());
  }

  /** Returns whether its address is null in a program that does not define it. */
  public boolean mayBeNull() {
    return linkage.equals("extern_weak");
  }

  /** Returns whether this is the variable that the program gets, whatever it is linked with. */
  public boolean isDefinitive() {
    return initializer.isPresent()
        && !List.of("weak", "linkonce", "common", "appending").contains(linkage);
  }
}
