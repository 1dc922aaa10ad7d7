package dev.soundcheck.verify.internal.encode;

/** Names a part of a {@link State}: a register, or a ghost variable that a proof adds. */
public interface StateKey {
  /** A register. */
  record Named(String name) implements StateKey {}
}
