package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The state of one side before an instruction.
 *
 * @param registers the results and promoted slots that may still be read
 * @param spun whether, in this step, it took a back edge of a loop that need not make progress
 */
record Cursor(
    String label,
    int index,
    Stand stand,
    Path path,
    Map<Register, List<Scalar>> registers,
    Term memory,
    boolean spun) {
  enum Stand {
    /** It has just entered a block at which a loop is cut. */
    AT_CUT,
    /** It has just entered a block at which both sides may merge their paths. */
    AT_JOIN,
    WITHIN
  }

  boolean isAtCut() {
    return stand == Stand.AT_CUT;
  }

  boolean isAtJoin() {
    return stand == Stand.AT_JOIN;
  }

  /** Returns the same state, as one that has not stopped for anything. */
  Cursor within() {
    return new Cursor(label, index, Stand.WITHIN, path, registers, memory, spun);
  }

  /** Returns the same state at the start of a step. */
  Cursor on(Path other) {
    return new Cursor(label, index, stand, other, registers, memory, false);
  }

  Cursor with(Map<Register, List<Scalar>> others, Term otherMemory) {
    return new Cursor(label, index, stand, path, others, otherMemory, spun);
  }

  /** Returns this state where {@code selector} holds, and {@code other} elsewhere. */
  Cursor orElse(Terms terms, Path both, Term selector, Cursor other) {
    Map<Register, List<Scalar>> merged = new LinkedHashMap<>(registers);
    merged.replaceAll(
        (register, ours) -> {
          List<Scalar> theirs = Objects.requireNonNull(other.registers.get(register));
          return ours.equals(theirs)
              ? ours
              : IntStream.range(0, ours.size())
                  .mapToObj(i -> ours.get(i).orElse(terms, selector, theirs.get(i)))
                  .toList();
        });
    return new Cursor(
        label,
        index,
        stand,
        both,
        merged,
        terms.ite(selector, memory, other.memory),
        spun || other.spun);
  }
}
