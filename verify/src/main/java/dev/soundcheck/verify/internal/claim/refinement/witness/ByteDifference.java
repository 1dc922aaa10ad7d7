package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.internal.BlockNames;

/**
 * The first byte at which the target's memory fails to refine the source's.
 *
 * @param source the block as the source shows it
 * @param target the same block, or its partner, as the target shows it
 * @param offset of the byte, or -1 if only one of the two blocks is alive
 */
public record ByteDifference(MemoryBlock source, MemoryBlock target, long offset) {
  /** Returns whether the target's byte has undef bits that the source's has not. */
  boolean isUndef() {
    return offset >= 0 && (target.at(offset).undef() & ~source.at(offset).undef()) != 0;
  }

  /** Says what differs, as the end of a sentence that starts with "the target". */
  String text(BlockNames names) {
    String block = names.of(source);
    if (offset < 0) {
      return target.kind() == MemoryBlock.Kind.DEAD
          ? "ends the lifetime of " + block
          : "does not free " + block;
    }
    MemoryByte shown = target.at(offset);
    String what =
        shown.poison()
            ? "poison"
            : isUndef()
                ? "undef"
                : shown.value() == source.at(offset).value()
                    ? "a pointer into another block"
                    : "another value";
    return "leaves " + what + " in byte " + offset + " of " + block;
  }
}
