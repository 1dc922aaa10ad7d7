package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Guesses at where everything lies. Most failures show in one of a few plain layouts, and with its
 * addresses fixed, a condition is about integers alone.
 */
public final class PlainLayouts {
  private static final long SIZE = 256;
  private static final long OFFSET = 64;
  private static final long STRIDE = 1 << 12;

  /** How many bits of its address a pointer has to itself, in the layout {@link Sharing#BLOCK}. */
  private static final int FREE_BITS = 6;

  /** What the supplied pointers have in common. */
  private enum Sharing {
    NOTHING,
    ADDRESS,
    BLOCK
  }

  private final CallerMemory caller;
  private final Terms terms;
  private final Map<Term, Term> values = new LinkedHashMap<>();
  private long free = STRIDE;

  private PlainLayouts(CallerMemory caller) {
    this.caller = caller;
    this.terms = caller.terms;
  }

  /**
   * Returns that each supplied pointer has a block of its own, then that all are one pointer, and
   * then that all are near one another in one block.
   */
  public static List<Term> of(CallerMemory caller) {
    return caller.width() < Integer.SIZE
        ? List.of()
        : Stream.of(Sharing.values())
            .map(sharing -> new PlainLayouts(caller).layout(sharing))
            .distinct()
            .toList();
  }

  private Term layout(Sharing sharing) {
    boolean aliased = sharing != Sharing.NOTHING;
    int id = caller.globals.keySet().stream().max(Integer::compare).orElse(0);
    for (int global : caller.globals.keySet()) {
      place(caller.extent(caller.block(global)));
    }
    caller.frames.forEach(frame -> frame.locals().forEach(local -> place(local.extent())));
    for (PointerTerms pointer : caller.suppliedPointers) {
      if (!fix(pointer.block(), id + 1)) {
        continue;
      }
      if (sharing == Sharing.BLOCK && pointer.address().op() == Op.VARIABLE) {
        values.putIfAbsent(
            pointer.address(),
            terms.concat(
                terms.constant(caller.width() - FREE_BITS, (free + OFFSET) >> FREE_BITS),
                terms.variable("offset", FREE_BITS)));
      }
      fix(pointer.address(), free + OFFSET);
      List<Term> key = List.of(pointer.block());
      Map.of(caller.start, free, caller.end, free + SIZE, caller.live, 1L, caller.writable, 1L)
          .forEach(
              (function, value) ->
                  fix(function.isApplied(key) ? function.apply(key) : terms.bool(true), value));
      id += aliased ? 0 : 1;
      free += aliased ? 0 : STRIDE;
    }
    return terms.all(
        values.keySet().stream()
            .sorted(Term.BY_ID)
            .map(variable -> terms.eq(variable, Objects.requireNonNull(values.get(variable))))
            .toList());
  }

  private void place(Extent extent) {
    List<Term> variables = Dag.variables(extent.start());
    if (variables.size() == 1 && extent.least() < 1L << 24 && free < 1L << 30) {
      int zeros = caller.width() - variables.get(0).width();
      free = (free + (1L << zeros) - 1) >> zeros << zeros;
      if (fix(extent.start(), free >> zeros)) {
        free += (extent.least() / STRIDE + 2) * STRIDE + (1L << zeros);
        free -= free % STRIDE;
      }
    }
  }

  /** Gives a value to the one variable of a term, if it has just one, and that has no value yet. */
  private boolean fix(Term term, long value) {
    List<Term> variables = Dag.variables(term);
    return variables.size() == 1
        && values.putIfAbsent(variables.get(0), terms.constant(variables.get(0).width(), value))
            == null;
  }
}
