package dev.soundcheck.verify.internal.engine.algebra;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A polynomial with integer coefficients. A monomial lists its atoms, oldest first. */
final class IntPolynomial {
  private static final List<Atom> UNIT = List.of();

  /** No coefficient is zero. Monomials of lower degree, and then of older atoms, come first. */
  private final NavigableMap<List<Atom>, BigInteger> coefficients =
      new TreeMap<>(IntPolynomial::compare);

  private int hash;

  private IntPolynomial() {}

  static IntPolynomial of(BigInteger constant) {
    return new IntPolynomial().add(UNIT, constant);
  }

  static IntPolynomial of(Atom atom) {
    return new IntPolynomial().add(List.of(atom), ONE);
  }

  IntPolynomial plus(IntPolynomial other) {
    IntPolynomial sum = new IntPolynomial();
    sum.coefficients.putAll(coefficients);
    other.coefficients.forEach(sum::add);
    return sum;
  }

  IntPolynomial plus(BigInteger constant) {
    return constant.signum() == 0 ? this : plus(of(constant));
  }

  IntPolynomial minus(IntPolynomial other) {
    return plus(other.negated());
  }

  IntPolynomial negated() {
    return map(BigInteger::negate);
  }

  IntPolynomial times(BigInteger factor) {
    return map(factor::multiply);
  }

  IntPolynomial times(IntPolynomial other) {
    IntPolynomial product = new IntPolynomial();
    coefficients.forEach(
        (left, a) ->
            other.coefficients.forEach(
                (right, b) -> product.add(multiply(left, right), a.multiply(b))));
    return product;
  }

  /**
   * Returns what is left after taking out multiples of a positive number. The constant is left from
   * 0 up, and each other coefficient as near to 0 as can be, positive in a tie.
   */
  IntPolynomial modulo(BigInteger modulus) {
    BigInteger half = modulus.shiftRight(1);
    IntPolynomial rest = new IntPolynomial();
    coefficients.forEach(
        (monomial, coefficient) -> {
          BigInteger residue = coefficient.mod(modulus);
          boolean down = !monomial.isEmpty() && residue.compareTo(half) > 0;
          rest.add(monomial, down ? residue.subtract(modulus) : residue);
        });
    return rest;
  }

  /** Divides each coefficient by a positive number, rounding down. */
  IntPolynomial over(BigInteger divisor) {
    return map(coefficient -> Interval.floor(coefficient, divisor));
  }

  BigInteger constant() {
    return coefficients.getOrDefault(UNIT, ZERO);
  }

  boolean isConstant() {
    return size() == 0;
  }

  /** Returns the coefficients of the monomials other than the constant, in order. */
  Collection<BigInteger> coefficients() {
    return coefficients.tailMap(UNIT, false).values();
  }

  /** Returns whether the first coefficient after the constant is negative. */
  boolean startsNegative() {
    return !isConstant() && coefficients.higherEntry(UNIT).getValue().signum() < 0;
  }

  /** Counts the monomials other than the constant. */
  int size() {
    return coefficients.size() - (coefficients.containsKey(UNIT) ? 1 : 0);
  }

  int degree() {
    return coefficients.isEmpty() ? 0 : coefficients.lastKey().size();
  }

  /** Returns the atoms that are a monomial with the coefficient 1 or -1, newest first. */
  List<Atom> unitAtoms() {
    List<Atom> atoms = new ArrayList<>();
    coefficients.forEach(
        (monomial, coefficient) -> {
          if (monomial.size() == 1 && coefficient.abs().equals(ONE)) {
            atoms.add(0, monomial.get(0));
          }
        });
    return atoms;
  }

  BigInteger coefficient(Atom atom) {
    return coefficients.getOrDefault(List.of(atom), ZERO);
  }

  /** Returns each monomial with its coefficient. */
  Map<List<Atom>, BigInteger> monomials() {
    return Collections.unmodifiableMap(coefficients);
  }

  /** Returns the bounds that follow from taking each monomial alone. */
  Interval bounds() {
    Interval sum = Interval.of(ZERO);
    for (Map.Entry<List<Atom>, BigInteger> entry : monomials().entrySet()) {
      Interval product = null;
      for (Atom atom : entry.getKey()) {
        product = product == null ? atom.bounds : product.times(atom.bounds);
      }
      sum =
          sum.plus(
              product == null ? Interval.of(entry.getValue()) : product.times(entry.getValue()));
    }
    return sum;
  }

  private IntPolynomial map(UnaryOperator<BigInteger> change) {
    IntPolynomial result = new IntPolynomial();
    coefficients.forEach(
        (monomial, coefficient) -> result.add(monomial, change.apply(coefficient)));
    return result;
  }

  /** Changes this polynomial, which must not have been given out yet. */
  private IntPolynomial add(List<Atom> monomial, BigInteger more) {
    if (coefficients.merge(monomial, more, BigInteger::add).signum() == 0) {
      coefficients.remove(monomial);
    }
    return this;
  }

  private static List<Atom> multiply(List<Atom> left, List<Atom> right) {
    List<Atom> atoms = new ArrayList<>(left);
    for (Atom atom : right) {
      if (!atom.isBit || !left.contains(atom)) {
        atoms.add(atom);
      }
    }
    atoms.sort((a, b) -> a.id - b.id);
    return atoms;
  }

  private static int compare(List<Atom> left, List<Atom> right) {
    int order = left.size() - right.size();
    for (int i = 0; order == 0 && i < left.size(); i++) {
      order = left.get(i).id - right.get(i).id;
    }
    return order;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IntPolynomial that
        && hashCode() == that.hashCode()
        && coefficients.equals(that.coefficients);
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      int mixed = 1;
      for (Map.Entry<List<Atom>, BigInteger> entry : coefficients.entrySet()) {
        mixed = (mixed * 0x9E3779B1 + entry.getKey().hashCode()) * 31 + entry.getValue().hashCode();
      }
      hash = mixed;
    }
    return hash;
  }
}
