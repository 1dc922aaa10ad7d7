package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.math3.fraction.BigFraction;

/**
 * A sum of monomials with rational coefficients, over numbered atoms. Each atom is split into its
 * sign and its magnitude, so that exponents may be any fractions and {@code sqrt(x*x)} is the
 * magnitude of x alone.
 *
 * @param terms no coefficient is zero
 */
record RealPolynomial(Map<Monomial, BigFraction> terms) {
  static final RealPolynomial ZERO = new RealPolynomial(Map.of());
  static final RealPolynomial ONE = of(BigFraction.ONE);

  private static final int MOST_PRODUCTS = 4096;

  /** Thrown for an expression that is too large, or is defined nowhere. */
  static final class NoNormalForm extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoNormalForm() {
      super(null, null, false, false);
    }
  }

  /**
   * A product of signs, each 1 or -1, and of powers of magnitudes.
   *
   * @param powers the exponent of each atom's magnitude, which is not zero
   */
  record Monomial(SortedSet<Integer> signs, SortedMap<Integer, BigFraction> powers) {
    static final Monomial UNIT = new Monomial(new TreeSet<>(), new TreeMap<>());

    static Monomial sign(int atom) {
      return new Monomial(new TreeSet<>(Set.of(atom)), UNIT.powers);
    }

    static Monomial magnitude(int atom, BigFraction exponent) {
      return UNIT.times(new Monomial(UNIT.signs, new TreeMap<>(Map.of(atom, exponent))));
    }

    Monomial times(Monomial other) {
      SortedSet<Integer> odd = new TreeSet<>(signs);
      for (int atom : other.signs) {
        if (!odd.remove(atom)) {
          odd.add(atom);
        }
      }
      return new Monomial(odd, sum(new TreeMap<>(powers), other.powers));
    }

    /** Returns a power of the magnitude. */
    Monomial magnitudeTo(BigFraction exponent) {
      SortedMap<Integer, BigFraction> scaled = new TreeMap<>(powers);
      scaled.replaceAll((atom, power) -> power.multiply(exponent));
      return new Monomial(UNIT.signs, sum(new TreeMap<>(), scaled));
    }

    Monomial signsOnly() {
      return new Monomial(signs, UNIT.powers);
    }

    BigFraction power(int atom) {
      return powers.getOrDefault(atom, BigFraction.ZERO);
    }
  }

  static RealPolynomial of(BigFraction constant) {
    return of(constant, Monomial.UNIT);
  }

  static RealPolynomial of(BigFraction coefficient, Monomial monomial) {
    return Fractions.signum(coefficient) == 0
        ? ZERO
        : new RealPolynomial(Map.of(monomial, coefficient));
  }

  static RealPolynomial of(Monomial monomial) {
    return of(BigFraction.ONE, monomial);
  }

  RealPolynomial plus(RealPolynomial other) {
    return new RealPolynomial(sum(new HashMap<>(terms), other.terms));
  }

  RealPolynomial times(BigFraction factor) {
    return times(of(factor));
  }

  RealPolynomial times(RealPolynomial other) {
    if (terms.size() * other.terms.size() > MOST_PRODUCTS) {
      throw new NoNormalForm();
    }
    Map<Monomial, BigFraction> product = new HashMap<>();
    terms.forEach(
        (a, c) -> other.terms.forEach((b, d) -> sum(product, Map.of(a.times(b), c.multiply(d)))));
    return new RealPolynomial(product);
  }

  RealPolynomial negate() {
    return times(BigFraction.MINUS_ONE);
  }

  Optional<BigFraction> asConstant() {
    return terms.keySet().stream().allMatch(Monomial.UNIT::equals)
        ? Optional.of(terms.getOrDefault(Monomial.UNIT, BigFraction.ZERO))
        : Optional.empty();
  }

  /** Returns the first term, in an order that ignores coefficients. */
  Map.Entry<Monomial, BigFraction> leadingTerm() {
    return terms.entrySet().stream()
        .min(Comparator.comparing(term -> term.getKey().toString()))
        .orElseThrow(NoNormalForm::new);
  }

  /** Adds {@code addend} to {@code total} key by key, and drops the zeros. */
  private static <K, M extends Map<K, BigFraction>> M sum(M total, Map<K, BigFraction> addend) {
    addend.forEach(
        (key, value) -> {
          if (Fractions.signum(total.merge(key, value, BigFraction::add)) == 0) {
            total.remove(key);
          }
        });
    return total;
  }
}
