package dev.soundcheck.verify.internal.engine.algebra;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Exact arithmetic on polynomials whose atoms may be quotients, with a table of bounds.
 *
 * <p>A carry, a high half and a remainder are all made from {@code floor(p / d)}. Keeping such
 * quotients in one form makes the carries of a long multiplication cancel, as they do when a
 * multiplier is verified by computer algebra. The form is not canonical: equal polynomials are
 * equal numbers, but equal numbers may have different polynomials.
 *
 * <p>An atom never changes its meaning. Every bound and every definition in the tables is true
 * wherever all that was assumed is true.
 */
final class IntegerAlgebra {
  /** How many rules may apply to one quotient in a row. Some of them can undo others. */
  private static final int DEEPEST = 10;

  private static final int MOST_PRODUCTS = 600;
  private static final String FLOOR = "floor";

  /** Says that what was assumed cannot hold. */
  static final class Contradiction extends RuntimeException {
    private static final long serialVersionUID = 1;

    Contradiction() {
      super(null, null, false, false);
    }
  }

  /** Bounds, by polynomials that have no constant and start with a positive coefficient. */
  private final Map<IntPolynomial, Interval> bounds = new HashMap<>();

  /** What each function of polynomials is: an atom at first, and whatever is learnt later. */
  private final Map<List<?>, IntPolynomial> definitions = new HashMap<>();

  private final Map<IntPolynomial, List<IntPolynomial>> factors = new HashMap<>();
  private final Set<IntPolynomial> nonzero = new HashSet<>();
  private int atoms;

  /** Returns the function that has this name, which must determine its value. */
  IntPolynomial named(List<?> name, Interval range) {
    IntPolynomial known = definitions.get(name);
    return within(known != null ? known : define(name, range), range);
  }

  private IntPolynomial define(List<?> name, Interval range) {
    Atom atom = new Atom(atoms++, name, range);
    IntPolynomial value = IntPolynomial.of(atom).plus(atom.offset);
    definitions.put(name, value);
    return value;
  }

  Interval bounds(IntPolynomial p) {
    if (p.isConstant()) {
      return Interval.of(p.constant());
    }
    Interval known = bounds.computeIfAbsent(key(p), IntPolynomial::bounds);
    return (p.startsNegative() ? known.negated() : known).plus(Interval.of(p.constant()));
  }

  /** Records that {@code p} lies in {@code range}. Returns it, or its value if it has just one. */
  IntPolynomial within(IntPolynomial p, Interval range) {
    Interval tighter = bounds(p).intersection(range);
    if (tighter.span().signum() < 0) {
      throw new Contradiction();
    }
    if (!p.isConstant()) {
      Interval moved = tighter.plus(Interval.of(p.constant().negate()));
      bounds.put(key(p), p.startsNegative() ? moved.negated() : moved);
    }
    return tighter.isSingle() ? IntPolynomial.of(tighter.least()) : p;
  }

  private static IntPolynomial key(IntPolynomial p) {
    return upright(p.plus(p.constant().negate()));
  }

  private static IntPolynomial upright(IntPolynomial p) {
    return p.startsNegative() ? p.negated() : p;
  }

  /** Assumes that {@code p} is zero, and solves that for an atom if it can. */
  void assumeZero(IntPolynomial p) {
    within(p, Interval.of(ZERO));
    List<Atom> solvable = p.unitAtoms();
    if (!solvable.isEmpty()) {
      Atom atom = solvable.get(0);
      // Any multiple of p may be taken away, and this one removes the atom.
      definitions.computeIfPresent(
          atom.name,
          (name, old) -> old.minus(p.times(old.coefficient(atom).multiply(p.coefficient(atom)))));
    }
  }

  void assumeNonzero(IntPolynomial p) {
    if (bounds(p).equals(Interval.of(ZERO))) {
      throw new Contradiction();
    }
    nonzero.add(upright(p));
  }

  boolean isNonzero(IntPolynomial p) {
    return !bounds(p).hasZero() || nonzero.contains(upright(p));
  }

  IntPolynomial sum(IntPolynomial a, IntPolynomial b) {
    return within(a.plus(b), bounds(a).plus(bounds(b)));
  }

  IntPolynomial difference(IntPolynomial a, IntPolynomial b) {
    return sum(a, b.negated());
  }

  IntPolynomial product(IntPolynomial a, BigInteger factor) {
    return within(a.times(factor), bounds(a).times(factor));
  }

  IntPolynomial product(IntPolynomial a, IntPolynomial b) {
    Interval range = bounds(a).times(bounds(b));
    IntPolynomial product =
        a.size() * b.size() > MOST_PRODUCTS ? named(List.of("*", a, b), range) : a.times(b);
    factors.put(product, List.of(a, b));
    return within(product, range);
  }

  /** Returns {@code a} where {@code bit} is 1, and {@code b} where it is 0. */
  IntPolynomial choice(IntPolynomial bit, IntPolynomial a, IntPolynomial b) {
    return within(b.plus(product(bit, difference(a, b))), bounds(a).hull(bounds(b)));
  }

  /** Returns 1 where {@code p} is negative, and 0 elsewhere. */
  IntPolynomial isNegative(IntPolynomial p) {
    Interval range = bounds(p);
    int bits = Math.max(range.least().bitLength(), range.greatest().bitLength());
    return floor(p, ONE.shiftLeft(bits)).negated();
  }

