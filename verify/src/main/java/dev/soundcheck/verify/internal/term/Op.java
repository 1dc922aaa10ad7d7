package dev.soundcheck.verify.internal.term;

/** The operator of a term. Each is total, with SMT-LIB's meaning; a condition has one bit. */
public enum Op {
  CONSTANT,
  VARIABLE,
  NOT,
  AND,
  OR,
  XOR,
  ADD,
  SUB,
  MUL,
  /** All ones for a zero divisor. */
  UDIV,
  /** The dividend for a zero divisor. */
  UREM,
  /** For a zero divisor, 1 if the dividend is negative and otherwise -1. */
  SDIV,
  /** The dividend for a zero divisor. */
  SREM,
  /** Zero for an oversized shift. */
  SHL,
  /** Zero for an oversized shift. */
  LSHR,
  /** Copies of the sign for an oversized shift. */
  ASHR,
  EQ,
  ULT,
  SLT,
  UMUL_OVERFLOW,
  SMUL_OVERFLOW,
  ITE,
  /** The bits from {@link Term#low()} up. */
  EXTRACT,
  /** The first operand above the second. */
  CONCAT,
  ZEXT,
  SEXT,
  CTPOP,
  /** The width for zero. */
  CTLZ,
  /** The width for zero. */
  CTTZ;

  /** Returns whether the two operands may change places. */
  public boolean isCommutative() {
    return switch (this) {
      case AND, OR, XOR, ADD, MUL, EQ, UMUL_OVERFLOW, SMUL_OVERFLOW -> true;
      default -> false;
    };
  }

  /** Returns whether this is a division or a remainder. */
  public boolean isDivision() {
    return this == UDIV || this == UREM || this == SDIV || this == SREM;
  }

  /** Returns whether this multiplies or divides, which is what bit-blasting finds hard. */
  public boolean isMultiplicative() {
    return isDivision() || this == MUL || this == UMUL_OVERFLOW || this == SMUL_OVERFLOW;
  }

  /** Returns whether this is a shift. */
  public boolean isShift() {
    return this == SHL || this == LSHR || this == ASHR;
  }
}
