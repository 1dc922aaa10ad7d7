package dev.soundcheck.ir;

import java.util.Locale;

/** A modelled attribute of a function or a call. */
public enum FunctionAttribute {
  /** It returns or unwinds; to go on for ever, or to end the program, is undefined. */
  WILLRETURN,
  /** To unwind is undefined. */
  NOUNWIND,
  /** To return is undefined. */
  NORETURN,
  /** To go on for ever without a side effect is undefined. */
  MUSTPROGRESS,
  /** It does nothing but compute its result, so a call to it may be added. */
  SPECULATABLE,
  /** It is not the {@link LibraryFunction} of its name. */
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
