package dev.soundcheck.verify.internal.encode;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.soundcheck.softfloat.internal.MathFunction;
import dev.soundcheck.softfloat.internal.SoftFloat;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.FloatTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the math library as uninterpreted functions, wrapped in terms that enforce the special
 * values, signs, symmetries and ranges of C's Annex F. The correctly rounded functions are among
 * the interpretations, so whatever holds for all interpretations holds for them. As in {@link
 * FloatTerms}, a NaN result is some NaN.
 */
final class MathLaws {
  /** How many selects are looked through for constant arguments. */
  private static final int DEEPEST = 3;

  /** The functions' positions number them. */
  private static final List<MathFunction> FUNCTIONS = List.of(MathFunction.values());

  private static final int POWI = FUNCTIONS.size();
  private static final int ILOGB = POWI + 1;

  private final Terms terms;
  private final FloatTerms floats;
  private final FloatSort sort;
  private final SoftFloat.Encoding format;
  private final boolean rounded;
  private final Term one;
  private final Term nan;

  /**
   * @param rounded whether the library is correctly rounded. Then constants are folded, and the two
   *     sides of an identity such as {@code pow(x, 2) = x * x} become the same term.
   */
  MathLaws(Terms terms, FloatTerms floats, boolean rounded) {
    this.terms = terms;
    this.floats = floats;
    this.sort = floats.sort();
    this.format = new SoftFloat.Encoding(sort.exponentBits(), sort.precision());
    this.rounded = rounded;
    this.one = floats.constant(sort.power(0));
    this.nan = floats.constant(sort.quietNaN());
  }

  /** Applies a function. One with a single argument ignores {@code second}. */
  Term apply(MathFunction function, Term first, Term second) {
    UnaryOperator<Term> ofFirst =
        x ->
            function.isBinary()
                ? eachConstant(second, y -> binary(function, x, y))
                : unary(function, x);
    return eachConstant(first, ofFirst);
  }

  /** Splits on a select between constants, and on a constant's open sign, so that each folds. */
  private Term eachConstant(Term x, UnaryOperator<Term> function) {
    Term plain = floats.numeric(x);
    return eachConstant(floats.sign(plain), floats.magnitude(plain), function, DEEPEST);
  }

  private Term eachConstant(Term sign, Term magnitude, UnaryOperator<Term> function, int depth) {
    if (magnitude.op() == Op.ITE && depth > 0 && hasOnlyConstants(magnitude, depth)) {
      return terms.ite(
          magnitude.operand(0),
          eachConstant(sign, magnitude.operand(1), function, depth - 1),
          eachConstant(sign, magnitude.operand(2), function, depth - 1));
    }
    return magnitude.isConstant() && !sign.isConstant()
        ? terms.ite(
            sign,
            function.apply(floats.of(terms.bool(true), magnitude)),
            function.apply(floats.of(terms.bool(false), magnitude)))
        : function.apply(floats.of(sign, magnitude));
  }

  private static boolean hasOnlyConstants(Term term, int depth) {
    return term.isConstant()
        || (term.op() == Op.ITE
            && depth > 0
            && hasOnlyConstants(term.operand(1), depth - 1)
            && hasOnlyConstants(term.operand(2), depth - 1));
  }

  private Term unary(MathFunction function, Term x) {
    if (x.isConstant() && rounded) {
      return constant(function.apply(value(x), value(x)));
    }
    Term exact = rounded && function == MathFunction.EXP2 ? exp2OfInteger(x) : null;
    if (exact != null) {
      return exact;
    }
    boolean mirrored = function.isOdd() || function.isEven();
    Term argument = mirrored ? abs(x) : x;
    Term open = uninterpreted(FUNCTIONS.indexOf(function), argument);
    Term result = byInterval(function, x, false, open);
    if (!mirrored) {
      return terms.ite(floats.sign(x), byInterval(function, x, true, open), result);
    }
    return function.isOdd() ? negateIf(floats.sign(x), result) : result;
  }

