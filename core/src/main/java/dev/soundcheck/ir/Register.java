package dev.soundcheck.ir;

import dev.soundcheck.text.internal.Names;
import org.jspecify.annotations.Nullable;

/**
 * A parameter or an instruction's result, by its name.
 *
 * @param name the name without {@code %} or quotes; a numbered value has its digits
 * @param type that of its definition
 */
public record Register(String name, Type type) implements Operand {
  @Override
  public String toString() {
    return Names.local(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Register that && name.equals(that.name) && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + type.hashCode();
  }
}
