package dev.soundcheck.verify.internal.engine.bdd;

import static dev.soundcheck.verify.internal.engine.bdd.BddManager.FALSE;
import static dev.soundcheck.verify.internal.engine.bdd.BddManager.TRUE;
import static dev.soundcheck.verify.internal.engine.bdd.BddManager.not;

import dev.soundcheck.verify.internal.term.Term;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Bit-blasts each operator, to an array of BDDs with the least significant bit first. */
final class BddBitBlaster {
  private final BddManager d;

  BddBitBlaster(BddManager bdds) {
    this.d = bdds;
  }

  static int[] constant(BigInteger value, int width) {
    return word(width, i -> value.testBit(i) ? TRUE : FALSE);
  }

  int[] apply(Term term, int[] a, int[] b, int[] c) {
    int width = term.width();
    int sign = a[a.length - 1];
    return switch (term.op()) {
      case NOT -> invert(a);
      case AND -> word(width, i -> d.and(a[i], b[i]));
      case OR -> word(width, i -> d.or(a[i], b[i]));
      case XOR -> word(width, i -> d.xor(a[i], b[i]));
      case ADD -> add(a, b, FALSE);
      case SUB -> add(a, invert(b), TRUE);
      case MUL -> multiply(a, b);
      case UDIV -> divide(a, b)[0];
      case UREM -> divide(a, b)[1];
      case SDIV -> negateIf(d.xor(sign, b[width - 1]), divide(magnitude(a), magnitude(b))[0]);
      case SREM -> negateIf(sign, divide(magnitude(a), magnitude(b))[1]);
      case SHL -> shift(a, b, -1, FALSE);
      case LSHR -> shift(a, b, 1, FALSE);
      case ASHR -> shift(a, b, 1, sign);
      case EQ -> new int[] {equal(a, b)};
      case ULT -> new int[] {less(a, b, false)};
      case SLT -> new int[] {less(a, b, true)};
      case UMUL_OVERFLOW -> new int[] {overflows(a, b, false)};
      case SMUL_OVERFLOW -> new int[] {overflows(a, b, true)};
      case ITE -> choose(a[0], b, c);
      case EXTRACT -> Arrays.copyOfRange(a, term.low(), term.low() + width);
      case CONCAT -> word(width, i -> i < b.length ? b[i] : a[i - b.length]);
      case ZEXT -> extend(a, width, false);
      case SEXT -> extend(a, width, true);
      case CTPOP -> population(a);
      case CTLZ -> zeros(a, true);
      case CTTZ -> zeros(a, false);
      default -> throw new IllegalArgumentException(term.op() + " is no bit-vector operator");
    };
  }

  private static int[] word(int width, IntUnaryOperator bit) {
    int[] bits = new int[width];
    for (int i = 0; i < width; i++) {
      bits[i] = bit.applyAsInt(i);
    }
    return bits;
  }

  private static int[] invert(int[] a) {
    return word(a.length, i -> not(a[i]));
  }

  private static int[] extend(int[] a, int width, boolean signed) {
    return word(width, i -> i < a.length ? a[i] : signed ? a[a.length - 1] : FALSE);
  }

  private int[] choose(int condition, int[] a, int[] b) {
    return word(a.length, i -> d.ite(condition, a[i], b[i]));
  }

  private int[] add(int[] a, int[] b, int carryIn) {
    int[] sum = new int[a.length];
    int carry = carryIn;
    for (int i = 0; i < a.length; i++) {
      int differ = d.xor(a[i], b[i]);
      sum[i] = d.xor(differ, carry);
      if (i + 1 < a.length) {
        carry = d.ite(differ, carry, a[i]);
      }
    }
    return sum;
  }

  private int[] negateIf(int condition, int[] a) {
    return add(word(a.length, i -> d.xor(condition, a[i])), new int[a.length], condition);
  }

  private int[] magnitude(int[] a) {
    return negateIf(a[a.length - 1], a);
  }

  /**
   * Each run of equal bits in {@code b} costs one addition or subtraction, as in Booth's method.
   */
  int[] multiply(int[] a, int[] b) {
    int[] product = new int[a.length];
    for (int row = 0; row < a.length; row++) {
      int by = row;
      int below = row == 0 ? FALSE : b[row - 1];
      int edge = d.xor(b[row], below);
      if (edge != FALSE) {
        int minus = d.and(edge, b[row]);
        product =
            add(
                product,
                word(a.length, i -> d.xor(minus, i < by ? FALSE : d.and(edge, a[i - by]))),
                minus);
      }
    }
    return product;
  }

  private int overflows(int[] a, int[] b, boolean signed) {
    int[] product = multiply(extend(a, 2 * a.length, signed), extend(b, 2 * a.length, signed));
    return not(equal(product, extend(Arrays.copyOf(product, a.length), product.length, signed)));
  }

  /**
   * Returns the quotient and the remainder. A zero divisor always fits, which gives SMT-LIB's
   * results.
   */
  private int[][] divide(int[] a, int[] b) {
    int width = a.length;
    int[] quotient = new int[width];
    int[] remainder = new int[width];
    for (int i = width - 1; i >= 0; i--) {
      // The remainder has had fewer than width bits shifted in, so none is lost.
      System.arraycopy(remainder, 0, remainder, 1, width - 1);
      remainder[0] = a[i];
      int fits = not(less(remainder, b, false));
      quotient[i] = fits;
      remainder = add(remainder, word(width, bit -> not(d.and(fits, b[bit]))), TRUE);
    }
    return new int[][] {quotient, remainder};
  }

  /**
   * @param direction 1 for right, -1 for left
   */
  private int[] shift(int[] a, int[] amount, int direction, int fill) {
    int[] bits = a;
    int oversized = FALSE;
    for (int stage = 0; stage < amount.length; stage++) {
      if (stage >= 31 || 1 << stage >= a.length) {
        oversized = d.or(oversized, amount[stage]);
      } else if (amount[stage] != FALSE) {
        int[] from = bits;
        int by = direction << stage;
        bits =
            choose(
                amount[stage],
                word(a.length, i -> i + by >= 0 && i + by < a.length ? from[i + by] : fill),
                from);
      }
    }
    return choose(oversized, word(a.length, i -> fill), bits);
  }

  private int equal(int[] a, int[] b) {
    int equal = TRUE;
    for (int i = 0; i < a.length && equal != FALSE; i++) {
      equal = d.and(equal, not(d.xor(a[i], b[i])));
    }
    return equal;
  }

  private int less(int[] a, int[] b, boolean signed) {
    int less = FALSE;
    for (int i = 0; i < a.length; i++) {
      less = d.ite(d.xor(a[i], b[i]), signed && i == a.length - 1 ? a[i] : b[i], less);
    }
    return less;
  }

  private int[] population(int[] a) {
    int[] count = new int[BigInteger.valueOf(a.length).bitLength()];
    for (int bit : a) {
      count = add(count, new int[count.length], bit);
    }
    return extend(count, a.length, false);
  }

  private int[] zeros(int[] a, boolean leading) {
    int narrow = BigInteger.valueOf(a.length).bitLength();
    int[] count = constant(BigInteger.valueOf(a.length), narrow);
    for (int zeros = a.length - 1; zeros >= 0; zeros--) {
      count =
          choose(
              a[leading ? a.length - 1 - zeros : zeros],
              constant(BigInteger.valueOf(zeros), narrow),
              count);
    }
    return extend(count, a.length, false);
  }
}
