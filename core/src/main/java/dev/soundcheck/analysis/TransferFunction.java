package dev.soundcheck.analysis;

import dev.soundcheck.ir.Instruction;
import java.util.List;

/**
 * Says what an instruction's result may be, given what its operands may be.
 *
 * <p>It is sound if the answer holds every result that is not poison, for all operands that are
 * members of their sets and do not make the instruction undefined. Only scalar integers are
 * described. For an overflow intrinsic the answer describes the overflow bit.
 *
 * @param <D> a set of integers of one width, such as {@link Range} or {@link KnownBits}
 */
@FunctionalInterface
public interface TransferFunction<D> {
  /** Returns a set that holds the results of {@code instruction}, given one for each operand. */
  D apply(Instruction instruction, List<D> operands);

  /** Returns soundcheck's own transfer function for ranges. */
  static TransferFunction<Range> ranges() {
    return RangeTransfer::apply;
  }

  /** Returns soundcheck's own transfer function for known bits. */
  static TransferFunction<KnownBits> knownBits() {
    return (instruction, operands) -> {
      List<Range> ranges = operands.stream().map(KnownBits::range).toList();
      return BitTransfer.apply(instruction, operands)
          .intersect(KnownBits.of(RangeTransfer.apply(instruction, ranges)));
    };
  }
}
