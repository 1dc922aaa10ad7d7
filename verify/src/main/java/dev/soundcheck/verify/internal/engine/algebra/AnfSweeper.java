package dev.soundcheck.verify.internal.engine.algebra;

import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Settles equalities by the algebraic normal form of each bit: its polynomial over GF(2). Long
 * chains of xor, as in a carry-less product or a CRC, are small in that form, while they defeat
 * both BDDs and SAT solvers. The bits of any other operator are taken as variables.
 *
 * <p>A monomial is a {@code long} that packs the numbers of up to four variables in order, and a
 * polynomial is a sorted array of monomials.
 */
public final class AnfSweeper {
  private static final int FEWEST_XORS = 6;
  private static final int NUMBER_BITS = 15;
  private static final int LAST_NUMBER = (1 << NUMBER_BITS) - 1;
  private static final int HIGHEST_DEGREE = 4;
  private static final int MOST_PRODUCTS = 4096;
  private static final long[] ZERO = {};
  private static final long[] ONE = {0};

  private final Map<Term, long[][]> words = new HashMap<>();
  private int variables;

  /** How many more monomials may be written. */
  private long budget = 8_000_000;

  private AnfSweeper() {}

  /** Returns a condition with the same value as {@code condition}. */
  public static Term of(Terms terms, Term condition, Deadline deadline) {
    List<Term> order = Dag.postOrder(condition);
    return order.stream().filter(term -> term.op() == Op.XOR && term.width() > 1).count()
            < FEWEST_XORS
        ? condition
        : terms.substitute(condition, settled(terms, order, deadline));
  }

  /** Returns the equalities among the terms whose sides are the same, each with true. */
  static Map<Term, Term> settled(Terms terms, List<Term> postOrder, Deadline deadline) {
    AnfSweeper sweeper = new AnfSweeper();
    Map<Term, Term> settled = new HashMap<>();
    for (Term term : postOrder) {
      if (sweeper.budget < 0
          || deadline.hasPassed()
          || term.width() > LAST_NUMBER - sweeper.variables) {
        break;
      }
      long[][] word = new long[term.width()][];
      for (int i = 0; i < word.length; i++) {
        long[] bit = sweeper.bit(term, i);
        word[i] = bit != null ? bit : new long[] {++sweeper.variables};
      }
      sweeper.words.put(term, word);
      if (term.op() == Op.EQ && Arrays.equals(word[0], ONE)) {
        settled.put(term, terms.bool(true));
      }
    }
    return settled;
  }

  /** Returns the polynomial of one bit of a term, or null if it is to be a variable. */
  private long @Nullable [] bit(Term term, int i) {
    if (term.operands().isEmpty()) {
      return term.isConstant() ? (term.value().testBit(i) ? ONE : ZERO) : null;
    }
    Term last = term.operand(term.operands().size() - 1);
    long[][] a = word(term.operand(0));
    long[][] b = word(last);
    int by = Bits.amount(last.value(), a.length);
    long[] sign = a[a.length - 1];
    return switch (term.op()) {
      case NOT -> xor(a[i], ONE);
      case XOR -> xor(a[i], b[i]);
      case AND -> multiplyAdd(a[i], b[i], ZERO);
      case OR -> multiplyAdd(a[i], b[i], xor(a[i], b[i]));
      case ITE -> multiplyAdd(a[0], xor(word(term.operand(1))[i], b[i]), b[i]);
      case SHL -> !last.isConstant() ? null : i < by ? ZERO : a[i - by];
      case LSHR -> !last.isConstant() ? null : i + by < a.length ? a[i + by] : ZERO;
      case ASHR -> !last.isConstant() ? null : i + by < a.length ? a[i + by] : sign;
      case EXTRACT -> a[term.low() + i];
      case CONCAT -> i < b.length ? b[i] : a[i - b.length];
      case ZEXT -> i < a.length ? a[i] : ZERO;
      case SEXT -> i < a.length ? a[i] : sign;
      case EQ -> equality(a, b);
      default -> null;
    };
  }

  /** Words that can differ in one bit alone are equal where that bit is, as in a test of a bit. */
  private long @Nullable [] equality(long[][] a, long[][] b) {
    long[] difference = ZERO;
    for (int i = 0; i < a.length; i++) {
      if (!Arrays.equals(a[i], b[i])) {
        if (difference.length > 0) {
          return null;
        }
        difference = xor(a[i], b[i]);
      }
    }
    return xor(difference, ONE);
  }

  private long[][] word(Term term) {
    return Objects.requireNonNull(words.get(term));
  }

  private long[] xor(long[] a, long[] b) {
    if (a.length == 0 || b.length == 0) {
      return a.length == 0 ? b : a;
    }
    long[] all = Arrays.copyOf(a, a.length + b.length);
    System.arraycopy(b, 0, all, a.length, b.length);
    return sum(all);
  }

  /** Returns {@code a * b + c}, or null if that is too large. */
  private long @Nullable [] multiplyAdd(long[] a, long[] b, long[] c) {
    if ((long) a.length * b.length > MOST_PRODUCTS) {
      return null;
    }
    budget -= (long) a.length * b.length;
    long[] all = Arrays.copyOf(c, c.length + a.length * b.length);
    int count = c.length;
    for (long left : a) {
      for (long right : b) {
        all[count] = multiply(left, right);
        if (all[count++] < 0) {
          return null;
        }
      }
    }
    return sum(all);
  }

  /** Sorts monomials, and cancels them in pairs. */
  private long[] sum(long[] monomials) {
    budget -= monomials.length;
    Arrays.sort(monomials);
    int count = 0;
    for (long monomial : monomials) {
      if (count > 0 && monomials[count - 1] == monomial) {
        count--;
      } else {
        monomials[count++] = monomial;
      }
    }
    return Arrays.copyOf(monomials, count);
  }

  /** Merges two monomials, greatest number lowest. Returns -1 if the degree is too high. */
  private static long multiply(long a, long b) {
    long product = 0;
    long left = a;
    long right = b;
    for (int degree = 0; left != 0 || right != 0; degree++) {
      if (degree == HIGHEST_DEGREE) {
        return -1;
      }
      long number = Math.max(left & LAST_NUMBER, right & LAST_NUMBER);
      product |= number << (degree * NUMBER_BITS);
      left = (left & LAST_NUMBER) == number ? left >> NUMBER_BITS : left;
      right = (right & LAST_NUMBER) == number ? right >> NUMBER_BITS : right;
    }
    return product;
  }
}
