package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAtoms.Applied;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAtoms.ConstantLogarithm;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAtoms.Exponential;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAtoms.FloatLeaf;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAtoms.IntegerLeaf;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealAtoms.Logarithm;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealPolynomial.Monomial;
import dev.soundcheck.verify.internal.claim.refinement.fastmath.RealPolynomial.NoNormalForm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.apache.commons.math3.fraction.BigFraction;

/**
 * Evaluates one expression to a normal form over the real numbers, by the laws of fields, roots,
 * exponentials and logarithms. The form is the expression's value wherever that is defined, and
 * {@link #errors} and {@link #poles} say where it may not be.
 */
final class RealAlgebra {
  private static final int MOST_CONSTANT_BITS = 1 << 16;
  private static final int MOST_POWERS_COMBINED = 3;
  private static final BigFraction TEN = new BigFraction(10);

  private static final Set<String> TOTAL =
      Set.of("sin cos atan atan2 sinh cosh tanh asinh cbrt erf expm1".split(" "));

  /** For each function f, the g for which f(g(x)) is x wherever g is defined. */
  private static final Map<String, String> RIGHT_INVERSES =
      Map.of(
          "sin", "asin", "cos", "acos", "tan", "atan", "sinh", "asinh", "cosh", "acosh", "tanh",
          "atanh", "asinh", "sinh", "atanh", "tanh");

  /** What must hold for an expression to be defined. */
  sealed interface Condition {}

  record NonZero(int atom) implements Condition {}

  /** The product of these signs, negated or not, is positive, or one of the atoms is zero. */
  record NonNegative(Set<Integer> signs, boolean negated, Set<Integer> atoms)
      implements Condition {}

  /** The arguments of an {@link Applied} atom lie in the function's domain. */
  record InDomain(int atom) implements Condition {}

  private final RealAtoms atoms;
  private final Map<Integer, RealPolynomial> constants;
  private final List<Applied> powers = new ArrayList<>();
  private final Set<Condition> errors = new HashSet<>();
  private final Set<Condition> poles = new HashSet<>();

  /**
   * @param constants by value number, what to take for a constant instead of its own value
   */
  RealAlgebra(RealAtoms atoms, Map<Integer, RealPolynomial> constants) {
    this.atoms = atoms;
    this.constants = constants;
  }

  /** Returns the conditions without which the expression may be NaN. */
  Set<Condition> errors() {
    return errors;
  }

  /** Returns the divisors. One that is zero gives an infinity, which alone is no error. */
  Set<Condition> poles() {
    return poles;
  }

  /** Lets powers be written in terms of those that {@code other} has met. */
  RealAlgebra after(RealAlgebra other) {
    powers.addAll(other.powers);
    return this;
  }

  RealPolynomial evaluate(FloatTree tree) {
    LaneNode node = tree.node();
    if (node.type() instanceof Type.Int) {
      return integer(tree, true);
    }
    if (tree.isLeaf()) {
      return node.floatConstant()
          .map(x -> constants.getOrDefault(node.number(), RealPolynomial.of(Fractions.of(x))))
          .orElseGet(() -> atoms.value(new FloatLeaf(node.number())));
    }
    if (node.opcode() == Opcode.UITOFP) {
      return integer(tree.operand(0), false);
    }
    List<RealPolynomial> operands = tree.operands().stream().map(this::evaluate).toList();
    RealPolynomial x = operands.get(0);
    RealPolynomial y = operands.get(Math.min(1, operands.size() - 1));
    return switch (node.opcode()) {
      case FPEXT, FPTRUNC, SITOFP -> x;
      case FNEG -> x.negate();
      case FABS -> abs(x);
      case FADD -> add(x, y);
      case FSUB -> node.isNegation() ? y.negate() : add(x, y.negate());
      case FMUL -> multiply(x, y);
      case FDIV -> multiply(x, power(y, BigFraction.MINUS_ONE));
      case FMA, FMULADD -> add(multiply(x, y), operands.get(2));
      case SQRT -> power(x, BigFraction.ONE_HALF);
      case POW, POWI -> power(x, y);
      case LDEXP -> multiply(x, power(RealPolynomial.of(BigFraction.TWO), y));
      case EXP -> exp(x);
      case EXP2 -> exp(x.times(log(BigFraction.TWO)));
      case EXP10 -> exp(x.times(log(TEN)));
      case LOG -> log(x);
      case LOG2 -> inBase(log(x), BigFraction.TWO);
      case LOG10 -> inBase(log(x), TEN);
      default -> apply(node.function(), operands.stream().map(atoms::expand).toList());
    };
  }

  private RealPolynomial integer(FloatTree tree, boolean signed) {
    LaneNode node = tree.node();
    if (node.constant().orElse(null) instanceof Lane.Bits bits) {
      return RealPolynomial.of(
          new BigFraction(signed ? bits.signed(node.type().width()) : bits.unsigned()));
    }
    return !tree.isLeaf() && (signed || node.opcode() == Opcode.ZEXT)
        ? integer(tree.operand(0), node.opcode() == Opcode.SEXT)
        : atoms.value(new IntegerLeaf(node.number(), signed));
  }