  /** Returns {@code a / b} rounded towards zero, or 0 where {@code b} is 0. */
  IntPolynomial quotient(IntPolynomial a, IntPolynomial b) {
    if (b.isConstant()) {
      BigInteger size = b.constant().abs();
      if (size.signum() == 0) {
        return b;
      }
      IntPolynomial biased = sum(a, product(isNegative(a), size.subtract(ONE)));
      return product(floor(biased, size), BigInteger.valueOf(b.constant().signum()));
    }
    List<IntPolynomial> pair = factors.getOrDefault(a, List.of());
    if (pair.contains(b) && isNonzero(b)) {
      return pair.get(1 - pair.indexOf(b));
    }
    BigInteger most = bounds(a).magnitude();
    boolean natural = bounds(a).least().signum() >= 0 && bounds(b).least().signum() >= 0;
    return named(
        List.of("/", a, b),
        natural
            ? new Interval(ZERO, most.divide(bounds(b).least().max(ONE)))
            : new Interval(most.negate(), most));
  }

  /** Returns what {@link #quotient} leaves, which lies between 0 and {@code a}. */
  IntPolynomial remainder(IntPolynomial a, IntPolynomial b) {
    Interval range = bounds(a).hull(Interval.of(ZERO));
    if (isNonzero(b)) {
      BigInteger most = bounds(b).magnitude().subtract(ONE);
      range = range.intersection(new Interval(most.negate(), most));
    }
    return within(a.minus(product(quotient(a, b), b)), range);
  }

  /** Returns {@code p} modulo a positive number, from 0 up. */
  IntPolynomial modulo(IntPolynomial p, BigInteger modulus) {
    return within(
        difference(p, product(floor(p, modulus), modulus)),
        new Interval(ZERO, modulus.subtract(ONE)));
  }

  /** Divides by a positive number, rounding down. */
  IntPolynomial floor(IntPolynomial p, BigInteger divisor) {
    return floor(p, divisor, DEEPEST);
  }

  /** {@code floor((d * whole + rest) / d)} is {@code whole + floor(rest / d)}. */
  private IntPolynomial floor(IntPolynomial p, BigInteger d, int depth) {
    Interval range = bounds(p).over(d);
    IntPolynomial rest = p.modulo(d);
    IntPolynomial whole = p.minus(rest).over(d);
    if (rest.isConstant()) {
      return within(whole, range);
    }
    // The rest and its negation share one atom: floor(x / d) is -floor((d - 1 - x) / d).
    if (depth > 0 && leansNegative(rest, d)) {
      IntPolynomial mirrored = p.negated().plus(d.subtract(ONE));
      return floor(mirrored, d, depth - 1).negated();
    }
    if (range.isSingle()) {
      definitions.put(floorName(rest, d), whole.negated().plus(range.least()));
      return IntPolynomial.of(range.least());
    }
    if (bounds(p).span().equals(ONE)) {
      // Both p and its quotient have two values, so they go up together.
      return p.plus(range.least().subtract(bounds(p).least()));
    }
    IntPolynomial part = known(rest, d);
    if (part == null && depth > 0) {
      part = rewritten(rest, d, depth - 1);
    }
    if (part == null) {
      part = define(floorName(rest, d), bounds(rest).over(d));
    }
    return within(whole.plus(part), range);
  }

  /** Half of the divisor is its own negation, so such a coefficient cannot tell. */
  private static boolean leansNegative(IntPolynomial rest, BigInteger d) {
    for (BigInteger coefficient : rest.coefficients()) {
      if (!coefficient.shiftLeft(1).equals(d)) {
        return coefficient.signum() < 0;
      }
    }
    return false;
  }

  private static List<?> floorName(IntPolynomial rest, BigInteger d) {
    return List.of(FLOOR, rest, d);
  }

  /** Returns {@code floor(rest / d)} if that needs no new atom. */
  private @Nullable IntPolynomial known(IntPolynomial rest, BigInteger d) {
    Interval range = bounds(rest).over(d);
    return range.isSingle() ? IntPolynomial.of(range.least()) : definitions.get(floorName(rest, d));
  }

  /**
   * Applies {@code floor((g * high + low) / (g * e)) = floor((high + floor(low / g)) / e)}: from
   * left to right where the inner quotient vanishes or cancels, and otherwise from right to left.
   */
  private @Nullable IntPolynomial rewritten(IntPolynomial rest, BigInteger d, int depth) {
    NavigableSet<BigInteger> divisors = new TreeSet<>();
    rest.coefficients().forEach(coefficient -> divisors.add(coefficient.gcd(d)));
    for (BigInteger g : divisors.tailSet(ONE, false)) {
      IntPolynomial low = rest.modulo(g);
      IntPolynomial high = rest.minus(low).over(g);
      IntPolynomial inner = known(low, g);
      if (inner != null && high.plus(inner).size() <= high.size()) {
        return floor(within(high.plus(inner), bounds(rest).over(g)), d.divide(g), depth);
      }
    }
    for (Atom atom : rest.unitAtoms()) {
      if (atom.name.get(0).equals(FLOOR)) {
        BigInteger g = (BigInteger) atom.name.get(2);
        IntPolynomial numerator =
            ((IntPolynomial) atom.name.get(1)).plus(atom.offset.multiply(g).negate());
        BigInteger sign = rest.coefficient(atom);
        IntPolynomial high = rest.minus(IntPolynomial.of(atom).times(sign));
        IntPolynomial low =
            sign.signum() > 0 ? numerator : numerator.negated().plus(g.subtract(ONE));
        return floor(high.times(g).plus(low), g.multiply(d), depth);
      }
    }
    return null;
  }
}
