package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How far one address is past another, as a term plus a constant. Addresses that differ only in
 * their constants share the term, so a solver compares it with constants and needs no more adders.
 */
public record Distance(Term variable, BigInteger constant) {
  private static final int MOST_SUMMANDS = 32;

  /** Returns {@code to - from}, without the summands that the two have in common. */
  public static Distance between(Terms terms, Term from, Term to) {
    int width = to.width();
    SortedMap<Term, Integer> counts = new TreeMap<>(Term.BY_ID);
    BigInteger constant = BigInteger.ZERO;
    Deque<Map.Entry<Term, Integer>> work =
        new ArrayDeque<>(List.of(Map.entry(to, 1), Map.entry(from, -1)));
    for (int opened = 0; !work.isEmpty(); ) {
      Term term = work.peek().getKey();
      int sign = work.pop().getValue();
      if (term.isConstant()) {
        constant = constant.add(sign > 0 ? term.value() : term.value().negate());
      } else if ((term.op() == Op.ADD || term.op() == Op.SUB) && opened++ < MOST_SUMMANDS) {
        work.push(Map.entry(term.operand(0), sign));
        work.push(Map.entry(term.operand(1), term.op() == Op.ADD ? sign : -sign));
      } else {
        counts.merge(term, sign, Integer::sum);
      }
    }
    Term added = terms.constant(width, 0);
    Term taken = added;
    for (Map.Entry<Term, Integer> summand : counts.entrySet()) {
      Term part = terms.mul(summand.getKey(), terms.constant(width, Math.abs(summand.getValue())));
      added = summand.getValue() > 0 ? terms.add(added, part) : added;
      taken = summand.getValue() < 0 ? terms.add(taken, part) : taken;
    }
    Term variable = terms.sub(added, taken);
    return variable.isConstant()
        ? new Distance(terms.constant(width, 0), Bits.wrap(constant.add(variable.value()), width))
        : new Distance(variable, Bits.wrap(constant, width));
  }

  public boolean isConstant() {
    return variable.isConstant();
  }

  public Term term(Terms terms) {
    return terms.add(variable, terms.constant(variable.width(), constant));
  }

  /** Returns whether the distance is {@code value}. */
  public Term is(Terms terms, long value) {
    return terms.eq(
        variable, terms.constant(variable.width(), BigInteger.valueOf(value).subtract(constant)));
  }

  /** Returns whether the distance, as an unsigned number, is less than {@code size}. */
  public Term isBelow(Terms terms, Term size) {
    if (!size.isConstant() || isConstant() || constant.signum() == 0) {
      return terms.ult(term(terms), size);
    }
    Term first = terms.constant(size.width(), constant.negate());
    Term end = terms.add(first, size);
    Term fromFirst = terms.ule(first, variable);
    Term beforeEnd = terms.ult(variable, end);
    return first.value().compareTo(end.value()) <= 0
        ? terms.and(fromFirst, beforeEnd)
        : terms.or(fromFirst, beforeEnd);
  }
}
