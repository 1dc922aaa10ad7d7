package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.Alignment;
import dev.soundcheck.verify.internal.encode.memory.Escapes;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Encodes the instructions that compute with pointers and touch no memory, on one lane. */
final class PointerEncoder {
  private static final int DEEPEST_CHOICE = 3;

  private final Terms terms;
  private final DataLayout layout;
  private final @Nullable MemoryFrame frame;
  private final Supplier<Escapes> escapes;
  private final int width;

  /**
   * @param frame null if nothing is known of blocks, so that {@code inbounds} may or may not make
   *     poison
   */
  PointerEncoder(
      Terms terms, IrFunction function, @Nullable MemoryFrame frame, Supplier<Escapes> escapes) {
    this.terms = terms;
    this.layout =
        frame != null
            ? frame.caller().layout()
            : DataLayout.of(function).orElseGet(() -> DataLayout.parse(""));
    this.frame = frame;
    this.escapes = escapes;
    this.width = layout.indexBits(0);
  }

  PointerTerms parts(Term lane) {
    return PointerTerms.of(terms, lane, layout);
  }

  /** Returns the pointer that a choice of its bits stands for: any address, with no provenance. */
  Term chosen(Term bits) {
    return terms.zext(parts(bits).representation(terms), Pointers.WIDTH);
  }

  /** Returns whether attributes make a pointer poison. */
  Term isExcluded(Term lane, PointerAttributes attributes) {
    Term address = parts(lane).address();
    return terms.or(
        attributes.has("nonnull") ? terms.is(address, 0) : terms.bool(false),
        terms.not(isAligned(address, attributes.alignment())));
  }

  Term isAligned(Term address, long alignment) {
    return Alignment.holds(terms, address, alignment);
  }

  /** A {@code ptrtoaddr} is as wide as an address, and so leaves out the non-address bits. */
  LaneTerms toInteger(Term lane, int to) {
    return plain(terms.zext(parts(lane).representation(terms), to));
  }

  LaneTerms fromInteger(Term integer) {
    Term address = terms.zext(integer, width);
    PointerTerms pointer =
        frame == null
            ? parts(terms.variable("provenance", Pointers.WIDTH)).at(address)
            : frame.fromInteger(address, escapes.get());
    return plain(
        pointer
            .withNonAddressOf(terms, terms.zext(integer, layout.pointerBits(0)), layout)
            .pack(terms));
  }

  LaneTerms mask(Term lane, Term mask) {
    PointerTerms pointer = parts(lane);
    return plain(pointer.at(terms.and(pointer.address(), terms.zext(mask, width))).pack(terms));
  }

  LaneTerms compare(LaneEncoder integers, Comparison comparison, Term a, Term b) {
    PointerTerms left = parts(a);
    PointerTerms right = parts(b);
    LaneTerms result = integers.compare(comparison, left.address(), right.address());
    if (comparison != Comparison.EQ && comparison != Comparison.NE) {
      return result;
    }
    Term apart = terms.or(avoids(left, right), avoids(right, left));
    return new LaneTerms(
        terms.ite(apart, terms.bool(comparison == Comparison.NE), result.bits()), result.poison());
  }

  /** Returns a {@code getelementptr} of the pointer and indices in {@code operands}. */
  LaneTerms elementPointer(Instruction gep, Term[] operands) {
    PointerTerms pointer = parts(operands[0]);
    LaneTerms moved =
        new GepEncoder(terms, layout, frame != null)
            .encode(
                gep,
                operands,
                pointer.address(),
                (address, offset) -> moved(pointer.block(), address, offset, DEEPEST_CHOICE),
                address -> isInBounds(pointer.at(address)));
    return new LaneTerms(pointer.at(moved.bits()).pack(terms), moved.poison());
  }

  /**
   * Adds to each arm of a choice between pointers, so that an access finds the arms' own addresses.
   */
  private Term moved(Term block, Term address, Term offset, int depth) {
    if (depth == 0
        || block.op() != Op.ITE
        || address.op() != Op.ITE
        || !block.operand(0).equals(address.operand(0))) {
      return terms.add(address, offset);
    }
    return terms.ite(
        block.operand(0),
        moved(block.operand(1), address.operand(1), offset, depth - 1),
        moved(block.operand(2), address.operand(2), offset, depth - 1));
  }

  private Term isInBounds(PointerTerms pointer) {
    return frame == null
        ? terms.variable("inbounds", 1)
        : frame.isInBounds(pointer, terms.constant(width, 0));
  }

  /**
   * Returns whether the source puts the block of {@code own} so that it does not meet {@code
   * other}. It can if the block has no partner, no callee has learnt its address, and neither the
   * offset nor the other address depends on it.
   */
  private Term avoids(PointerTerms own, PointerTerms other) {
    Term avoids = terms.bool(false);
    for (LocalBlock local :
        frame != null && frame.isSource() ? frame.locals() : List.<LocalBlock>of()) {
      Term here = IteArms.is(terms, own.block(), local.id());
      if (local.partner() == null
          && !here.isZero()
          && !Objects.requireNonNull(frame).log().mayBeKnownToCallees(local.id())) {
        Term start = local.extent().start();
        List<Term> rest = Dag.variables(List.of(terms.sub(own.address(), start), other.address()));
        if (Collections.disjoint(rest, Dag.variables(start))) {
          avoids = terms.or(avoids, here);
        }
      }
    }
    return avoids;
  }

  private LaneTerms plain(Term bits) {
    return new LaneTerms(bits, terms.bool(false));
  }
}