  /**
   * Returns the result at the magnitude of {@code x} with the given sign. Apart from the periodic
   * ones, every function is monotonic and of one sign between 0 and 1, and between 1 and infinity.
   * Rounding is monotonic too, so the results at the ends of each interval bound the others.
   */
  private Term byInterval(MathFunction function, Term x, boolean negative, Term open) {
    BigInteger unit = sort.power(0);
    SoftFloat atZero = at(function, ZERO, negative);
    SoftFloat atUnit = at(function, unit, negative);
    SoftFloat atInfinity = at(function, sort.infinity(), negative);
    BigInteger greatest = sort.infinity().subtract(mayOverflow(function) ? ZERO : ONE);
    Term large =
        switch (function) {
          case SIN, COS -> floats.of(floats.sign(open), clamp(open, ZERO, unit));
          case TAN -> floats.of(floats.sign(open), clamp(open, ZERO, greatest));
          default -> between(open, atUnit, atInfinity, greatest);
        };
    boolean fixedAtUnit = rounded || atUnit.isZero() || !atUnit.isFinite();
    boolean fixedAtZero = rounded || function != MathFunction.ACOS;
    Term result =
        terms.ite(floats.isBelow(x, unit), between(open, atZero, atUnit, greatest), large);
    result =
        terms.ite(
            isUnit(x),
            fixedAtUnit ? constant(atUnit) : between(open, atUnit, atUnit, greatest),
            result);
    result =
        terms.ite(
            floats.isZero(x),
            fixedAtZero ? constant(atZero) : between(open, atZero, atZero, greatest),
            result);
    result = terms.ite(floats.isInfinite(x), constant(atInfinity), result);
    return terms.ite(floats.isNaN(x), nan, result);
  }

  private SoftFloat at(MathFunction function, BigInteger magnitude, boolean negative) {
    SoftFloat argument = format.of(magnitude).withSign(negative);
    return function.apply(argument, argument);
  }

  /** Returns whether a finite argument that is no pole may give infinity. */
  private boolean mayOverflow(MathFunction function) {
    return switch (function) {
      case EXP, EXP2, EXP10, EXPM1, SINH, COSH -> true;
      // A narrow format overflows near a pole: half does at 177.5.
      case TAN -> sort.bias() <= 4 * sort.precision();
      // No other result exceeds the argument, or the logarithm of the least subnormal.
      default -> sort.bias() < BigInteger.valueOf(-format.leastExponent()).bitLength();
    };
  }

  /**
   * Confines an open result to the floats from one end to the other. The ends have one sign, unless
   * one is zero.
   */
  private Term between(Term open, SoftFloat end, SoftFloat other, BigInteger greatest) {
    if (end.isNaN() || other.isNaN()) {
      return nan;
    }
    BigInteger least = end.withSign(false).bits().min(other.withSign(false).bits());
    BigInteger most = end.withSign(false).bits().max(other.withSign(false).bits());
    if (!rounded) {
      // Of any library it is only known on which side of 1 a result lies.
      BigInteger unit = sort.power(0);
      least = least.compareTo(unit) >= 0 ? unit : ZERO;
      most = most.compareTo(unit) <= 0 ? unit : greatest;
    }
    boolean negative = (end.isZero() ? other : end).isNegative();
    return floats.of(terms.bool(negative), clamp(open, least, most.min(greatest)));
  }

  /** Returns the magnitude of an open result if that lies within the bounds, and else a bound. */
  private Term clamp(Term open, BigInteger least, BigInteger most) {
    Term magnitude = floats.magnitude(open);
    Term low = terms.constant(magnitude.width(), least);
    Term high = terms.constant(magnitude.width(), most);
    return terms.ite(
        terms.ult(high, magnitude), high, terms.ite(terms.ult(magnitude, low), low, magnitude));
  }

  /**
   * Returns {@code exp2} of a converted integer as {@code ldexp}, or null for another argument. An
   * integer that the conversion rounds is so large that both overflow, or both underflow to zero.
   */
  private @Nullable Term exp2OfInteger(Term x) {
    Term magnitude = floats.magnitude(x);
    BigInteger reach = BigInteger.valueOf(1 - format.leastExponent());
    if (!floats.isConvertedInteger(magnitude) || reach.bitLength() > sort.precision()) {
      return null;
    }
    Term size = terms.zext(magnitude.operand(0), magnitude.operand(0).width() + 1);
    return floats.scale(one, terms.ite(floats.sign(x), terms.neg(size), size));
  }

  private Term binary(MathFunction function, Term x, Term y) {
    if (x.isConstant() && y.isConstant() && (rounded || function.isExact())) {
      return constant(function.apply(value(x), value(y)));
    }
    if (function == MathFunction.POW) {
      Term simpler = rounded ? powIdentity(x, y) : null;
      return simpler != null ? simpler : pow(x, y);
    }
    Term number =
        switch (function) {
          case ATAN2 -> floats.withSign(atan2(abs(x), y), floats.sign(x));
          case FDIM ->
              terms.ite(floats.less(y, x), floats.add(x, floats.negate(y)), floats.constant(ZERO));
          case REMAINDER -> remainder(x, y);
          case NEXTAFTER -> nextAfter(x, y);
          default -> throw new IllegalArgumentException(function + " has one argument");
        };
    return terms.ite(floats.isUnordered(x, y), nan, number);
  }