  /** Infinities of opposite signs add up to NaN, so a pole of an addend is an error. */
  RealPolynomial add(RealPolynomial x, RealPolynomial y) {
    for (RealPolynomial addend : List.of(x, y)) {
      for (Monomial monomial : addend.terms().keySet()) {
        excludeZeros(errors, monomial, atom -> Fractions.signum(monomial.power(atom)) < 0);
      }
    }
    return atoms.expand(x).plus(atoms.expand(y));
  }

  /** Zero times infinity is NaN, so a pole that cancels is an error. */
  RealPolynomial multiply(RealPolynomial x, RealPolynomial y) {
    if (x.terms().isEmpty() || y.terms().isEmpty()) {
      errors.addAll(poles);
      return RealPolynomial.ZERO;
    }
    Map.Entry<Monomial, BigFraction> a = atoms.asTerm(x);
    Map.Entry<Monomial, BigFraction> b = atoms.asTerm(y);
    excludeZeros(
        errors,
        a.getKey(),
        atom -> Fractions.signum(a.getKey().power(atom).multiply(b.getKey().power(atom))) < 0);
    return RealPolynomial.of(a.getValue().multiply(b.getValue()), a.getKey().times(b.getKey()));
  }

  private RealPolynomial abs(RealPolynomial x) {
    Map.Entry<Monomial, BigFraction> term = atoms.asTerm(x);
    return RealPolynomial.of(term.getValue().abs(), term.getKey().magnitudeTo(BigFraction.ONE));
  }

  RealPolynomial power(RealPolynomial base, BigFraction exponent) {
    Map.Entry<Monomial, BigFraction> term = atoms.asTerm(base);
    Monomial monomial = term.getKey();
    Monomial magnitude = monomial.magnitudeTo(exponent);
    excludeZeros(poles, magnitude, atom -> Fractions.signum(magnitude.power(atom)) < 0);
    if (!Fractions.isInteger(exponent)) {
      requireNonNegative(term);
      return exp(log(term.getValue().abs()).times(exponent)).times(RealPolynomial.of(magnitude));
    }
    boolean odd = exponent.getNumerator().testBit(0);
    return RealPolynomial.of(
        power(term.getValue(), exponent), odd ? magnitude.times(monomial.signsOnly()) : magnitude);
  }

  private static BigFraction power(BigFraction base, BigFraction integer) {
    long bits =
        (long) base.getNumerator().abs().bitLength() + base.getDenominator().bitLength() - 2;
    if (integer.getNumerator().bitLength() > 30
        || bits * Math.abs(integer.longValue()) > MOST_CONSTANT_BITS) {
      throw new NoNormalForm();
    }
    return base.pow(integer.intValue());
  }

  private RealPolynomial power(RealPolynomial base, RealPolynomial unexpanded) {
    RealPolynomial exponent = atoms.expand(unexpanded);
    Optional<BigFraction> constant = exponent.asConstant();
    if (constant.isPresent()) {
      return power(base, constant.get());
    }
    Map.Entry<Monomial, BigFraction> term = atoms.asTerm(base);
    if (Fractions.signum(term.getValue()) > 0
        && term.getKey().powers().keySet().stream().allMatch(atoms::isPositive)
        && term.getKey().signs().isEmpty()) {
      return exp(exponent.times(log(base)));
    }
    RealPolynomial expanded = atoms.expand(base);
    List<Applied> known =
        powers.stream()
            .filter(power -> power.arguments().get(0).equals(expanded))
            .limit(MOST_POWERS_COMBINED)
            .toList();
    Optional<RealPolynomial> product = productOf(known, base, exponent);
    if (product.isEmpty()) {
      Applied fresh = new Applied("pow", List.of(expanded, exponent));
      powers.add(fresh);
      requireDomain(fresh);
      return atoms.value(fresh);
    }
    // An exponent that differs from a known one by an integer has the same domain.
    for (Applied power : known) {
      RealPolynomial other = power.arguments().get(1);
      if (exponent.plus(other).asConstant().filter(Fractions::isInteger).isPresent()
          || exponent.plus(other.negate()).asConstant().filter(Fractions::isInteger).isPresent()) {
        requireDomain(power);
      }
    }
    return product.get();
  }

  /**
   * Writes a power as a product of known powers of its base. The base may be negative, so only an
   * integer combination of their exponents will do.
   */
  private Optional<RealPolynomial> productOf(
      List<Applied> known, RealPolynomial base, RealPolynomial exponent) {
    if (known.isEmpty()) {
      return exponent.asConstant().filter(Fractions::isInteger).map(n -> power(base, n));
    }
    Applied first = known.get(0);
    for (int count : List.of(0, 1, -1, 2, -2)) {
      BigFraction times = new BigFraction(count);
      RealPolynomial rest = exponent.plus(first.arguments().get(1).times(times.negate()));
      Optional<RealPolynomial> others = productOf(known.subList(1, known.size()), base, rest);
      if (others.isPresent()) {
        return Optional.of(multiply(others.get(), power(atoms.value(first), times)));
      }
    }
    return Optional.empty();
  }

