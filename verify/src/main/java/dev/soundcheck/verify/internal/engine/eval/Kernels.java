package dev.soundcheck.verify.internal.engine.eval;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.HardwareFloats;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import java.util.List;

/**
 * Each operator as a loop over arrays of zero-extended values. A loop has a method to itself, since
 * the JIT compiler vectorises only small methods, and compiles only those that are used.
 */
final class Kernels {
  private Kernels() {}

  static void run(Term term, long[] out, long[] a, long[] b, long[] c) {
    int from = term.operand(0).width();
    long mask = -1L >>> -term.width();
    long sign = 1L << (from - 1);
    switch (term.op()) {
      case NOT -> flip(out, a, mask);
      case AND -> and(out, a, b);
      case OR -> or(out, a, b);
      case XOR -> xor(out, a, b);
      case ADD -> add(out, a, b, mask);
      case SUB -> subtract(out, a, b, mask);
      case MUL -> multiply(out, a, b, mask);
      case EQ -> equal(out, a, b);
      case ULT -> below(out, a, b, 0);
      case SLT -> below(out, a, b, sign);
      case ITE -> choose(out, a, b, c);
      case EXTRACT, ZEXT -> right(out, a, term.low(), mask);
      case SEXT -> signedRight(out, a, sign, 0, mask);
      case CONCAT -> concatenate(out, a, b, term.width() - from);
      case SHL, LSHR, ASHR -> shift(term, out, a, b);
      case UDIV, UREM, SDIV, SREM, UMUL_OVERFLOW, SMUL_OVERFLOW, CTPOP, CTLZ, CTTZ ->
          each(term, out, a, b);
      case FADD,
          FDIFF,
          FMUL,
          FDIV,
          FREM,
          FMA,
          FSQRT,
          FTRUNC,
          FCEIL,
          FROUND,
          FROUND_EVEN,
          FSCALE,
          FCONVERT,
          FROM_UNSIGNED,
          TO_UNSIGNED ->
          floats(HardwareFloats.of(term), out, a, b, c);
      case UNINTERPRETED ->
          uninterpreted(term, out, a, List.of(a, b, c).get(term.operands().size() - 1));
      case CONSTANT, VARIABLE -> throw new IllegalArgumentException(term.op() + " has no operands");
    }
  }

  /** Returns whether {@link #run} handles a term, whose operands it must handle too. */
  static boolean handles(Term term) {
    return term.width() <= Long.SIZE && (!term.op().isFloat() || HardwareFloats.of(term).isExact());
  }

  private static void floats(HardwareFloats operator, long[] out, long[] a, long[] b, long[] c) {
    for (int i = 0; i < out.length; i++) {
      out[i] = operator.apply(a[i], b[i], c[i]);
    }
  }

