package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * One lane of a value.
 *
 * @param bits for a pointer, its address
 * @param provenance see {@link Provenance}; none for what is no pointer
 * @param undefs the leaves of these terms that may take another value at each use: see {@link
 *     Undefs}
 */
record Scalar(Term bits, Term provenance, Term poison, Set<Term> undefs) {
  /** Returns whether every use of the lane surely sees the same value. */
  boolean isStable() {
    return undefs.isEmpty();
  }

  Scalar withBits(Term other) {
    return new Scalar(other, provenance, poison, undefs);
  }

  Scalar poisonIf(Terms terms, Term condition) {
    return new Scalar(bits, provenance, terms.or(poison, condition), undefs);
  }

  /** Returns this lane where a stable {@code condition} holds, and {@code other} elsewhere. */
  Scalar orElse(Terms terms, Term condition, Scalar other) {
    if (condition.isConstant() || equals(other)) {
      return condition.isZero() ? other : this;
    }
    return new Scalar(
        terms.ite(condition, bits, other.bits),
        terms.ite(condition, provenance, other.provenance),
        terms.ite(condition, poison, other.poison),
        undefsOf(List.of(this, other)));
  }

  static Set<Term> undefsOf(List<Scalar> lanes) {
    Set<Term> all = new TreeSet<>(Term.BY_ID);
    lanes.forEach(lane -> all.addAll(lane.undefs));
    return all.isEmpty() ? Set.of() : new LinkedHashSet<>(all);
  }
}