  /** Where either coordinate is zero or infinite, 1 stands for any other magnitude. */
  private Term atan2(Term ordinate, Term abscissa) {
    MathFunction atan2 = MathFunction.ATAN2;
    SoftFloat pi = atan2.apply(format.zero(false), format.zero(true));
    Term result =
        between(
            uninterpreted(FUNCTIONS.indexOf(atan2), ordinate, abscissa),
            format.zero(false),
            pi,
            sort.infinity());
    List<SoftFloat> sizes = List.of(format.zero(false), value(one), format.infinity(false));
    for (SoftFloat y : sizes) {
      for (SoftFloat x : sizes) {
        if (!y.equals(value(one)) || !x.equals(value(one))) {
          Term angle =
              terms.ite(
                  floats.sign(abscissa),
                  constant(atan2.apply(y, x.negate())),
                  constant(atan2.apply(y, x)));
          result = terms.ite(terms.and(isLike(ordinate, y), isLike(abscissa, x)), angle, result);
        }
      }
    }
    return result;
  }

  private Term isLike(Term x, SoftFloat size) {
    return size.isZero()
        ? floats.isZero(x)
        : size.isFinite() ? isOrdinary(x) : floats.isInfinite(x);
  }

  private Term remainder(Term x, Term y) {
    Term open = uninterpreted(FUNCTIONS.indexOf(MathFunction.REMAINDER), abs(x), abs(y));
    Term finite = floats.of(floats.sign(open), clamp(open, ZERO, sort.infinity().subtract(ONE)));
    return terms.ite(
        terms.or(floats.isInfinite(x), floats.isZero(y)),
        nan,
        terms.ite(
            terms.or(floats.isZero(x), floats.isInfinite(y)), x, negateIf(floats.sign(x), finite)));
  }

  private Term nextAfter(Term x, Term toward) {
    Term magnitude = floats.magnitude(x);
    Term step = terms.constant(magnitude.width(), 1);
    Term grows = terms.xor(floats.less(x, toward), floats.sign(x));
    Term neighbour =
        floats.of(floats.sign(x), terms.add(magnitude, terms.ite(grows, step, terms.neg(step))));
    return terms.ite(
        floats.equal(x, toward),
        toward,
        terms.ite(floats.isZero(x), floats.of(floats.sign(toward), step), neighbour));
  }

  /** Returns {@code pow} as another function that rounds the same real number, or else null. */
  private @Nullable Term powIdentity(Term x, Term y) {
    if (is(y, 0.5)) {
      return terms.ite(floats.isInfinite(x), abs(x), abs(floats.sqrt(x)));
    }
    if (is(x, 10)) {
      return unary(MathFunction.EXP10, y);
    }
    // The product is exact, or else overflows where the power overflows or underflows too.
    for (int k = 1; x.isConstant() && k <= Math.min(sort.bias(), 512); k *= 2) {
      if (is(x, Math.scalb(1.0, k)) || is(x, Math.scalb(1.0, -k))) {
        Term product = floats.multiply(y, constant(format.nearest(BigInteger.valueOf(k))));
        return unary(MathFunction.EXP2, negateIf(floats.isBelow(x, sort.power(0)), product));
      }
    }
    return smallPower(x, n -> is(y, n));
  }

  /** Returns a power that takes at most one operation, or null for any other exponent. */
  private @Nullable Term smallPower(Term x, IntPredicate isExponent) {
    if (isExponent.test(1)) {
      return x;
    }
    if (isExponent.test(2)) {
      return floats.multiply(x, x);
    }
    return isExponent.test(-1) ? floats.divide(one, x) : null;
  }

  private Term pow(Term x, Term y) {
    Term whole = isWhole(y);
    Term odd = terms.and(whole, terms.not(isWhole(floats.scale(y, terms.constant(32, -1)))));
    Term undefined =
        terms.or(
            floats.isNaN(y), terms.all(List.of(floats.sign(x), isOrdinary(x), terms.not(whole))));
    Term open = uninterpreted(FUNCTIONS.indexOf(MathFunction.POW), abs(x), y);
    Term power = power(x, floats.sign(y), floats.isInfinite(y), odd, open);
    return terms.ite(
        terms.or(floats.isZero(y), floats.equal(x, one)), one, terms.ite(undefined, nan, power));
  }

