package dev.soundcheck.ir;

import java.util.Locale;

/** A modelled attribute of a function or a call. */
public enum FunctionAttribute {
  WILLRETURN,
  NOUNWIND,
  NORETURN,
  MUSTPROGRESS,
  SPECULATABLE,
  NOBUILTIN,
  /** Also written {@code memory(none)}. */
  READNONE,
  /** Also written {@code memory(read)}, or any {@code memory} that reads and never writes. */
  READONLY;

  /** Returns the attribute as it is written. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }
}
