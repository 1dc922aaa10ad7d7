package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.encode.memory.Distance;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.OptionalLong;

/** The bytes of one lane in memory. */
record Place(Term provenance, Term address, long size) {
  /** Returns how far this place starts after {@code other}, if they plainly have one base. */
  OptionalLong offsetFrom(Terms terms, Place other) {
    Distance distance = Distance.between(terms, other.address, address);
    return distance.isConstant()
        ? OptionalLong.of(Bits.signed(distance.constant(), address.width()).longValue())
        : OptionalLong.empty();
  }

  /** Returns whether the two have no address in common. */
  Term isBeside(Terms terms, Place other) {
    Distance distance = Distance.between(terms, other.address, address);
    Distance shifted =
        new Distance(
            distance.variable(),
            Bits.wrap(distance.constant().add(BigInteger.valueOf(size - 1)), address.width()));
    return terms.not(
        shifted.isBelow(terms, terms.constant(address.width(), size + other.size - 1)));
  }

  /** Returns whether each byte of {@code other} is one of these, through the same provenance. */
  Term contains(Terms terms, Place other) {
    return other.size > size
        ? terms.bool(false)
        : terms.and(
            terms.eq(provenance, other.provenance),
            size == other.size
                ? terms.eq(address, other.address)
                : Distance.between(terms, address, other.address)
                    .isBelow(terms, terms.constant(address.width(), size - other.size + 1)));
  }
}
