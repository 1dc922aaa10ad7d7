package dev.soundcheck.verify.internal.encode;

import org.jspecify.annotations.Nullable;

/** Names a part of a {@link State}: a register, or a ghost variable that a proof adds. */
public interface StateKey {
  /**
   * A register. Linking a record's own {@code equals} would add a fifth to the time of one fold.
   */
  record Named(String name) implements StateKey {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Named named && name.equals(named.name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }
  }
}
