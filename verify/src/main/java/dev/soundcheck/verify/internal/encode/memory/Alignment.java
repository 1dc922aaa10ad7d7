package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;

/** Tests the low bits of an address. */
public final class Alignment {
  private Alignment() {}

  /**
   * The low bits of a sum depend only on those of its operands, which the simplifier often knows.
   */
  public static Term holds(Terms terms, Term address, long alignment) {
    int bits = Math.min(Long.numberOfTrailingZeros(alignment), address.width());
    return bits == 0 ? terms.bool(true) : IteArms.is(terms, lowBits(terms, address, bits, 8), 0);
  }

  private static Term lowBits(Terms terms, Term address, int bits, int depth) {
    Term low = terms.extract(address, 0, bits);
    if (depth > 0 && address.op() == Op.ITE) {
      return terms.ite(
          address.operand(0),
          lowBits(terms, address.operand(1), bits, depth / 2),
          lowBits(terms, address.operand(2), bits, depth / 2));
    }
    return !low.isConstant() && depth > 0 && address.op() == Op.ADD
        ? terms.add(
            lowBits(terms, address.operand(0), bits, depth - 1),
            lowBits(terms, address.operand(1), bits, depth - 1))
        : low;
  }
}