  private RealPolynomial exp(RealPolynomial x) {
    RealPolynomial product = RealPolynomial.ONE;
    for (Map.Entry<Monomial, BigFraction> term : atoms.expand(x).terms().entrySet()) {
      product = product.times(exp(term.getKey(), term.getValue()));
    }
    return product;
  }

  private RealPolynomial exp(Monomial monomial, BigFraction coefficient) {
    for (int id : monomial.powers().keySet()) {
      if (!atoms.value(atoms.get(id)).equals(RealPolynomial.of(monomial))) {
        continue;
      }
      if (atoms.get(id) instanceof Logarithm logarithm) {
        return RealPolynomial.of(Monomial.magnitude(logarithm.atom(), coefficient));
      }
      if (atoms.get(id) instanceof ConstantLogarithm logarithm
          && Fractions.isInteger(coefficient)) {
        return RealPolynomial.of(power(logarithm.of(), coefficient));
      }
    }
    return RealPolynomial.of(Monomial.magnitude(atoms.id(new Exponential(monomial)), coefficient));
  }

  private RealPolynomial log(RealPolynomial x) {
    Map.Entry<Monomial, BigFraction> term = atoms.asTerm(x);
    requireNonNegative(term);
    excludeZeros(errors, term.getKey(), atom -> true);
    RealPolynomial sum = log(term.getValue().abs());
    for (Map.Entry<Integer, BigFraction> power : term.getKey().powers().entrySet()) {
      RealPolynomial logarithm =
          atoms.get(power.getKey()) instanceof Exponential exponential
              ? RealPolynomial.of(exponential.exponent())
              : atoms.value(new Logarithm(power.getKey()));
      sum = sum.plus(logarithm.times(power.getValue()));
    }
    return sum;
  }

  /** Returns the natural logarithm of a positive constant. */
  RealPolynomial log(BigFraction c) {
    if (c.compareTo(BigFraction.ONE) < 0) {
      return log(c.reciprocal()).negate();
    }
    return Fractions.isInteger(c) && c.getNumerator().bitCount() == 1
        ? atoms
            .value(new ConstantLogarithm(BigFraction.TWO))
            .times(new BigFraction(c.getNumerator().getLowestSetBit()))
        : atoms.value(new ConstantLogarithm(c));
  }

  /** Turns a natural logarithm into the one to {@code base}. */
  RealPolynomial inBase(RealPolynomial logarithm, BigFraction base) {
    return logarithm.times(power(log(base), BigFraction.MINUS_ONE));
  }

  private RealPolynomial apply(String function, List<RealPolynomial> arguments) {
    RealPolynomial x = arguments.get(0);
    for (Monomial monomial : x.terms().keySet()) {
      for (int id : monomial.powers().keySet()) {
        if (atoms.get(id) instanceof Applied inner
            && inner.function().equals(RIGHT_INVERSES.get(function))
            && atoms.value(inner).equals(x)) {
          return inner.arguments().get(0);
        }
      }
    }
    if (function.equals("tan")) {
      return multiply(
          atoms.value(new Applied("sin", arguments)),
          power(atoms.value(new Applied("cos", arguments)), BigFraction.MINUS_ONE));
    }
    Applied applied = new Applied(function, arguments);
    requireDomain(applied);
    return atoms.value(applied);
  }

  private void requireDomain(Applied applied) {
    boolean total =
        TOTAL.contains(applied.function())
            || (applied.function().equals("pow") && isInteger(applied.arguments().get(1)));
    if (!total) {
      errors.add(new InDomain(atoms.id(applied)));
    }
  }

  private boolean isInteger(RealPolynomial p) {
    Predicate<Map.Entry<Integer, BigFraction>> integral =
        power ->
            atoms.get(power.getKey()) instanceof IntegerLeaf
                && power.getValue().equals(BigFraction.ONE);
    return p.terms().values().stream().allMatch(Fractions::isInteger)
        && p.terms().keySet().stream()
            .allMatch(m -> m.powers().entrySet().stream().allMatch(integral));
  }

  private void requireNonNegative(Map.Entry<Monomial, BigFraction> term) {
    Monomial monomial = term.getKey();
    boolean negated = Fractions.signum(term.getValue()) < 0;
    if (!monomial.signs().isEmpty()) {
      errors.add(new NonNegative(monomial.signs(), negated, monomial.powers().keySet()));
    } else if (negated) {
      throw new NoNormalForm();
    }
  }

  private void excludeZeros(Set<Condition> conditions, Monomial monomial, IntPredicate which) {
    for (int atom : monomial.powers().keySet()) {
      if (atoms.mayBeZero(atom) && which.test(atom)) {
        conditions.add(new NonZero(atom));
      }
    }
  }
}
