package dev.soundcheck.llvm;

import dev.soundcheck.text.InputException;
import java.util.Locale;

/** How much the reader takes on. */
final class Limits {
  /** A wider integer is not modelled. */
  static final int WIDTH = 65_536;

  /** A vector with more lanes is not modelled. */
  static final int LANES = 4_096;

  /**
   * A struct whose text would have more parts has no known size. An array counts as one element.
   */
  static final int TYPE_PARTS = 16_384;

  /**
   * A vector with more bits in all is not modelled: one operation on it could outlast a time-out.
   */
  static final int VECTOR_BITS = 262_144;

  /** Types nested deeper are refused, which bounds every recursion over a type or a constant. */
  static final int NESTING = 128;

  /** The lanes and 32-bit words of the distinct constants in one function. */
  static final long CONSTANT_WORDS = 1 << 22;

  /** Functions in a file, declared or defined. This and the next keep a module within the heap. */
  static final int FUNCTIONS = 200_000;

  /** Top-level entities in a file, most of which are usually debug information. */
  static final int ENTITIES = 1_500_000;

  /** Instructions, operands, blocks and parameters in one function, or in all declarations. */
  static final int PARTS = 1_000_000;

  /** The parts that a module holds as objects. Later functions are read again when asked for. */
  static final int RETAINED_PARTS = 500_000;

  private Limits() {}

  /** Returns the error for a file that has more than {@code limit} of something. */
  static InputException exceeded(Lexer lexer, int limit, String what) {
    return lexer.error(
        String.format(
            Locale.ROOT,
            "the file is over the limit of %,d %s; split it, for instance with llvm-extract",
            limit,
            what));
  }
}