  /** The function that {@link dev.soundcheck.verify.internal.term.Model} evaluates. */
  private static void uninterpreted(Term term, long[] out, long[] first, long[] last) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (first[i] + (last[i] >>> 1) + term.low()) & (-1L >>> -term.width());
    }
  }

  static int firstSet(long[] values) {
    if (union(values) == 0) {
      return -1;
    }
    int position = 0;
    while (values[position] == 0) {
      position++;
    }
    return position;
  }

  private static long union(long[] values) {
    long all = 0;
    for (long value : values) {
      all |= value;
    }
    return all;
  }

  private static void shift(Term term, long[] out, long[] a, long[] b) {
    int width = term.width();
    long mask = -1L >>> -width;
    int by = Bits.amount(term.operand(1).value(), width);
    if (!term.operand(1).isConstant() || by == width) {
      each(term, out, a, b);
    } else if (term.op() == Op.SHL) {
      left(out, a, by, mask);
    } else if (term.op() == Op.LSHR) {
      right(out, a, by, mask);
    } else {
      signedRight(out, a, 1L << (width - 1), by, mask);
    }
  }

  private static void each(Term term, long[] out, long[] a, long[] b) {
    Op op = term.op();
    int from = term.operand(0).width();
    long mask = -1L >>> -term.width();
    for (int i = 0; i < out.length; i++) {
      out[i] = scalar(op, a[i], b[i], from) & mask;
    }
  }

  private static long scalar(Op op, long a, long b, int width) {
    long sa = a << -width >> -width;
    long sb = b << -width >> -width;
    boolean oversized = b < 0 || b >= width;
    return switch (op) {
      case SHL -> oversized ? 0 : a << b;
      case LSHR -> oversized ? 0 : a >>> b;
      case ASHR -> sa >> (oversized ? 63 : b);
      case UDIV -> b == 0 ? -1 : Long.divideUnsigned(a, b);
      case UREM -> b == 0 ? a : Long.remainderUnsigned(a, b);
      case SDIV -> b == 0 ? (sa < 0 ? 1 : -1) : sa / sb;
      case SREM -> b == 0 ? a : sa % sb;
      case UMUL_OVERFLOW -> {
        long high = Math.multiplyHigh(a, b) + (a >> 63 & b) + (b >> 63 & a);
        yield high != 0 || (a * b & ~(-1L >>> -width)) != 0 ? 1 : 0;
      }
      case SMUL_OVERFLOW -> {
        long low = sa * sb;
        yield Math.multiplyHigh(sa, sb) != low >> 63 || low << -width >> -width != low ? 1 : 0;
      }
      case CTPOP -> Long.bitCount(a);
      case CTLZ -> Long.numberOfLeadingZeros(a) - (Long.SIZE - width);
      case CTTZ -> Math.min(Long.numberOfTrailingZeros(a), width);
      default -> throw new IllegalArgumentException(op + " has a loop of its own");
    };
  }

  private static void flip(long[] out, long[] a, long mask) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] ^ mask;
    }
  }

  private static void and(long[] out, long[] a, long[] b) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] & b[i];
    }
  }

  private static void or(long[] out, long[] a, long[] b) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] | b[i];
    }
  }

  private static void xor(long[] out, long[] a, long[] b) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] ^ b[i];
    }
  }

  private static void add(long[] out, long[] a, long[] b, long mask) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (a[i] + b[i]) & mask;
    }
  }

  private static void subtract(long[] out, long[] a, long[] b, long mask) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (a[i] - b[i]) & mask;
    }
  }

  private static void multiply(long[] out, long[] a, long[] b, long mask) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (a[i] * b[i]) & mask;
    }
  }

  /** Only zero gains its top bit when one is taken from it. */
  private static void equal(long[] out, long[] a, long[] b) {
    for (int i = 0; i < out.length; i++) {
      long difference = a[i] ^ b[i];
      out[i] = ((difference - 1) & ~difference) >>> 63;
    }
  }

  /** The borrow out of a subtraction. Flipping both sign bits turns signed order into unsigned. */
  private static void below(long[] out, long[] a, long[] b, long sign) {
    for (int i = 0; i < out.length; i++) {
      long x = a[i] ^ sign;
      long y = b[i] ^ sign;
      long difference = x - y;
      out[i] = (difference ^ ((x ^ y) & (y ^ difference))) >>> 63;
    }
  }

  private static void choose(long[] out, long[] condition, long[] a, long[] b) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] ^ ((a[i] ^ b[i]) & (condition[i] - 1));
    }
  }

  private static void left(long[] out, long[] a, int by, long mask) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (a[i] << by) & mask;
    }
  }

  private static void right(long[] out, long[] a, int by, long mask) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (a[i] >>> by) & mask;
    }
  }

  /** Shifts the value offset by its sign's weight, which is never negative, and takes that back. */
  private static void signedRight(long[] out, long[] a, long sign, int by, long mask) {
    long offset = sign >>> by;
    for (int i = 0; i < out.length; i++) {
      out[i] = (((a[i] ^ sign) >>> by) - offset) & mask;
    }
  }

  private static void concatenate(long[] out, long[] high, long[] low, int by) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (high[i] << by) | low[i];
    }
  }
}
