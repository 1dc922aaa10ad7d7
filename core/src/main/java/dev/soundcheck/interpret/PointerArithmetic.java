package dev.soundcheck.interpret;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.Indices;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;

/** The instructions that compute with pointers and touch no memory, on one lane. */
final class PointerArithmetic {
  private final AddressSpace space;
  private final Instruction instruction;
  private final Consumer<String> notes;
  private final int width;

  PointerArithmetic(AddressSpace space, Instruction instruction, Consumer<String> notes) {
    this.space = space;
    this.instruction = instruction;
    this.notes = notes;
    this.width = space.addressBits();
  }

  Lane toInteger(Lane.Bits pointer) {
    space.observe(pointer);
    return Lane.of(instruction.type().width(), address(pointer).unsigned());
  }

  Lane fromInteger(Lane.Bits integer) {
    return space.fromInteger(integer.unsigned().longValue());
  }

  /** The bits below a block's alignment are the same wherever it lies. */
  Lane mask(Lane.Bits pointer, Lane.Bits mask) {
    Allocation block = space.blockOf(pointer);
    if (block != null
        && Long.compareUnsigned(space.wrap(~mask.unsigned().longValue()), block.alignment) >= 0) {
      space.observe(pointer);
    }
    return Pointers.at(pointer, Pointers.address(pointer) & mask.unsigned().longValue());
  }

  /** Pointers are compared by their addresses alone. */
  Lane compare(Lane.Bits a, Lane.Bits b) {
    Comparison comparison = instruction.comparison();
    boolean equality = comparison == Comparison.EQ || comparison == Comparison.NE;
    boolean settled =
        Pointers.block(a) == Pointers.block(b)
            ? equality || (comparison.keyword().startsWith("u") && isInside(a, 0) && isInside(b, 0))
            : equality && isApart(a) && isApart(b);
    if (!settled || instruction.has(Flag.SAMESIGN)) {
      space.observe(a);
      space.observe(b);
    }
    return new Arithmetic(width, instruction.flags(), notes)
        .compare(comparison, address(a), address(b));
  }

  /** Returns a {@code getelementptr} of the pointer and indices in {@code operands}. */
  Lane elementPointer(List<Lane.Bits> operands) {
    boolean signed = instruction.has(Flag.NUSW) || instruction.has(Flag.INBOUNDS);
    boolean unsigned = instruction.has(Flag.NUW);
    boolean bounded =
        instruction.has(Flag.INBOUNDS)
            && operands.stream().skip(1).anyMatch(index -> index.unsigned().signum() != 0);
    Lane.Bits pointer = operands.get(0);
    BigInteger signedSum = BigInteger.ZERO;
    if (bounded && !isInside(pointer, 0)) {
      return outOfBounds();
    }
    for (Indices.Step step : Indices.of(instruction, space.layout())) {
      int from = instruction.operand(step.operand()).type().width();
      Lane.Bits written =
          step.isField() ? new Lane.Bits(BigInteger.ONE) : operands.get(step.operand());
      Lane.Bits index = Lane.of(width, written.signed(from));
      Lane.Bits stride = Lane.of(width, BigInteger.valueOf(step.bytes()));
      BigInteger signedOffset = index.signed(width).multiply(stride.signed(width));
      BigInteger unsignedOffset = index.unsigned().multiply(stride.unsigned());
      BigInteger before = address(pointer).unsigned();
      signedSum = signedSum.add(signedOffset);
      boolean wrapsSigned =
          !index.signed(width).equals(written.signed(from))
              || signedOffset.bitLength() >= width
              || signedSum.bitLength() >= width
              || !isAddress(before.add(signedOffset));
      boolean wrapsUnsigned =
          written.unsigned().bitLength() > width || !isAddress(before.add(unsignedOffset));
      Lane.Bits next = Pointers.at(pointer, space.wrap(before.add(signedOffset).longValue()));
      if (bounded && !isInside(next, 0)) {
        return outOfBounds();
      }
      if ((signed || unsigned) && !(isInside(pointer, 0) && isInside(next, 0))) {
        space.observe(pointer);
      }
      if ((signed && wrapsSigned) || (unsigned && wrapsUnsigned)) {
        notes.accept("the address or an offset wraps");
        return Lane.POISON;
      }
      pointer = next;
    }
    return pointer;
  }

  private Lane outOfBounds() {
    space.guessed(Execution.Guess.BOUNDS);
    notes.accept("the pointer is out of bounds");
    return Lane.POISON;
  }

  private boolean isAddress(BigInteger value) {
    return value.signum() >= 0 && value.bitLength() <= width;
  }

  private boolean isInside(Lane.Bits pointer, long length) {
    Allocation block = space.blockOf(pointer);
    return block == null
        ? Pointers.address(pointer) == 0 && length == 0
        : block.holds(Pointers.address(pointer), length);
  }

  /** Returns whether no placement of another block can put it at this pointer's address. */
  private boolean isApart(Lane.Bits pointer) {
    Allocation block = space.blockOf(pointer);
    return block == null
        ? Pointers.address(pointer) == 0
        : isInside(pointer, 1) && block.kind() != MemoryBlock.Kind.DEAD;
  }

  private static Lane.Bits address(Lane.Bits pointer) {
    return new Lane.Bits(Pointers.unsigned(Pointers.address(pointer)));
  }
}
