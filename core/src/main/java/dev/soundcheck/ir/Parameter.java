package dev.soundcheck.ir;

/**
 * A function's parameter.
 *
 * @param name without {@code %}; empty in a declaration
 * @param type any but void
 * @param attributes what is promised of the argument
 */
public record Parameter(String name, Type type, ValueAttributes attributes) {
  /** Returns a parameter with no attribute. */
  public static Parameter of(String name, Type type) {
    return new Parameter(name, type, ValueAttributes.NONE);
  }

  /** Returns the operand that reads this parameter. */
  public Register register() {
    return new Register(name, type);
  }
}
