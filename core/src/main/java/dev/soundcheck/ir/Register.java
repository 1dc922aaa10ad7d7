package dev.soundcheck.ir;

import dev.soundcheck.text.internal.Names;

/**
 * A parameter or an instruction's result, by its name.
 *
 * @param name the name without {@code %} or quotes; a numbered value has its digits
 */
public record Register(String name, Type type) implements Operand {
  @Override
  public String toString() {
    return Names.local(name);
  }
}
