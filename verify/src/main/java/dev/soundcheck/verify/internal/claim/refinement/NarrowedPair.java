package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rewrite.internal.edit.Retyping;
import dev.soundcheck.verify.internal.term.Bits;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A pair with all its integers made narrower. That is another claim, so its verdict is only a hint:
 * it says what was covered, and suggests witnesses to try at the real width.
 */
final class NarrowedPair {
  private final int from;
  private final int to;
  private boolean faithful = true;

  NarrowedPair(int from, int to) {
    this.from = from;
    this.to = to;
  }

  /** Returns the one width above i1 that the functions use, or 0 if there are several. */
  static int soleWidth(IrFunction source, IrFunction target) {
    if (Floats.occurIn(source) || Floats.occurIn(target)) {
      return 0;
    }
    Set<Integer> widths = new HashSet<>();
    for (IrFunction function : List.of(source, target)) {
      function.parameters().forEach(parameter -> widths.addAll(parameter.type().laneWidths()));
      function
          .instructions()
          .forEach(instruction -> widths.addAll(instruction.type().laneWidths()));
    }
    widths.remove(1);
    return widths.size() == 1 ? widths.iterator().next() : 0;
  }

  /** Returns the narrower function, unless some constant or range has no counterpart there. */
  Optional<IrFunction> of(IrFunction function) {
    return new Resizing(from, to, this::of)
        .function(function)
        .filter(narrow -> faithful && ranges(narrow) == ranges(function));
  }

  /**
   * Returns wide arguments that resemble the narrow ones: extended either way, or moved to the top.
   */
  List<List<Constant>> widened(List<Constant> arguments) {
    List<Function<Lane.Bits, BigInteger>> ways =
        List.of(
            bits -> bits.signed(to),
            Lane.Bits::unsigned,
            bits -> bits.unsigned().shiftLeft(from - to),
            bits -> fromSign(bits, to, from).orElse(bits.signed(to)));
    return ways.stream()
        .map(way -> new Resizing(to, from, bits -> Lane.of(from, way.apply(bits))))
        .map(widening -> arguments.stream().map(widening::constant).toList())
        .toList();
  }

  /** Counts the ranges in metadata, the only place where one value may have several. */
  private static int ranges(IrFunction function) {
    return function.instructions().stream()
        .mapToInt(instruction -> instruction.metadata().result().ranges().size())
        .sum();
  }

  /**
   * Small numbers stay; those at the sign's edge, and the last shift amount, move with the width.
   */
  private Lane of(Lane.Bits bits) {
    BigInteger value = bits.signed(from);
    if (value.equals(BigInteger.valueOf(from - 1))) {
      return Lane.of(to, BigInteger.valueOf(to - 1));
    }
    Optional<BigInteger> edge = fromSign(bits, from, to);
    faithful &= edge.isPresent() || value.bitLength() < to;
    return Lane.of(to, edge.orElse(value));
  }

  private static Optional<BigInteger> fromSign(Lane.Bits bits, int width, int other) {
    BigInteger distance = bits.unsigned().subtract(Bits.signBit(width));
    return distance.abs().bitLength() <= 1
        ? Optional.of(Bits.signBit(other).add(distance))
        : Optional.empty();
  }

  /** Turns the integers of one width into those of another. */
  private record Resizing(int old, int width, Function<Lane.Bits, Lane> move) implements Retyping {
    @Override
    public Type leaf(Type type) {
      return type.width() == old ? Type.like(type, width) : type;
    }

    @Override
    public List<Lane> lanes(Constant value) {
      return value.lanes().stream()
          .map(
              lane ->
                  value.type().width() == old && lane instanceof Lane.Bits bits
                      ? move.apply(bits)
                      : lane)
          .toList();
    }

    @Override
    public Instruction adjust(Instruction before, Instruction changed) {
      return changed;
    }
  }
}