  /**
   * Encodes {@code llvm.powi}. Its multiplications come in any order, so it is not {@code pow}, and
   * constants fold only where no order rounds.
   */
  Term powi(Term base, Term exponent) {
    Term n = terms.sext(exponent, Math.max(Integer.SIZE, exponent.width()));
    return eachConstant(
        base,
        x -> {
          Term simpler = n.isConstant() ? exactPower(x, n) : null;
          Term open = uninterpreted(POWI, abs(x), n);
          Term power =
              power(x, terms.isNegative(n), terms.bool(false), terms.extract(n, 0, 1), open);
          return simpler != null ? simpler : terms.ite(terms.is(n, 0), one, power);
        });
  }

  private @Nullable Term exactPower(Term x, Term n) {
    BigInteger count = n.value().subtract(n.value().shiftRight(n.width() - 1).shiftLeft(n.width()));
    if (x.isConstant() && isOrdinary(x).isOnes() && count.abs().bitLength() < 16) {
      SoftFloat base = value(x);
      BigInteger digits = base.significand().shiftRight(base.significand().getLowestSetBit());
      boolean fits =
          digits.equals(ONE)
              || (count.signum() > 0
                  && count.intValue() <= sort.precision()
                  && digits.pow(count.intValue()).bitLength() <= sort.precision());
      // The reciprocal is taken last or first, so both powers must be normal.
      if (fits && isNormal(MathFunction.powi(base, count.negate()))) {
        SoftFloat power = MathFunction.powi(base, count);
        if (isNormal(power)) {
          return constant(power);
        }
      }
    }
    return smallPower(x, k -> count.equals(BigInteger.valueOf(k)));
  }

  /** Returns a power whose exponent is a number other than zero, with the given properties. */
  private Term power(Term x, Term negative, Term infinite, Term odd, Term open) {
    BigInteger unit = sort.power(0);
    Term shrinks = terms.xor(floats.isBelow(x, unit), negative);
    Term limit = floats.magnitude(terms.ite(shrinks, floats.constant(ZERO), infinity()));
    Term inner = terms.ite(shrinks, clamp(open, ZERO, unit), clamp(open, unit, sort.infinity()));
    Term magnitude =
        terms.ite(
            isUnit(x),
            floats.magnitude(one),
            terms.ite(terms.or(infinite, terms.not(isOrdinary(x))), limit, inner));
    return terms.ite(floats.isNaN(x), nan, floats.of(terms.and(floats.sign(x), odd), magnitude));
  }

  /** Returns what {@code ilogb} gives for zero, infinity or NaN, which the library decides. */
  Term specialExponent(Term x, int width) {
    return terms.uninterpreted(
        name(ILOGB), width, List.of(terms.concat(floats.isZero(x), floats.isNaN(x))));
  }

  /** Formats of one width differ in their exponent bits. */
  private int name(int function) {
    return 16 * function + sort.exponentBits();
  }

  private Term uninterpreted(int function, Term... arguments) {
    return terms.uninterpreted(name(function), sort.width(), List.of(arguments));
  }

  /** Returns whether {@code x} is finite and not zero. */
  Term isOrdinary(Term x) {
    return terms.and(floats.isBelow(x, sort.infinity()), terms.not(floats.isZero(x)));
  }

  private Term isUnit(Term x) {
    return floats.equal(abs(x), one);
  }

  private Term isWhole(Term x) {
    return floats.equal(x, floats.integral(x, Op.FTRUNC, Op.FTRUNC));
  }

  private static boolean isNormal(SoftFloat x) {
    return x.isFinite() && !x.isZero() && !x.isSubnormal();
  }

  private boolean is(Term x, double constant) {
    return x.isConstant()
        && !value(x).isNaN()
        && SoftFloat.of(constant).convert(format).equals(value(x))
        && value(x).toDouble() == constant;
  }

  private Term infinity() {
    return floats.constant(sort.infinity());
  }

  private Term abs(Term x) {
    return floats.withSign(x, terms.bool(false));
  }

  private Term negateIf(Term condition, Term x) {
    return floats.of(terms.xor(condition, floats.sign(x)), floats.magnitude(x));
  }

  private Term constant(SoftFloat value) {
    return terms.constant(sort.width(), value.bits());
  }

  private SoftFloat value(Term constant) {
    return format.of(constant.value());
  }
}
