package dev.soundcheck.verify.internal.term;

/**
 * Evaluates a floating-point operator in Java's {@code double}, a thousand times faster than its
 * circuit. That is exact for {@code double} itself. For a format of at most 24 bits of precision
 * the result is rounded twice, which is harmless since 53 is at least 2p + 2 (Figueroa, 1995).
 */
public final class HardwareFloats {
  private static final FloatSort FLOAT = new FloatSort(8, 24);
  private static final FloatSort DOUBLE = new FloatSort(11, 53);

  private final Op op;
  private final FloatSort from;
  private final FloatSort to;
  private final int width;
  private final int lastWidth;

  HardwareFloats(Op op, int width, int low, int firstWidth, int lastWidth) {
    this.op = op;
    this.from = FloatSort.ofOperand(op, firstWidth, low);
    this.to = FloatSort.ofResult(op, width, low);
    this.width = width;
    this.lastWidth = lastWidth;
  }

  /** Prepares to evaluate {@code term}'s operator. */
  public static HardwareFloats of(Term term) {
    return new HardwareFloats(
        term.op(),
        term.width(),
        term.low(),
        term.operand(0).width(),
        term.operand(term.operands().size() - 1).width());
  }

  /** Returns whether {@link #apply} may be used. */
  public boolean isExact() {
    return width <= Long.SIZE
        && lastWidth <= Long.SIZE
        && (op == Op.FROM_UNSIGNED || fits(from))
        && (op == Op.TO_UNSIGNED || fits(to))
        && (op != Op.FMA || to.equals(FLOAT) || to.equals(DOUBLE) || to.precision() <= 11);
  }

  private static boolean fits(FloatSort sort) {
    return FLOAT.includes(sort) || sort.equals(DOUBLE);
  }

  /** Applies the operator to zero-extended operands. Those that it does not have are ignored. */
  public long apply(long a, long b, long c) {
    if (op == Op.FROM_UNSIGNED) {
      return encode(unsigned(a));
    }
    if (op == Op.FMA) {
      double result = fused(signed(a), signed(b), signed(c));
      long sign = Double.isNaN(result) ? 0 : Double.doubleToRawLongBits(result) >>> 63;
      return sign << (width - 1) | encode(Math.abs(result));
    }
    double x = decode(a);
    if (op == Op.TO_UNSIGNED) {
      long value = x < 0x1p63 ? (long) x : (long) (x - 0x1p63) | Long.MIN_VALUE;
      return x < Math.scalb(1.0, width) ? value : 0;
    }
    return encode(
        switch (op) {
          case FADD -> x + decode(b);
          case FDIFF -> Math.abs(x - decode(b));
          case FMUL -> x * decode(b);
          case FDIV -> x / decode(b);
          case FREM -> x % decode(b);
          case FSQRT -> Math.sqrt(x);
          case FTRUNC -> Math.floor(x);
          case FCEIL -> Math.ceil(x);
          case FROUND -> Math.floor(x) + (x - Math.floor(x) >= 0.5 ? 1 : 0);
          case FROUND_EVEN -> Math.rint(x);
          case FCONVERT -> x;
          case FSCALE ->
              Math.scalb(x, (int) Math.max(-4000, Math.min(4000, b << -lastWidth >> -lastWidth)));
          default -> throw new IllegalArgumentException(op + " is not a floating-point operator");
        });
  }

  /**
   * In a narrow format the product is exact. The sum is rounded to odd, by Knuth's two-sum, so that
   * the second rounding gives what one rounding would.
   */
  private double fused(double x, double y, double z) {
    if (to.precision() > 11) {
      return to.equals(FLOAT) ? Math.fma((float) x, (float) y, (float) z) : Math.fma(x, y, z);
    }
    double product = x * y;
    double sum = product + z;
    double share = sum - product;
    double error = (product - (sum - share)) + (z - share);
    boolean even = (Double.doubleToRawLongBits(sum) & 1) == 0;
    return even && Math.abs(error) > 0
        ? Math.nextAfter(sum, error * Double.POSITIVE_INFINITY)
        : sum;
  }

  /** Folds low bits into a sticky bit, so that the value is rounded only once. */
  private double unsigned(long value) {
    int excess = Math.max(0, (to.equals(DOUBLE) ? 1 : 11) - Long.numberOfLeadingZeros(value));
    long sticky = (value & ((1L << excess) - 1)) == 0 ? 0 : 1;
    return Math.scalb((double) (value >>> excess | sticky), excess);
  }

  private double signed(long bits) {
    double size = decode(bits & ((1L << (width - 1)) - 1));
    return bits >>> (width - 1) == 0 ? size : -size;
  }

  private double decode(long magnitude) {
    if (from.precision() == DOUBLE.precision()) {
      return Double.longBitsToDouble(magnitude);
    }
    int field = (int) (magnitude >>> from.fractionBits());
    long fraction = magnitude & ((1L << from.fractionBits()) - 1);
    if (field > 2 * from.bias()) {
      return fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    long significand = field == 0 ? fraction : fraction | 1L << from.fractionBits();
    return Math.scalb((double) significand, Math.max(field, 1) - from.bias() - from.fractionBits());
  }

  private long encode(double size) {
    if (to.precision() == DOUBLE.precision()) {
      return Double.doubleToLongBits(size);
    }
    long infinity = (2L * to.bias() + 1) << to.fractionBits();
    int exponent = Math.max(Math.getExponent(size), 1 - to.bias());
    if (exponent > to.bias()) {
      return Double.isNaN(size) ? infinity | 1L << (to.fractionBits() - 1) : infinity;
    }
    long significand = (long) Math.rint(Math.scalb(size, to.fractionBits() - exponent));
    return ((long) (exponent + to.bias() - 1) << to.fractionBits()) + significand;
  }
}
