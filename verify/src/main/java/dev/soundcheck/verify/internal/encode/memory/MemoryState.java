package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;

/** The part of a symbolic state that is about memory. */
public record MemoryState(Memory contents, Escapes escapes) {
  public static final MemoryState INITIAL = new MemoryState(Memory.INITIAL, Escapes.NONE);

  public MemoryState after(Memory.Change change) {
    return new MemoryState(contents.after(change), escapes);
  }

  public MemoryState with(Escapes other) {
    return new MemoryState(contents, other);
  }

  /** Returns this state where {@code condition} holds, and {@code other} elsewhere. */
  public MemoryState orElse(Terms terms, Term condition, MemoryState other) {
    return contents.equals(other.contents) && escapes.equals(other.escapes)
        ? this
        : new MemoryState(
            contents.orElse(condition, other.contents),
            escapes.orElse(terms, condition, other.escapes));
  }
}
