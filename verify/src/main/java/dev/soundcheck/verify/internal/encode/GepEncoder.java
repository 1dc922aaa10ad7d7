package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Indices;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** Encodes the address that a {@code getelementptr} gives in one lane, and when it is poison. */
public final class GepEncoder {
  private final Terms terms;
  private final DataLayout layout;
  private final boolean knowsBlocks;

  /**
   * @param knowsBlocks whether an address that is in bounds is known to lie in a block, which never
   *     wraps
   */
  public GepEncoder(Terms terms, DataLayout layout, boolean knowsBlocks) {
    this.terms = terms;
    this.layout = layout;
    this.knowsBlocks = knowsBlocks;
  }

  /**
   * Returns the address.
   *
   * @param operands the bits of each operand, of which the first is not looked at
   * @param move adds an offset to an address
   */
  public LaneTerms encode(
      Instruction gep,
      Term[] operands,
      Term base,
      BinaryOperator<Term> move,
      UnaryOperator<Term> isInBounds) {
    LaneEncoder integers = new LaneEncoder(terms);
    int width = base.width();
    Term address = base;
    Term zero = terms.constant(width, 0);
    boolean bounded = gep.has(Flag.INBOUNDS);
    Term sum = zero;
    Term moves = terms.bool(false);
    Term offsetWraps = terms.bool(false);
    Term addressWraps = terms.bool(false);
    Term wrapsUnsigned = terms.bool(false);
    Term inside = bounded ? isInBounds.apply(address) : terms.bool(true);
    for (Indices.Step step : Indices.of(gep, layout)) {
      Term written = step.isField() ? terms.constant(width, 1) : operands[step.operand()];
      Term index = terms.sext(written, width);
      Term stride = terms.constant(width, step.bytes());
      Term offset = terms.mul(index, stride);
      Term next = move.apply(address, offset);
      moves = terms.or(moves, terms.not(terms.is(operands[step.operand()], 0)));
      if (bounded || gep.has(Flag.NUSW)) {
        offsetWraps =
            terms.any(
                List.of(
                    offsetWraps,
                    written.width() > width
                        ? terms.ne(terms.sext(index, written.width()), written)
                        : terms.bool(false),
                    integers.overflows(Opcode.MUL, true, index, stride),
                    sum.isZero() || offset.isZero()
                        ? terms.bool(false)
                        : integers.overflows(Opcode.ADD, true, sum, offset)));
        addressWraps =
            terms.or(addressWraps, terms.xor(terms.isNegative(offset), terms.ult(next, address)));
      }
      if (gep.has(Flag.NUW)) {
        wrapsUnsigned =
            terms.any(
                List.of(
                    wrapsUnsigned,
                    written.width() > width
                        ? terms.ne(terms.zext(index, written.width()), written)
                        : terms.bool(false),
                    integers.overflows(Opcode.MUL, false, index, stride),
                    // A block never wraps, so a step that stays inside it wraps just if it goes
                    // back.
                    bounded && knowsBlocks ? terms.isNegative(offset) : terms.ult(next, address)));
      }
      sum = terms.add(sum, offset);
      address = next;
      inside = bounded && !offset.isZero() ? terms.and(inside, isInBounds.apply(address)) : inside;
    }
    Term strays = bounded && knowsBlocks ? terms.bool(false) : addressWraps;
    return new LaneTerms(
        address,
        terms.any(
            List.of(offsetWraps, strays, wrapsUnsigned, terms.and(moves, terms.not(inside)))));
  }
}
