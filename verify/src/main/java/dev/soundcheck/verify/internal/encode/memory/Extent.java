package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.List;

/**
 * The addresses of a block.
 *
 * @param end the address past its last byte
 * @param least a size that the block is known to have at least
 */
public record Extent(Term start, Term end, long least) {
  /**
   * Returns whether {@code size} bytes at {@code address} lie inside. With 0, the end counts too.
   */
  Term holds(Terms terms, Term address, Term size) {
    Term offset = terms.sub(address, start);
    if (offset.isConstant()
        && size.isConstant()
        && offset.value().add(size.value()).compareTo(BigInteger.valueOf(least)) <= 0) {
      return terms.bool(true);
    }
    // Where the function knows the size, the start cancels. Elsewhere, plain comparisons are
    // easier.
    if (end.op() != Op.VARIABLE) {
      Term length = terms.sub(end, start);
      return terms.and(terms.ule(size, length), terms.ule(offset, terms.sub(length, size)));
    }
    return terms.all(
        List.of(
            terms.ule(start, address),
            terms.ule(address, end),
            terms.ule(size, terms.sub(end, address))));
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
