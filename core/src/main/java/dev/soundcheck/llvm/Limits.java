package dev.soundcheck.llvm;

/** How much the reader takes on. */
final class Limits {
  /** A wider integer is not modelled. */
  static final int WIDTH = 65_536;

  /** A vector or struct with more parts is not modelled. */
  static final int LANES = 4_096;

  /** Types nested deeper are refused, which bounds every recursion over a type or a constant. */
  static final int NESTING = 128;

  /**
   * The lanes and 32-bit words of a file's distinct constants, which a short text can make many.
   */
  static final long CONSTANT_WORDS = 1 << 24;

  private Limits() {}
}
