package dev.soundcheck.verify.internal.term;

/**
 * The operator of a term. Each is total, and a condition has one bit. The bit-vector operators have
 * SMT-LIB's meaning.
 *
 * <p>The floating-point operators take and give magnitudes (see {@link FloatSort}), and round to
 * nearest, ties to even. A NaN result is the quiet one with no payload. {@link FloatBlaster}
 * defines them, and {@link FloatTerms} makes them.
 */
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
  CTTZ,

  FADD,
  /** The magnitude of the difference. */
  FDIFF,
  FMUL,
  FDIV,
  /** C's {@code fmod}, which is not SMT-LIB's {@code fp.rem}. */
  FREM,
  /** {@code a * b + c}, rounded once. It takes and gives whole floats, with their signs. */
  FMA,
  FSQRT,
  FTRUNC,
  FCEIL,
  /** The nearest integer, ties away from zero. */
  FROUND,
  /** The nearest integer, ties to even. */
  FROUND_EVEN,
  /** The first operand times two to the power of the second, a signed integer. */
  FSCALE,
  /** The value in another format. */
  FCONVERT,
  /** The magnitude nearest to an unsigned integer. */
  FROM_UNSIGNED,
  /** A magnitude's integer part, or zero if that does not fit. */
  TO_UNSIGNED,

  /**
   * The function that {@link Term#low()} names, of which nothing is known. A formula is
   * unsatisfiable only if it is so for every such function. A {@link Model} evaluates one fixed
   * function, so evaluation can satisfy a formula with this operator but never refute it.
   */
  UNINTERPRETED;

  /** Returns whether this is a leaf or a bit-vector operator, which every engine handles. */
  public boolean isBitVector() {
    return compareTo(FADD) < 0;
  }

  /** Returns whether this is a floating-point operator. */
  public boolean isFloat() {
    return !isBitVector() && this != UNINTERPRETED;
  }

  /** Returns whether this rounds a float to an integer of the same format. */
  public boolean roundsToIntegral() {
    return this == FTRUNC || this == FCEIL || this == FROUND || this == FROUND_EVEN;
  }

  /** Returns whether the two operands may change places. */
  public boolean isCommutative() {
    return switch (this) {
      case AND, OR, XOR, ADD, MUL, EQ, UMUL_OVERFLOW, SMUL_OVERFLOW, FADD, FDIFF, FMUL -> true;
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
