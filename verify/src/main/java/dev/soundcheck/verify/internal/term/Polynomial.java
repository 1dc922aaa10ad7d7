package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sum of products of terms, modulo two to the width. Equal polynomials have equal values.
 *
 * @param coefficients for each product, its factors in order of age; none is zero
 */
record Polynomial(int width, Map<List<Term>, BigInteger> coefficients) {
  private static final int MOST_PRODUCTS = 48;
  private static final int MOST_FACTORS = 16;

  static Polynomial constant(int width, BigInteger value) {
    BigInteger bits = Bits.wrap(value, width);
    return new Polynomial(width, bits.signum() == 0 ? Map.of() : Map.of(List.of(), bits));
  }

  static Polynomial atom(Term term) {
    return term.isConstant()
        ? constant(term.width(), term.value())
        : new Polynomial(term.width(), Map.of(List.of(term), BigInteger.ONE));
  }

  Polynomial plus(Polynomial other) {
    Map<List<Term>, BigInteger> sum = new HashMap<>(coefficients);
    other.coefficients.forEach((product, coefficient) -> accumulate(sum, product, coefficient));
    return new Polynomial(width, sum);
  }

  Polynomial minus(Polynomial other) {
    Map<List<Term>, BigInteger> sum = new HashMap<>(coefficients);
    other.coefficients.forEach(
        (product, coefficient) -> accumulate(sum, product, coefficient.negate()));
    return new Polynomial(width, sum);
  }

  Polynomial times(Polynomial other) {
    Map<List<Term>, BigInteger> sum = new HashMap<>();
    for (Map.Entry<List<Term>, BigInteger> left : coefficients.entrySet()) {
      for (Map.Entry<List<Term>, BigInteger> right : other.coefficients.entrySet()) {
        List<Term> factors = new ArrayList<>(left.getKey());
        factors.addAll(right.getKey());
        factors.sort(Term.BY_ID);
        accumulate(sum, factors, left.getValue().multiply(right.getValue()));
      }
    }
    return new Polynomial(width, sum);
  }

  /** Returns whether this is small enough to keep, which bounds the work for each term. */
  boolean isSmall() {
    for (List<Term> product : coefficients.keySet()) {
      if (product.size() > MOST_FACTORS) {
        return false;
      }
    }
    return coefficients.size() <= MOST_PRODUCTS;
  }

  /** Returns the value, if it is the same whatever the factors are. */
  @Nullable BigInteger asConstant() {
    if (coefficients.isEmpty()) {
      return BigInteger.ZERO;
    }
    return coefficients.size() == 1 ? coefficients.get(List.<Term>of()) : null;
  }

  Set<Term> factors() {
    Set<Term> factors = new HashSet<>();
    coefficients.keySet().forEach(factors::addAll);
    return factors;
  }

  /** Returns the one factor, if this is nothing more. */
  @Nullable Term asAtom() {
    if (coefficients.size() != 1) {
      return null;
    }
    Map.Entry<List<Term>, BigInteger> only = coefficients.entrySet().iterator().next();
    return only.getKey().size() == 1 && only.getValue().equals(BigInteger.ONE)
        ? only.getKey().get(0)
        : null;
  }

  private void accumulate(Map<List<Term>, BigInteger> sum, List<Term> product, BigInteger more) {
    BigInteger total = Bits.wrap(sum.getOrDefault(product, BigInteger.ZERO).add(more), width);
    if (total.signum() == 0) {
      sum.remove(product);
    } else {
      sum.put(product, total);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Polynomial that
        && width == that.width
        && coefficients.equals(that.coefficients);
  }

  @Override
  public int hashCode() {
    int hash = width;
    for (Map.Entry<List<Term>, BigInteger> entry : coefficients.entrySet()) {
      // A plain sum would give x - y one hash for all variables that are equally far apart in age.
      int mixed = (31 * entry.getKey().hashCode() + entry.getValue().hashCode()) * 0x9E3779B9;
      hash += (mixed ^ (mixed >>> 15)) * 0x85EBCA6B;
    }
    return hash;
  }
}
