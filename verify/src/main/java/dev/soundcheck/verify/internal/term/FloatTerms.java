package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * IEEE 754 operations on terms that hold the bits of floats of one format. Signs, classes and
 * comparisons are plain bit-vector terms. Only arithmetic on magnitudes needs an operator of its
 * own, so {@code -x * y} and {@code -(x * y)} share one product, and {@code x - y} and {@code y -
 * x} one distance.
 *
 * <p>Where IEEE 754 gives a NaN, arithmetic here gives some NaN. A caller that goes on to pick the
 * NaN's bits, or a zero's sign, says so by {@link #withNaN} or {@link #withZeroSign}. Later
 * operations that cannot tell the difference then look through the choice, and do not depend on it.
 */
public final class FloatTerms {
  /** How many nested if-then-else terms are looked through. */
  private static final int DEEPEST = 32;

  /** Into how many nested selects an operation is moved. Each doubles the operations. */
  private static final int MOST_SELECTS = 2;

  private final Terms terms;
  private final FloatSort sort;
  private final Magnitudes magnitudes;
  private final Map<Term, Term> signOf = new HashMap<>();
  private final Map<Term, Term> magnitudeOf = new HashMap<>();

  private final Map<Term, Term> negations = new HashMap<>();

  /** For a float, a simpler one that is the same, unless both are NaN. */
  private final Map<Term, Term> upToNaN = new HashMap<>();

  /** For a float, a simpler one that is the same, unless both are NaN or both are zero. */
  private final Map<Term, Term> upToZero = new HashMap<>();

  FloatTerms(Terms terms, FloatSort sort) {
    this.terms = terms;
    this.sort = sort;
    this.magnitudes = new Magnitudes(terms, sort);
  }

  public FloatSort sort() {
    return sort;
  }

  /** Returns the positive float with the given magnitude. */
  public Term constant(BigInteger magnitude) {
    return terms.constant(sort.width(), magnitude);
  }

  public Term sign(Term x) {
    return throughIte(x, signOf, leaf -> terms.extract(leaf, sort.width() - 1, 1), DEEPEST);
  }

  public Term magnitude(Term x) {
    return throughIte(x, magnitudeOf, leaf -> terms.extract(leaf, 0, sort.width() - 1), DEEPEST);
  }

  /** Returns whether a magnitude is its operand, an unsigned integer, rounded to this format. */
  public boolean isConvertedInteger(Term magnitude) {
    return magnitudes.producer(magnitude) == Op.FROM_UNSIGNED;
  }

  /** Returns the float with these parts. */
  public Term of(Term sign, Term magnitude) {
    Term x = terms.concat(sign, magnitude);
    signOf.putIfAbsent(x, sign);
    magnitudeOf.putIfAbsent(x, magnitude);
    return x;
  }

  /** Returns a float that is {@code x} wherever that is not NaN, and otherwise some NaN. */
  public Term numeric(Term x) {
    return throughIte(x, upToNaN, leaf -> leaf, DEEPEST);
  }

  private Term real(Term x) {
    return throughIte(x, upToZero, leaf -> leaf, DEEPEST);
  }

  private Term size(Term x) {
    return magnitude(real(x));
  }

  private Term throughIte(Term x, Map<Term, Term> known, Function<Term, Term> ofLeaf, int depth) {
    Term result = known.get(x);
    if (result == null) {
      result =
          x.op() == Op.ITE && depth > 0
              ? terms.ite(
                  x.operand(0),
                  throughIte(x.operand(1), known, ofLeaf, depth - 1),
                  throughIte(x.operand(2), known, ofLeaf, depth - 1))
              : ofLeaf.apply(x);
      known.put(x, result);
    }
    return result;
  }

  /**
   * Returns {@code x}, with the bits of {@code nan} where it is NaN. Those must be a NaN's there.
   */
  public Term withNaN(Term x, Term nan) {
    Term isNaN = isNaN(x);
    Term result =
        of(terms.ite(isNaN, sign(nan), sign(x)), terms.ite(isNaN, magnitude(nan), magnitude(x)));
    return remember(result, numeric(x), real(x));
  }

  /** Returns {@code x}, negated where it is zero and {@code flip} holds. */
  public Term withZeroSign(Term x, Term flip) {
    Term flips = terms.and(isZero(x), flip);
    return remember(negateIf(x, flips), negateIf(numeric(x), flips), real(x));
  }

  private Term negateIf(Term x, Term condition) {
    return of(terms.xor(sign(x), condition), magnitude(x));
  }

  private Term remember(Term x, Term numeric, Term real) {
    upToNaN.putIfAbsent(x, numeric);
    upToZero.putIfAbsent(x, real);
    return x;
  }

  public Term negate(Term x) {
    Function<Term, Term> negated =
        y -> throughIte(y, negations, leaf -> negateIf(leaf, terms.bool(true)), MOST_SELECTS);
    return remember(negated.apply(x), negated.apply(numeric(x)), negated.apply(real(x)));
  }

  /** Returns {@code x} with another sign bit. */
  public Term withSign(Term x, Term sign) {
    return remember(of(sign, magnitude(x)), of(sign, size(x)), of(sign, size(x)));
  }

  public Term isNaN(Term x) {
    return magnitudes.isNaN(size(x));
  }

  public Term isSignaling(Term x) {
    return terms.and(isNaN(x), terms.not(terms.extract(magnitude(x), sort.fractionBits() - 1, 1)));
  }

  public Term isInfinite(Term x) {
    return magnitudes.same(size(x), magnitudes.constant(sort.infinity()));
  }

  public Term isZero(Term x) {
    return magnitudes.same(size(x), magnitudes.constant(BigInteger.ZERO));
  }

  public Term isSubnormal(Term x) {
    return terms.and(terms.not(isZero(x)), isBelow(x, sort.power(1 - sort.bias())));
  }

  /** Returns whether {@code x} is not NaN, and its magnitude is below {@code bound}. */
  public Term isBelow(Term x, BigInteger bound) {
    return terms.and(terms.not(isNaN(x)), magnitudes.below(size(x), magnitudes.constant(bound)));
  }

  /** Returns whether {@code x < y}, which is false if either is NaN, and for two zeros. */
  public Term less(Term x, Term y) {
    Term negative = sign(real(x));
    Term ordered =
        terms.ite(
            terms.xor(negative, sign(real(y))),
            terms.and(negative, terms.not(terms.and(isZero(x), isZero(y)))),
            terms.ite(
                negative, magnitudes.below(size(y), size(x)), magnitudes.below(size(x), size(y))));
    return terms.and(terms.not(isUnordered(x, y)), ordered);
  }

  /** Returns whether {@code x == y}, which is false if either is NaN, and true for two zeros. */
  public Term equal(Term x, Term y) {
    return terms.all(
        List.of(
            terms.not(isUnordered(x, y)),
            magnitudes.same(size(x), size(y)),
            terms.or(isZero(x), terms.eq(sign(real(x)), sign(real(y))))));
  }

  public Term isUnordered(Term x, Term y) {
    return terms.or(isNaN(x), isNaN(y));
  }

  /** Returns {@code x} or {@code y}, whichever is less, or greater; -0 is less than +0. */
  public Term extreme(boolean greater, Term x, Term y) {
    Term zeros = terms.and(isZero(x), isZero(y));
    return terms.ite(
        terms.or(
            greater ? less(y, x) : less(x, y),
            terms.and(zeros, terms.xor(sign(numeric(x)), terms.bool(greater)))),
        x,
        y);
  }

  public Term add(Term first, Term second) {
    return lift(
        x -> {
          Term a = magnitude(x[0]);
          Term b = magnitude(x[1]);
          // Equal magnitudes of opposite signs cancel to +0.
          Term sign =
              terms.ite(
                  magnitudes.same(a, b),
                  terms.and(sign(x[0]), sign(x[1])),
                  a.id() < b.id()
                      ? terms.ite(magnitudes.below(a, b), sign(x[1]), sign(x[0]))
                      : terms.ite(magnitudes.below(b, a), sign(x[0]), sign(x[1])));
          Term opposite = terms.xor(sign(x[0]), sign(x[1]));
          return of(sign, terms.ite(opposite, magnitudes.distance(a, b), magnitudes.add(a, b)));
        },
        first,
        second);
  }

  public Term multiply(Term first, Term second) {
    return lift(
        x -> of(productSign(x[0], x[1]), magnitudes.multiply(magnitude(x[0]), magnitude(x[1]))),
        first,
        second);
  }

  public Term divide(Term x, Term y) {
    Function<Term[], Term> quotient =
        z -> of(productSign(z[0], z[1]), magnitudes.divide(magnitude(z[0]), magnitude(z[1])));
    // The sign of a zero divisor decides that of an infinity, so only the dividend's may be
    // ignored.
    Term divisor = numeric(y);
    Term real = intoArms(quotient, new Term[] {real(x), divisor}, MOST_SELECTS);
    Term result = of(productSign(numeric(x), divisor), magnitude(real));
    return remember(result, result, real);
  }

  /** Returns C's {@code fmod}. */
  public Term remainder(Term dividend, Term divisor) {
    return lift(
        x -> of(sign(x[0]), magnitudes.remainder(magnitude(x[0]), magnitude(x[1]))),
        dividend,
        divisor);
  }

  /** Returns {@code x * y + z}, rounded once. */
  public Term fusedMultiplyAdd(Term first, Term second, Term third) {
    return lift(
        x -> {
          boolean swap =
              size(x[0]).isConstant() == size(x[1]).isConstant()
                  ? size(x[0]).id() > size(x[1]).id()
                  : size(x[0]).isConstant();
          Term a = of(productSign(x[0], x[1]), magnitude(x[swap ? 1 : 0]));
          Term b = of(terms.bool(false), magnitude(x[swap ? 0 : 1]));
          if (b.equals(constant(sort.power(0)))) {
            return add(a, x[2]);
          }
          // Adding zero changes only the sign of a product that is exactly zero.
          Term exactZero = terms.or(isZero(a), isZero(b));
          return magnitude(x[2]).isZero()
              ? of(
                  terms.and(sign(a), terms.implies(exactZero, sign(x[2]))),
                  magnitude(multiply(a, b)))
              : terms.make(Op.FMA, sort.width(), sort.to(sort), List.of(a, b, x[2]));
        },
        first,
        second,
        third);
  }

  public Term sqrt(Term operand) {
    Term negative = terms.and(sign(real(operand)), terms.not(isZero(operand)));
    return onMagnitude(
        operand,
        a ->
            terms.ite(
                negative, magnitudes.constant(sort.quietNaN()), magnitudes.make(Op.FSQRT, a)));
  }

  /** Rounds to an integer, with one operator for a positive operand and one for a negative. */
  public Term integral(Term x, Op ifPositive, Op ifNegative) {
    return onMagnitude(
        x,
        a ->
            terms.ite(
                sign(real(x)),
                magnitudes.integral(ifNegative, a),
                magnitudes.integral(ifPositive, a)));
  }

  /** Multiplies by two to the power of a signed integer. */
  public Term scale(Term x, Term exponent) {
    return onMagnitude(x, a -> magnitudes.scale(a, exponent));
  }

  /** Rounds a float of another format to this one. */
  public Term convert(FloatTerms from, Term x) {
    Term magnitude = magnitudes.convert(from.sort, from.size(x));
    Term result = of(from.sign(from.numeric(x)), magnitude);
    return remember(result, result, of(from.sign(from.real(x)), magnitude));
  }

  public Term fromInteger(Term value, boolean signed) {
    Term narrow = signed && value.op() == Op.SEXT ? value.operand(0) : value;
    Term negative = signed ? terms.isNegative(narrow) : terms.bool(false);
    return of(negative, magnitudes.fromUnsigned(terms.ite(negative, terms.neg(narrow), narrow)));
  }

  /** Returns the integer part, which is arbitrary unless {@link #fitsInteger} holds. */
  public Term toInteger(Term x, int width) {
    Term whole = magnitudes.toUnsigned(size(x), width);
    return terms.ite(sign(real(x)), terms.neg(whole), whole);
  }

  /** Returns whether {@code x} is finite, and its integer part has {@code width} bits at most. */
  public Term fitsInteger(Term x, int width, boolean signed) {
    // The least magnitude that is at least 2^(width - 1) + 1.
    BigInteger step = BigInteger.ONE.shiftLeft(Math.max(0, sort.precision() - width));
    BigInteger pastLeast = sort.power(width - 1).add(step).min(sort.infinity());
    return terms.ite(
        sign(real(x)),
        isBelow(x, signed ? pastLeast : sort.power(0)),
        isBelow(x, sort.power(signed ? width - 1 : width)));
  }

  private Term productSign(Term x, Term y) {
    return terms.xor(sign(x), sign(y));
  }

  private Term onMagnitude(Term operand, Function<Term, Term> operation) {
    return lift(x -> of(sign(x[0]), operation.apply(magnitude(x[0]))), operand);
  }

  /** Applies an operation in which the sign of a zero operand decides only a zero result's sign. */
  private Term lift(Function<Term[], Term> operation, Term... operands) {
    Term[] reals = Arrays.stream(operands).map(this::real).toArray(Term[]::new);
    Term[] numerics = Arrays.stream(operands).map(this::numeric).toArray(Term[]::new);
    Term real = intoArms(operation, reals, MOST_SELECTS);
    if (Arrays.equals(reals, numerics)) {
      return real;
    }
    Term result = of(sign(operation.apply(numerics)), magnitude(real));
    return remember(result, result, real);
  }

  /**
   * Does an operation in each arm of a select, if one arm is a constant or all operands select on
   * the same condition. LLVM moves operations both ways across such selects.
   */
  private Term intoArms(Function<Term[], Term> operation, Term[] operands, int depth) {
    for (Term operand : depth == 0 ? new Term[0] : operands) {
      if (operand.op() != Op.ITE) {
        continue;
      }
      Term condition = operand.operand(0);
      Predicate<Term> selects = x -> x.op() == Op.ITE && x.operand(0).equals(condition);
      if (operand.operand(1).isConstant()
          || operand.operand(2).isConstant()
          || Arrays.stream(operands).filter(selects).count() > 1) {
        IntFunction<Term> arm =
            side ->
                intoArms(
                    operation,
                    Arrays.stream(operands)
                        .map(x -> selects.test(x) ? x.operand(side) : x)
                        .toArray(Term[]::new),
                    depth - 1);
        return terms.ite(condition, arm.apply(1), arm.apply(2));
      }
    }
    return operation.apply(operands);
  }
}
