package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.verify.internal.encode.memory.Distance;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Reads the initialisers of constant globals. */
final class ConstantLoads {
  /** The most elements of a table among which a load at an unknown offset may choose. */
  private static final int MOST_CASES = 256;

  private ConstantLoads() {}

  /** Returns whether an initialiser has undef or padding in it. */
  static boolean mayHoldUndef(Operand value, DataLayout layout) {
    if (value instanceof Operand.Aggregate aggregate) {
      long filled =
          aggregate.members().stream().mapToLong(member -> layout.storeSize(member.type())).sum();
      return !aggregate.members().isEmpty()
          && (filled < layout.allocSize(value.type())
              || aggregate.members().stream().anyMatch(member -> mayHoldUndef(member, layout)));
    }
    return value instanceof Constant constant
        && (constant.hasUndef()
            || layout.leaves(value.type()).stream()
                    .mapToLong(leaf -> layout.sizeInBits(leaf.type()))
                    .sum()
                < Byte.SIZE * layout.allocSize(value.type()));
  }

  /**
   * Returns a lane of a constant.
   *
   * @param isTable whether to list the elements that an unknown offset may name
   * @param unknown the lane as a function of its address alone
   * @param valueOf gives the lanes of a part of the initialiser
   */
  static Scalar load(
      Context context,
      Global global,
      Memories.Load load,
      boolean isTable,
      Scalar unknown,
      Function<Operand, List<Scalar>> valueOf) {
    Terms terms = context.terms;
    Term offset =
        Distance.between(terms, context.locals.global(global.name()).bits(), load.place().address())
            .term(terms);
    long size = context.layout.storeSize(global.type());
    LongFunction<Scalar> at =
        first ->
            Optional.of(first)
                .filter(unused -> first >= 0 && first <= size - load.place().size())
                .flatMap(unused -> Initializer.partAt(global, first, context.layout))
                .filter(part -> part.offset() == first && part.value().type().equals(load.type()))
                .map(part -> valueOf.apply(part.value()).get(0))
                .orElse(unknown);
    if (offset.isConstant()) {
      return at.apply(offset.value().longValue());
    }
    Scalar value = unknown;
    long step = load.place().size();
    for (long first = 0; isTable && first < size && size / step <= MOST_CASES; first += step) {
      value = at.apply(first).orElse(terms, terms.is(offset, first), value);
    }
    return value;
  }
}
