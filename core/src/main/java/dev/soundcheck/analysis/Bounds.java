package dev.soundcheck.analysis;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import java.util.List;

/** The reduced product of a range and known bits: both hold of one value. */
record Bounds(Range range, KnownBits bits) {
  static Bounds unknown(int width) {
    return new Bounds(Range.full(width), KnownBits.unknown(width));
  }

  static Bounds empty(int width) {
    return of(Range.empty(width));
  }

  static Bounds of(Range range) {
    return new Bounds(range, KnownBits.of(range));
  }

  /** Returns the range and the bits, each refined by the other. */
  static Bounds of(Range range, KnownBits bits) {
    Range narrowed = bits.narrow(range);
    KnownBits all = bits.intersect(KnownBits.of(narrowed));
    return all.isEmpty() ? empty(range.width()) : new Bounds(narrowed, all);
  }

  static Bounds union(int width, List<Bounds> parts) {
    return of(
        Range.union(width, parts.stream().map(Bounds::range).toList()),
        parts.stream().map(Bounds::bits).reduce(KnownBits.empty(width), KnownBits::union));
  }

  /** Applies the transfer functions of an instruction whose operands are all scalar integers. */
  static Bounds after(Instruction instruction, List<Bounds> operands) {
    return of(
        RangeTransfer.apply(instruction, operands.stream().map(Bounds::range).toList()),
        BitTransfer.apply(instruction, operands.stream().map(Bounds::bits).toList()));
  }

  /** Applies an opcode without flags. */
  static Bounds after(Opcode opcode, int width, Bounds... operands) {
    return after(Instruction.of(opcode, "", new Type.Int(width)), List.of(operands));
  }

  int width() {
    return range.width();
  }

  boolean isEmpty() {
    return range.isEmpty();
  }

  /**
   * Returns the meet. The range is replaced only by a smaller range, so repeated narrowing
   * terminates.
   */
  Bounds intersect(Bounds other) {
    if (other.range.contains(range) && other.bits.contains(bits)) {
      return this;
    }
    Range both = range.intersect(other.range);
    return of(both.size().equals(range.size()) ? range : both, bits.intersect(other.bits));
  }
}
