package dev.soundcheck.verify.internal.claim.rule.everywidth;

import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.ONES;
import static dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton.not;

import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Types;
import dev.soundcheck.verify.internal.engine.bdd.StreamAutomaton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The types of a rule as streams. Every typing satisfies {@link #constraints()}. */
final class Widths {
  private final StreamAutomaton streams;
  private final StreamRing ring;
  private final Types types;
  private final Map<Integer, Width> made = new TreeMap<>();

  Widths(StreamAutomaton streams, StreamRing ring, Types types) {
    this.streams = streams;
    this.ring = ring;
    this.types = types;
    // The free widths come first in the order of the BDDs, as nearly every latch reads one.
    for (int variable = 0; variable < types.variables().size(); variable++) {
      if (types.variables().get(variable).isFree()) {
        of(variable);
      }
    }
  }

  Width of(Expr expr) {
    return of(types.variable(expr));
  }

  Width of(RuleStatement statement) {
    return of(new Expr.Value(statement.name()));
  }

  private Width of(int variable) {
    return made.computeIfAbsent(variable, this::make);
  }

  private Width make(int index) {
    Types.Variable variable = types.variables().get(index);
    if (variable.fixed() > 0) {
      int mask = not(ring.from(variable.fixed()));
      return new Width(
          index, streams.and(mask, ring.from(variable.fixed() - 1)), mask, variable.fixed());
    }
    // The width ends at the first 1 of an input.
    int end = streams.input("top", index);
    int mask = not(streams.seen(end));
    return new Width(index, streams.and(mask, end), mask, variable.least());
  }

  boolean isBit(Width width) {
    return types.variables().get(width.variable()).fixed() == 1;
  }

  /** Returns whether a type has at least 64 bits, as one that only constant expressions have. */
  boolean isDefaulted(Width width) {
    return types.variables().get(width.variable()).defaulted();
  }

  /**
   * Returns whether the width of {@code measured} never wraps as an unsigned number of {@code
   * type}. It does not in a type that is at least as wide, as w is below 2^w. Nor does it in 64
   * bits.
   */
  boolean holdsWidthOf(Width type, Width measured) {
    return type.equals(measured)
        || isDefaulted(type)
        || types.variables().get(type.variable()).narrower().contains(measured.variable());
  }

  /**
   * Returns the condition that each width is finite, fits its literals and suits its casts. That a
   * width is a multiple of 16, or at least 64, is left out, which only admits more typings.
   */
  int constraints() {
    int all = ONES;
    for (Width width : List.copyOf(made.values())) {
      all = streams.and(all, streams.ever(not(width.mask())));
      streams.assume(streams.or(width.mask(), ring.from(width.least())));
      for (int index : types.variables().get(width.variable()).narrower()) {
        streams.assume(
            streams.or(not(of(index).mask()), streams.and(width.mask(), not(width.top()))));
      }
    }
    return all;
  }
}
