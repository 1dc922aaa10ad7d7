package dev.soundcheck.verify.internal.term;

/** The simplifier's rules. Each keeps a term's value for all values of its variables. */
public enum Simplification {
  /** An operator of constants is a constant. */
  FOLD_CONSTANTS,
  /** A term whose every bit is known is a constant. */
  ALL_BITS_KNOWN,
  /** {@code f(ite(c, k1, k2), k)} is {@code ite(c, f(k1, k), f(k2, k))}, for constants. */
  FOLD_INTO_ARMS,
  /** {@code ~~a} is {@code a}. */
  DOUBLE_NOT,
  /** An and or an or is one operand if the other can change none of its bits. */
  REDUNDANT_OPERAND,
  /** {@code a & ~a} and {@code a | ~a} are constants, also with {@code ~a} one level down. */
  COMPLEMENT,
  /** {@code a & (a | b)} is {@code a}, {@code a & (a & b)} is {@code a & b}, and their duals. */
  ABSORB,
  /** {@code (a & k1) & k2} is {@code a & (k1 & k2)}, and likewise for or and xor. */
  MERGE_CONSTANTS,
  /** {@code a ^ 0}, {@code a ^ -1}, {@code a ^ a} and {@code a ^ (a ^ b)} need no xor. */
  TRIVIAL_XOR,
  /** {@code ~a ^ b} is {@code ~(a ^ b)}. */
  HOIST_NOT,
  /** A choice on a constant, or between equal arms, is an arm. */
  TRIVIAL_CHOICE,
  /** {@code ite(~c, a, b)} is {@code ite(c, b, a)}. */
  NEGATED_CONDITION,
  /** Within an arm, a choice on the same condition is settled. */
  REPEATED_CONDITION,
  /** A choice between conditions, one a constant, is an and or an or. */
  BOOLEAN_CHOICE,
  /** On one bit, arithmetic and comparisons are logic. */
  ONE_BIT,
  /** A comparison is settled by its operands being the same, or by their known bits. */
  SETTLED_COMPARISON,
  /** A comparison that one value alone passes, or fails, is an equality. */
  COMPARISON_AT_EDGE,
  /** {@code k < a} is {@code !(a < k + 1)}, so that {@code a <= k} and {@code a < k + 1} meet. */
  CONSTANT_ON_THE_RIGHT,
  /** Extensions of one kind from one width are compared before they are extended. */
  NARROW_COMPARISON,
  /** Terms that differ by a constant polynomial are equal or not; like differences share a term. */
  SAME_DIFFERENCE,
  /** Terms with the same polynomial are the same term. */
  SAME_POLYNOMIAL,
  /** A shift by zero is its operand. */
  SHIFT_BY_ZERO,
  /** Multiplying or dividing by a power of two is shifting or masking. */
  POWER_OF_TWO,
  /** Multiplying by a choice between constants is a choice between products. */
  PRODUCT_OF_CHOICE,
  /** A signed operator whose operands are known not to be negative is the unsigned one. */
  NOT_NEGATIVE,
  /** An unsigned division is done at the width that its operands fill. */
  NARROW_DIVISION,
  /** A product overflows where one factor passes the bounds that a constant factor sets. */
  OVERFLOW_BY_CONSTANT,
  /** A product of factors whose known bits keep it in range does not overflow. */
  SMALL_PRODUCT,
  /** An extract passes through an extract, an extension, or one side of a concatenation. */
  EXTRACT_THROUGH,
  /** Adjacent extracts join, and zeros above a term extend it. */
  JOIN_PARTS,
  /** An extension of an extension is one extension. */
  EXTEND_ONCE
}
