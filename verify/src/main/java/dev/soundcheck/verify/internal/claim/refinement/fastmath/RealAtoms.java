package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealPolynomial.Monomial;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealPolynomial.NoNormalForm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.apache.commons.math3.fraction.BigFraction;

/**
 * The atoms of the normal form: what is no polynomial in anything simpler. A sum is an atom too
 * while it is a factor, and is multiplied out on demand.
 */
final class RealAtoms {
  private static final int MOST_STEPS = 256;

  /** What an atom stands for. */
  sealed interface Atom {}

  /** A float that the expression takes as given. */
  record FloatLeaf(int number) implements Atom {}

  /** An integer that the expression takes as given, read as signed or as unsigned. */
  record IntegerLeaf(int number, boolean signed) implements Atom {}

  /** A polynomial of several terms, whose leading coefficient is one. */
  record Factor(RealPolynomial value) implements Atom {}

  record Exponential(Monomial exponent) implements Atom {}

  /** The natural logarithm of an atom's magnitude. */
  record Logarithm(int atom) implements Atom {}

  /** The natural logarithm of a constant above one. */
  record ConstantLogarithm(BigFraction of) implements Atom {}

  /** Any other function, by its name in C. */
  record Applied(String function, List<RealPolynomial> arguments) implements Atom {}

  private final List<Atom> atoms = new ArrayList<>();
  private final Map<Atom, Integer> ids = new HashMap<>();
  private final Map<Integer, BigFraction> knownSigns = new HashMap<>();

  Atom get(int id) {
    return atoms.get(id);
  }

  int id(Atom atom) {
    return ids.computeIfAbsent(
        atom,
        unused -> {
          atoms.add(atom);
          return atoms.size() - 1;
        });
  }

  /** From now on, takes the atom to be zero or of this sign. */
  void assumeSign(int atom, boolean negative) {
    knownSigns.put(atom, negative ? BigFraction.MINUS_ONE : BigFraction.ONE);
  }

  boolean isPositive(int atom) {
    return get(atom) instanceof Exponential || get(atom) instanceof ConstantLogarithm;
  }

  /** No float is a zero of the cosine. */
  boolean mayBeZero(int atom) {
    return !isPositive(atom)
        && !(get(atom) instanceof Applied applied && applied.function().equals("cos"));
  }

  RealPolynomial value(Atom atom) {
    int id = id(atom);
    return sign(id).times(RealPolynomial.of(Monomial.magnitude(id, BigFraction.ONE)));
  }

  private RealPolynomial sign(int atom) {
    BigFraction known = isPositive(atom) ? BigFraction.ONE : knownSigns.get(atom);
    return known == null ? RealPolynomial.of(Monomial.sign(atom)) : RealPolynomial.of(known);
  }

  /** Returns a polynomial that is not zero as one term, by making a sum a {@link Factor}. */
  Map.Entry<Monomial, BigFraction> asTerm(RealPolynomial p) {
    if (p.terms().size() <= 1) {
      return p.leadingTerm();
    }
    BigFraction leading = p.leadingTerm().getValue();
    return value(new Factor(p.times(leading.reciprocal()))).times(leading).leadingTerm();
  }

  /** Multiplies out every factor whose exponent is one or more. */
  RealPolynomial expand(RealPolynomial p) {
    RealPolynomial current = p;
    for (int step = 0; step < MOST_STEPS; step++) {
      OptionalInt factor = factorIn(current, power -> power.compareTo(BigFraction.ONE) >= 0);
      if (factor.isEmpty()) {
        return current;
      }
      int atom = factor.getAsInt();
      Map<Monomial, BigFraction> with = new HashMap<>(current.terms());
      with.keySet().removeIf(monomial -> monomial.power(atom).compareTo(BigFraction.ONE) < 0);
      // The magnitude of a factor is its value times its sign.
      RealPolynomial one =
          ((Factor) get(atom))
              .value()
              .times(sign(atom))
              .times(RealPolynomial.of(Monomial.magnitude(atom, BigFraction.MINUS_ONE)));
      RealPolynomial part = new RealPolynomial(with);
      current = current.plus(part.negate()).plus(part.times(one));
    }
    throw new NoNormalForm();
  }

  /** Returns true only if {@code p} is zero wherever none of its denominators is. */
  boolean isZero(RealPolynomial p) {
    RealPolynomial current = expand(p);
    for (int step = 0; step < MOST_STEPS; step++) {
      OptionalInt denominator = factorIn(current, power -> Fractions.signum(power) < 0);
      if (denominator.isEmpty()) {
        return current.terms().isEmpty();
      }
      Monomial factor = Monomial.magnitude(denominator.getAsInt(), BigFraction.ONE);
      current = expand(current.times(RealPolynomial.of(factor)));
    }
    return false;
  }

  /** Returns the newest factor with such an exponent. Its value holds only older atoms. */
  private OptionalInt factorIn(RealPolynomial p, Predicate<BigFraction> exponent) {
    return p.terms().keySet().stream()
        .flatMap(monomial -> monomial.powers().entrySet().stream())
        .filter(power -> get(power.getKey()) instanceof Factor && exponent.test(power.getValue()))
        .mapToInt(Map.Entry::getKey)
        .max();
  }
}
