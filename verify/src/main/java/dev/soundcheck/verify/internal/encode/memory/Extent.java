package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.List;

/**
 * The addresses of a block.
 *
 * @param end the address past its last byte
 * @param least a size that the block is known to have at least
 * @param anchor any address, best the one from which the function computes its others
 */
public record Extent(Term start, Term end, long least, Term anchor) {
  /**
   * Returns whether {@code size} bytes at {@code address} lie inside. With 0, the end counts too.
   */
  Term holds(Terms terms, Term address, Term size) {
    Distance offset = Distance.between(terms, start, address);
    Distance length = Distance.between(terms, start, end);
    if (size.isConstant()) {
      BigInteger spare = BigInteger.valueOf(least).subtract(size.value());
      if (offset.isConstant() && offset.constant().compareTo(spare) <= 0) {
        return terms.bool(true);
      }
      if (length.isConstant()) {
        BigInteger places =
            length.constant().subtract(size.value()).add(BigInteger.ONE).max(BigInteger.ZERO);
        return offset.isBelow(terms, terms.constant(size.width(), places));
      }
    }
    Term first = Distance.between(terms, anchor, address).term(terms);
    Term last = terms.add(first, size);
    if (!first.isConstant()
        || !size.isConstant()
        || terms.slt(last, first).isOnes()
        || terms.isNegative(size).isOnes()) {
      return terms.all(
          List.of(
              terms.ule(start, address),
              terms.ule(address, end),
              terms.ule(size, Distance.between(terms, address, end).term(terms))));
    }
    // Measured from the anchor, most addresses are constants, and the bounds are shared by them
    // all.
    Term low = Distance.between(terms, anchor, start).term(terms);
    Term high = Distance.between(terms, anchor, end).term(terms);
    Term fromLow = terms.sle(low, first);
    Term toHigh = terms.sle(last, high);
    // A block far from the anchor may span the step from the greatest signed number to the least.
    return terms.ite(terms.sle(low, high), terms.and(fromLow, toHigh), terms.or(fromLow, toHigh));
  }

  /** Returns that the block neither wraps around nor has a negative size. */
  Term isValid(Terms terms) {
    Term size = terms.sub(end, start);
    return terms.all(
        List.of(
            terms.ule(start, end),
            terms.not(terms.isNegative(size)),
            terms.ule(terms.constant(size.width(), least), size)));
  }

  Term isApartFrom(Terms terms, Extent other) {
    return terms.any(
        List.of(
            terms.ule(end, other.start),
            terms.ule(other.end, start),
            terms.eq(start, end),
            terms.eq(other.start, other.end)));
  }
}
