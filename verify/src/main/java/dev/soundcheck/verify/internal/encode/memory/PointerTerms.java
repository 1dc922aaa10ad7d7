package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a pointer's lane, which {@link Pointers} describes.
 *
 * @param address as wide as the target's indices
 * @param nonAddress the bits above the address, of a pointer that is wider than its index. Null
 *     stands for zeros.
 */
public record PointerTerms(Term tag, Term block, Term address, @Nullable Term nonAddress) {
  public PointerTerms(Term tag, Term block, Term address) {
    this(tag, block, address, null);
  }

  /** Takes a lane apart under a data layout. */
  public static PointerTerms of(Terms terms, Term lane, DataLayout layout) {
    return of(terms, lane, layout.indexBits(0)).withNonAddressOf(terms, lane, layout);
  }

  /** Takes a lane apart. A choice between pointers becomes a choice in each part. */
  public static PointerTerms of(Terms terms, Term lane, int width) {
    Map<Term, PointerTerms> parts = new HashMap<>();
    Deque<Term> work = new ArrayDeque<>(List.of(lane));
    while (!work.isEmpty()) {
      Term term = work.peek();
      if (term.op() != Op.ITE) {
        parts.put(
            work.pop(),
            new PointerTerms(
                terms.extract(term, Pointers.ADDRESS_BITS + Pointers.BLOCK_BITS, Pointers.TAG_BITS),
                terms.extract(term, Pointers.ADDRESS_BITS, Pointers.BLOCK_BITS),
                terms.extract(term, 0, width)));
        continue;
      }
      PointerTerms then = parts.get(term.operand(1));
      PointerTerms otherwise = parts.get(term.operand(2));
      if (then == null || otherwise == null) {
        work.push(term.operand(then == null ? 1 : 2));
      } else {
        parts.put(work.pop(), then.orElse(terms, term.operand(0), otherwise));
      }
    }
    return Objects.requireNonNull(parts.get(lane));
  }

  /** Returns a pointer that is based on no parameter. */
  public static PointerTerms into(Terms terms, int block, Term address) {
    return new PointerTerms(
        terms.constant(Pointers.TAG_BITS, 0), terms.constant(Pointers.BLOCK_BITS, block), address);
  }

  /** Returns the lane. */
  public Term pack(Terms terms) {
    return terms.concat(
        terms.concat(tag, block), terms.zext(representation(terms), Pointers.ADDRESS_BITS));
  }

  /** Returns the bits that {@code ptrtoint} and a store show, short of any high zeros. */
  public Term representation(Terms terms) {
    return nonAddress == null ? address : terms.concat(nonAddress, address);
  }

  /** Returns this pointer with the non-address bits of a representation, if the layout has any. */
  public PointerTerms withNonAddressOf(Terms terms, Term representation, DataLayout layout) {
    int bits = layout.pointerBits(0) - address.width();
    return bits == 0
        ? this
        : new PointerTerms(
            tag, block, address, terms.extract(representation, address.width(), bits));
  }

  public PointerTerms at(Term other) {
    return new PointerTerms(tag, block, other, nonAddress);
  }

  public PointerTerms plus(Terms terms, long offset) {
    return at(terms.add(address, terms.constant(address.width(), offset)));
  }

  /** Returns this pointer where {@code condition} holds, and {@code other} elsewhere. */
  public PointerTerms orElse(Terms terms, Term condition, PointerTerms other) {
    Term present = nonAddress != null ? nonAddress : other.nonAddress;
    Term high = null;
    if (present != null) {
      Term zeros = terms.constant(present.width(), 0);
      high =
          terms.ite(
              condition,
              Objects.requireNonNullElse(nonAddress, zeros),
              Objects.requireNonNullElse(other.nonAddress, zeros));
    }
    return new PointerTerms(
        terms.ite(condition, tag, other.tag),
        terms.ite(condition, block, other.block),
        terms.ite(condition, address, other.address),
        high);
  }

  /**
   * Returns whether {@code target} fails to refine this pointer. One without provenance is refined
   * by any pointer with its address.
   */
  public Term isNotRefinedBy(Terms terms, PointerTerms target) {
    return terms.or(
        terms.ne(address, target.address),
        terms.and(terms.not(terms.is(block, Pointers.NO_BLOCK)), terms.ne(block, target.block)));
  }

  /** Returns whether one of the {@code size} bytes from this pointer on is at {@code place}. */
  public Term covers(Terms terms, Term size, PointerTerms place) {
    Term same = IteArms.equal(terms, block, place.block);
    return same.isZero()
        ? same
        : terms.and(same, Distance.between(terms, address, place.address).isBelow(terms, size));
  }

  /** Returns whether two ranges of bytes, neither of which is empty, share one. */
  public Term overlaps(Terms terms, Term size, PointerTerms other, Term otherSize) {
    return terms.or(covers(terms, size, other), other.covers(terms, otherSize, this));
  }
}
