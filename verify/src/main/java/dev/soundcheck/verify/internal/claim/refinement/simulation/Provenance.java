package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.verify.internal.encode.memory.Distance;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a pointer is based on. A parameter, a global and an alloca each have a constant. A pointer
 * that is loaded, returned by a call or made from an integer is <em>foreign</em>: it may be based
 * on anything that has been captured. Any other term may be based on anything.
 */
final class Provenance {
  static final int WIDTH = 16;

  enum Kind {
    PARAMETER,
    GLOBAL,
    ALLOCA
  }

  /**
   * An object that is known by name.
   *
   * @param position a parameter's, or else -1
   * @param start its address
   * @param size how many bytes from there are sure to belong to it
   * @param isWhole whether it has no other bytes
   * @param isPrivate whether no foreign pointer is based on it, nor can a callee keep one
   * @param isNoalias whether it is a {@code noalias} parameter of the source
   * @param isMortal whether its lifetime may end before the function does
   */
  record Root(
      Kind kind,
      int position,
      Term start,
      long size,
      boolean isWhole,
      boolean isPrivate,
      boolean isNoalias,
      boolean isMortal) {}

  /** Whether an address lies in a pointer's block, or at its end. */
  record InBounds() {}

  /** The first address of a pointer's block, or the one past its last. */
  record Bound(boolean isEnd) {}

  /** The key of a variable, or a function, whose value is the provenance of a foreign pointer. */
  record Foreign(Object of) {}

  private final Terms terms;
  private final Symbols symbols;

  private final List<Root> roots = new ArrayList<>();

  Provenance(Symbols symbols) {
    this.terms = symbols.terms();
    this.symbols = symbols;
  }

  /** Returns the provenance of null, and of what is no pointer. */
  static Term none(Terms terms) {
    return terms.constant(WIDTH, 0);
  }

  Term add(Root root) {
    roots.add(root);
    if (roots.size() >> WIDTH != 0) {
      throw new Unprovable("there are too many objects");
    }
    return terms.constant(WIDTH, roots.size());
  }

  @Nullable Root rootOf(Term provenance) {
    return provenance.isConstant() && !provenance.isZero()
        ? roots.get(provenance.value().intValue() - 1)
        : null;
  }

  /** Returns whether a pointer is surely based on an object of which {@code test} holds. */
  boolean isSurely(Term provenance, Predicate<Root> test) {
    return IteArms.of(provenance).stream()
        .map(this::rootOf)
        .allMatch(root -> root != null && test.test(root));
  }

  boolean isForeign(Term arm) {
    Object key = symbols.keyOf(arm);
    return key instanceof Foreign || key instanceof Memories.Loaded;
  }

  /**
   * Returns whether two pointers cannot reach one byte.
   *
   * @param byNoalias whether the source accesses the bytes through both, and writes through one, so
   *     that it is undefined if a {@code noalias} parameter is broken
   */
  boolean areApart(Term a, Term b, boolean byNoalias) {
    if (a.equals(b)) {
      return false;
    }
    for (Term ours : IteArms.of(a)) {
      for (Term theirs : IteArms.of(b)) {
        if (!excludes(ours, theirs, byNoalias) && !excludes(theirs, ours, byNoalias)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean excludes(Term arm, Term other, boolean byNoalias) {
    Root root = rootOf(arm);
    Root known = rootOf(other);
    if (root == null || arm.equals(other)) {
      return false;
    }
    boolean isAlone = root.kind() == Kind.ALLOCA || (byNoalias && root.isNoalias());
    return known != null
        ? isAlone || (root.kind() == Kind.GLOBAL && known.kind() == Kind.GLOBAL)
        : isAlone && root.isPrivate() && isForeign(other);
  }

  Term isInBounds(Term provenance, Term address) {
    if (provenance.op() == Op.ITE
        && address.op() == Op.ITE
        && provenance.operand(0).equals(address.operand(0))
        && provenance.operand(1).op() != Op.ITE
        && provenance.operand(2).op() != Op.ITE) {
      return terms.ite(
          provenance.operand(0),
          isInBounds(provenance.operand(1), address.operand(1)),
          isInBounds(provenance.operand(2), address.operand(2)));
    }
    Root root = rootOf(provenance);
    if (root != null && root.kind() != Kind.PARAMETER) {
      Term inside = holds(root, address, 0);
      if (root.isWhole() || inside.isOnes()) {
        return inside;
      }
    }
    return symbols.apply(new InBounds(), 1, provenance, address);
  }

  /**
   * Returns whether {@code size} bytes at an address are among those that a root is sure to have.
   */
  Term holds(Root root, Term address, long size) {
    return size > root.size()
        ? terms.bool(false)
        : terms.ule(
            Distance.between(terms, root.start(), address).term(terms),
            terms.constant(address.width(), root.size() - size));
  }

  /** A block is an interval that neither wraps nor fills half of all addresses, nor holds null. */
  Term lemma(Term term) {
    if (!(symbols.keyOf(term) instanceof InBounds)) {
      return terms.bool(true);
    }
    Term address = term.operand(1);
    Term start = symbols.apply(new Bound(false), address.width(), term.operand(0));
    Term end = symbols.apply(new Bound(true), address.width(), term.operand(0));
    return terms.all(
        List.of(
            terms.eq(term, terms.and(terms.ule(start, address), terms.ule(address, end))),
            terms.ule(start, end),
            terms.not(terms.isNegative(terms.sub(end, start))),
            terms.implies(terms.is(start, 0), terms.is(end, 0))));
  }
}
