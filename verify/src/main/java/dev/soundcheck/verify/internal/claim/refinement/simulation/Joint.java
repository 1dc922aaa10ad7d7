package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * A state of the product program. Both cursors are on one path.
 *
 * @param lifetimes a term that changes whenever a block may have been freed, or an alloca's
 *     lifetime has started or ended
 * @param heads the heads of loops that every execution has passed on its way here, the latest last
 * @param laps how often the source has passed its cut since the latest head, as far as is known
 */
record Joint(Cursor source, Cursor target, Term lifetimes, List<LoopHead> heads, int laps) {
  Path path() {
    return source.path();
  }

  Cursor cursor(boolean isSource) {
    return isSource ? source : target;
  }

  /** Returns the same state, with registers of its own. */
  Joint copy() {
    return new Joint(
        source.with(new LinkedHashMap<>(source.registers()), source.memory()),
        target.with(new LinkedHashMap<>(target.registers()), target.memory()),
        lifetimes,
        heads,
        laps);
  }

  /** Returns what names the stretch of execution that started at the latest head. */
  Object era() {
    return heads.isEmpty() ? "entry" : heads.get(heads.size() - 1).id();
  }

  Joint orElse(Terms terms, Path both, Term selector, Joint other) {
    int shared = 0;
    while (shared < Math.min(heads.size(), other.heads.size())
        && heads.get(shared).equals(other.heads.get(shared))) {
      shared++;
    }
    return new Joint(
        source.orElse(terms, both, selector, other.source),
        target.orElse(terms, both, selector, other.target),
        terms.ite(selector, lifetimes, other.lifetimes),
        heads.subList(0, shared),
        laps);
  }
}
