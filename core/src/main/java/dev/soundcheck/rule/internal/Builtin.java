package dev.soundcheck.rule.internal;

/**
 * The operators and functions of constant expressions. They wrap, and never yield poison: a shift
 * by the width or more shifts every bit out.
 */
public enum Builtin {
  OR("|", 2, 1),
  XOR("^", 2, 2),
  AND("&", 2, 3),
  SHL("<<", 2, 4),
  ASHR(">>", 2, 4),
  LSHR("u>>", 2, 4),
  ADD("+", 2, 5),
  SUB("-", 2, 5),
  MUL("*", 2, 6),
  UDIV("/u", 2, 6),
  SDIV("/", 2, 6),
  UREM("%u", 2, 6),
  SREM("%", 2, 6),
  NOT("~", 1, 7),
  NEG("-", 1, 7),
  ABS("abs", 1, 0),
  SMIN("min", 2, 0),
  SMAX("max", 2, 0),
  UMIN("umin", 2, 0),
  UMAX("umax", 2, 0),
  /** The position of the highest set bit, or 0 for 0. */
  LOG2("log2", 1, 0),
  LEADING_ZEROS("countLeadingZeros", 1, 0),
  TRAILING_ZEROS("countTrailingZeros", 1, 0),
  WIDTH("width", 1, 0),
  ZEXT("zext", 1, 0),
  SEXT("sext", 1, 0),
  TRUNC("trunc", 1, 0),
  SIGN_BITS("ComputeNumSignBits", 1, 0),
  KNOWN_ZEROS("computeKnownZeroBits", 1, 0),
  KNOWN_ONES("computeKnownOneBits", 1, 0),
  /** The bits of a format's significand, counting the hidden one. */
  MANTISSA_WIDTH("fpMantissaWidth", 1, 0),
  FPEXT("fpext", 1, 0),
  FPTRUNC("fptrunc", 1, 0),
  /** Saturates, and gives 0 for NaN, as does {@link #FPTOUI}. */
  FPTOSI("fptosi", 1, 0),
  FPTOUI("fptoui", 1, 0),
  SITOFP("sitofp", 1, 0),
  UITOFP("uitofp", 1, 0);

  private final String spelling;
  private final int arity;
  private final int precedence;

  Builtin(String spelling, int arity, int precedence) {
    this.spelling = spelling;
    this.arity = arity;
    this.precedence = precedence;
  }

  /** Returns the operator's sign, or the function's name. */
  public String spelling() {
    return spelling;
  }

  /** Returns the number of arguments. */
  public int arity() {
    return arity;
  }

  /** Returns whether the function may be asked about a run-time value, and then approximates. */
  public boolean isAnalysis() {
    return this == SIGN_BITS || this == KNOWN_ZEROS || this == KNOWN_ONES;
  }

  /** Returns whether the result depends on the argument's type alone. */
  public boolean isOfType() {
    return this == WIDTH || this == MANTISSA_WIDTH;
  }

  /** Returns whether the argument and the result may both be integers, or both floats. */
  boolean isArithmetic() {
    return switch (this) {
      case ADD, SUB, MUL, SDIV, SREM, NEG, ABS -> true;
      default -> false;
    };
  }

  /** Returns whether the operator has no value when its second argument is the integer zero. */
  public boolean isDivision() {
    return this == UDIV || this == SDIV || this == UREM || this == SREM;
  }

  /** Returns whether the result is a count of bits, whose type is unrelated to the argument's. */
  boolean isCount() {
    return this == LOG2
        || this == LEADING_ZEROS
        || this == TRAILING_ZEROS
        || isOfType()
        || this == SIGN_BITS;
  }

  /** Returns how tightly the operator binds, from 1, or 0 for a function. */
  int precedence() {
    return precedence;
  }
}
