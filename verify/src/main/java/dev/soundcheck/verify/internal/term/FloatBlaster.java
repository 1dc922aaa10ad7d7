package dev.soundcheck.verify.internal.term;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Word-blasts the floating-point operators: writes each as a circuit of bit-vector terms. These
 * circuits define the operators. Each unpacks its operands, computes with integers exactly or to a
 * sticky bit, and rounds once.
 */
public final class FloatBlaster {
  /** The width of an unpacked exponent, which is signed. It holds any sum of two, and more. */
  private static final int EXPONENT = 20;

  /** The guard, round and sticky bits that a sum needs below its operands. */
  private static final int EXTRA = 3;

  private final Terms terms;

  /** The finite number {@code significand * 2^exponent}. */
  private record Unpacked(Term significand, Term exponent) {}

  private FloatBlaster(Terms terms) {
    this.terms = terms;
  }

  /** Returns {@code root} with every floating-point operator under it replaced by its circuit. */
  public static Term lower(Terms terms, Term root) {
    Map<Term, Term> done = new HashMap<>();
    for (Term term : Dag.postOrder(root)) {
      List<Term> operands = term.operands().stream().map(done::get).toList();
      done.put(
          term,
          term.op().isFloat()
              ? circuit(terms, term, operands)
              : operands.equals(term.operands()) ? term : terms.rebuild(term, operands));
    }
    return Objects.requireNonNull(done.get(root));
  }

  /** Returns the circuit for {@code term}'s floating-point operator, on the operands given. */
  public static Term circuit(Terms terms, Term term, List<Term> operands) {
    return new FloatBlaster(terms).apply(term.op(), term.width(), term.low(), operands);
  }

  /** Evaluates an operator, by folding its circuit on constants. */
  static BigInteger evaluate(
      Op op, int width, int low, List<Term> shapes, List<BigInteger> values) {
    Terms terms = new Terms();
    Term[] operands = new Term[values.size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = terms.constant(shapes.get(i).width(), values.get(i));
    }
    return new FloatBlaster(terms).apply(op, width, low, List.of(operands)).value();
  }

  private Term apply(Op op, int width, int low, List<Term> operands) {
    Term a = operands.get(0);
    Term b = operands.get(Math.min(1, operands.size() - 1));
    FloatSort from = FloatSort.ofOperand(op, a.width(), low);
    FloatSort to = FloatSort.ofResult(op, width, low);
    return switch (op) {
      case FADD, FDIFF -> add(to, a, b, op == Op.FDIFF);
      case FMUL -> multiply(to, a, b);
      case FDIV -> divide(to, a, b);
      case FREM -> remainder(to, a, b);
      case FMA -> fused(to, a, b, operands.get(2));
      case FSQRT -> special(to, isNaN(to, a), isInfinite(to, a), round(to, root(to, a)));
      case FTRUNC, FCEIL, FROUND, FROUND_EVEN -> integral(op, to, a);
      case FCONVERT -> special(to, isNaN(from, a), isInfinite(from, a), round(to, unpack(from, a)));
      case FSCALE -> special(to, isNaN(to, a), isInfinite(to, a), round(to, scale(to, a, b)));
      case FROM_UNSIGNED -> round(to, new Unpacked(a, exponent(0)));
      case TO_UNSIGNED -> toInteger(from, a, width);
      default -> throw new IllegalArgumentException(op + " is not a floating-point operator");
    };
  }

  private Term add(FloatSort sort, Term a, Term b, boolean subtract) {
    Term swap = terms.ult(a, b);
    Term large = terms.ite(swap, b, a);
    Term small = terms.ite(swap, a, b);
    Term invalid = terms.and(terms.bool(subtract), isInfinite(sort, small));
    return special(
        sort,
        terms.or(isNaN(sort, large), invalid),
        isInfinite(sort, large),
        round(sort, sum(unpack(sort, large), unpack(sort, small), terms.bool(subtract))));
  }

  /** Adds or subtracts numbers of one width. The first has the greater value and exponent. */
  private Unpacked sum(Unpacked large, Unpacked small, Term subtract) {
    Term x = widen(large.significand());
    Term y =
        shiftRightSticky(widen(small.significand()), terms.sub(large.exponent(), small.exponent()));
    return new Unpacked(
        terms.ite(subtract, terms.sub(x, y), terms.add(x, y)),
        terms.sub(large.exponent(), exponent(EXTRA)));
  }

  private Term widen(Term significand) {
    return terms.concat(terms.zext(significand, significand.width() + 1), terms.constant(EXTRA, 0));
  }

  private Term multiply(FloatSort sort, Term a, Term b) {
    return special(
        sort,
        isProductNaN(sort, a, b),
        terms.or(isInfinite(sort, a), isInfinite(sort, b)),
        round(sort, product(sort, a, b)));
  }

  private Term isProductNaN(FloatSort sort, Term a, Term b) {
    return terms.any(
        List.of(
            isNaN(sort, a),
            isNaN(sort, b),
            terms.and(isInfinite(sort, a), terms.is(b, 0)),
            terms.and(terms.is(a, 0), isInfinite(sort, b))));
  }

  private Unpacked product(FloatSort sort, Term a, Term b) {
    Unpacked x = unpack(sort, a);
    Unpacked y = unpack(sort, b);
    int width = 2 * sort.precision();
    return new Unpacked(
        terms.mul(terms.zext(x.significand(), width), terms.zext(y.significand(), width)),
        terms.add(x.exponent(), y.exponent()));
  }

  private Term divide(FloatSort sort, Term a, Term b) {
    Unpacked x = normalize(unpack(sort, a));
    Unpacked y = normalize(unpack(sort, b));
    int extra = sort.precision() + 2;
    Term dividend = terms.concat(x.significand(), terms.constant(extra, 0));
    Term divisor = terms.zext(y.significand(), dividend.width());
    Term quotient = terms.extract(terms.binary(Op.UDIV, dividend, divisor), 0, extra + 1);
    Term sticky = terms.not(terms.is(terms.binary(Op.UREM, dividend, divisor), 0));
    Term finite =
        round(
            sort,
            new Unpacked(
                terms.concat(quotient, sticky),
                terms.sub(terms.sub(x.exponent(), y.exponent()), exponent(extra + 1))));
    Term invalid = terms.and(terms.eq(a, b), terms.or(terms.is(a, 0), isInfinite(sort, a)));
    return special(
        sort,
        terms.any(List.of(isNaN(sort, a), isNaN(sort, b), invalid)),
        terms.or(isInfinite(sort, a), terms.is(b, 0)),
        terms.ite(isInfinite(sort, b), terms.constant(a.width(), 0), finite));
  }

  /** Finds {@code x * 2^d mod y} by square-and-multiply, since d may be in the thousands. */
  private Term remainder(FloatSort sort, Term a, Term b) {
    Unpacked x = unpack(sort, a);
    Unpacked y = unpack(sort, b);
    int width = 2 * sort.precision() + 1;
    Term modulus = terms.zext(y.significand(), width);
    Term distance = terms.sub(x.exponent(), y.exponent());
    Term power = terms.constant(width, 1);
    for (int bit = sort.exponentBits() - 1; bit >= 0; bit--) {
      Term square = terms.mul(power, power);
      Term next = terms.ite(terms.extract(distance, bit, 1), terms.add(square, square), square);
      power = terms.binary(Op.UREM, next, modulus);
    }
    Term rest =
        terms.binary(Op.UREM, terms.mul(terms.zext(x.significand(), width), power), modulus);
    Term exact = round(sort, new Unpacked(terms.extract(rest, 0, sort.precision()), y.exponent()));
    return special(
        sort,
        terms.any(List.of(isNaN(sort, a), isNaN(sort, b), isInfinite(sort, a), terms.is(b, 0))),
        terms.bool(false),
        terms.ite(terms.ult(a, b), a, exact));
  }

  /** Takes and gives whole floats, with their signs. */
  private Term fused(FloatSort sort, Term first, Term second, Term third) {
    int top = sort.width() - 1;
    Term a = terms.extract(first, 0, top);
    Term b = terms.extract(second, 0, top);
    Term c = terms.extract(third, 0, top);
    Term productSign = terms.xor(terms.extract(first, top, 1), terms.extract(second, top, 1));
    Term addendSign = terms.extract(third, top, 1);
    Term subtract = terms.xor(productSign, addendSign);

    Unpacked x = normalize(product(sort, a, b));
    Unpacked addend = unpack(sort, c);
    Unpacked y =
        normalize(
            new Unpacked(
                terms.zext(addend.significand(), 2 * sort.precision()), addend.exponent()));
    Term productIsLess =
        terms.ite(
            terms.eq(x.exponent(), y.exponent()),
            terms.ult(x.significand(), y.significand()),
            terms.slt(x.exponent(), y.exponent()));
    Term swap =
        terms.or(terms.is(x.significand(), 0), terms.and(terms.not(terms.is(c, 0)), productIsLess));
    Unpacked total = sum(choose(swap, y, x), choose(swap, x, y), subtract);

    Term productIsInfinite = terms.or(isInfinite(sort, a), isInfinite(sort, b));
    Term clash = terms.all(List.of(productIsInfinite, isInfinite(sort, c), subtract));
    Term nan = terms.any(List.of(isProductNaN(sort, a, b), isNaN(sort, c), clash));
    Term finiteSign =
        terms.ite(
            terms.is(total.significand(), 0),
            terms.and(productSign, addendSign),
            terms.ite(swap, addendSign, productSign));
    Term sign =
        terms.ite(
            productIsInfinite, productSign, terms.ite(isInfinite(sort, c), addendSign, finiteSign));
    return terms.concat(
        terms.and(terms.not(nan), sign),
        special(sort, nan, terms.or(productIsInfinite, isInfinite(sort, c)), round(sort, total)));
  }

  /** The restoring square root: one bit of the root for each two bits of the operand. */
  private Unpacked root(FloatSort sort, Term a) {
    Unpacked x = normalize(unpack(sort, a));
    int digits = sort.precision() + 2;
    int padding = 2 * digits - sort.precision();
    Term padded = terms.concat(x.significand(), terms.constant(padding, 0));
    Term scale = terms.sub(x.exponent(), exponent(padding));
    Term odd = terms.extract(scale, 0, 1);
    Term radicand =
        terms.ite(odd, terms.zext(terms.extract(padded, 1, 2 * digits - 1), 2 * digits), padded);
    Term root = terms.bool(false);
    Term rest = terms.bool(false);
    for (int digit = digits - 1; digit >= 0; digit--) {
      Term trial = terms.concat(terms.zext(root, root.width() + 1), terms.constant(2, 1));
      Term next =
          terms.zext(terms.concat(rest, terms.extract(radicand, 2 * digit, 2)), trial.width());
      Term fits = terms.ule(trial, next);
      rest = terms.ite(fits, terms.sub(next, trial), next);
      root = terms.concat(root, fits);
    }
    Term half = terms.binary(Op.ASHR, terms.add(scale, terms.zext(odd, EXPONENT)), exponent(1));
    return new Unpacked(
        terms.concat(root, terms.not(terms.is(rest, 0))), terms.sub(half, exponent(1)));
  }

  /**
   * Rounds to an integer by adding to the packed magnitude and clearing the bits below the unit.
   */
  private Term integral(Op op, FloatSort sort, Term a) {
    int width = a.width();
    Term zero = terms.constant(width, 0);
    Term one = terms.constant(width, 1);
    Term places = terms.neg(unpack(sort, a).exponent());
    Term unit = terms.binary(Op.SHL, one, amount(places, width));
    Term mask = terms.sub(unit, one);
    Term halfUnit = terms.binary(Op.LSHR, unit, one);
    Term even = terms.is(terms.and(a, unit), 0);
    Term half = terms.constant(width, sort.power(-1));
    Term increment =
        switch (op) {
          case FCEIL -> mask;
          case FROUND -> halfUnit;
          case FROUND_EVEN -> terms.sub(halfUnit, terms.zext(even, width));
          default -> zero;
        };
    Term reachesOne =
        switch (op) {
          case FCEIL -> terms.ult(zero, a);
          case FROUND -> terms.ule(half, a);
          case FROUND_EVEN -> terms.ult(half, a);
          default -> terms.bool(false);
        };
    Term unity = terms.constant(width, sort.power(0));
    Term rounded =
        terms.ite(
            terms.ult(a, unity),
            terms.ite(reachesOne, unity, zero),
            terms.and(terms.add(a, increment), terms.not(mask)));
    return special(
        sort,
        isNaN(sort, a),
        isInfinite(sort, a),
        terms.ite(terms.slt(exponent(0), places), rounded, a));
  }

  private Unpacked scale(FloatSort sort, Term a, Term by) {
    // Past this distance every finite value overflows, or underflows to zero.
    int limit = 2 * (sort.bias() + sort.precision());
    Term wide = terms.sext(by, Math.max(by.width(), EXPONENT));
    Term most = terms.constant(wide.width(), limit);
    Term least = terms.constant(wide.width(), -limit);
    Term clamped =
        terms.ite(terms.slt(most, wide), most, terms.ite(terms.slt(wide, least), least, wide));
    Unpacked x = unpack(sort, a);
    return new Unpacked(x.significand(), terms.add(x.exponent(), terms.sext(clamped, EXPONENT)));
  }

  private Term toInteger(FloatSort sort, Term a, int width) {
    Unpacked x = unpack(sort, a);
    int wide = Math.max(width, sort.precision());
    Term significand = terms.zext(x.significand(), wide);
    Term value =
        terms.ite(
            terms.isNegative(x.exponent()),
            terms.binary(Op.LSHR, significand, amount(terms.neg(x.exponent()), wide)),
            terms.binary(Op.SHL, significand, amount(x.exponent(), wide)));
    return terms.ite(
        terms.ult(a, terms.constant(a.width(), sort.power(width))),
        terms.zext(value, width),
        terms.constant(width, 0));
  }

  private Unpacked unpack(FloatSort sort, Term magnitude) {
    Term field = terms.extract(magnitude, sort.fractionBits(), sort.exponentBits());
    Term subnormal = terms.is(field, 0);
    return new Unpacked(
        terms.concat(terms.not(subnormal), terms.extract(magnitude, 0, sort.fractionBits())),
        terms.sub(
            terms.ite(subnormal, exponent(1), terms.zext(field, EXPONENT)),
            exponent(sort.bias() + sort.fractionBits())));
  }

  /** Shifts the significand until its top bit is set, unless it is zero. */
  private Unpacked normalize(Unpacked x) {
    Term zeros = terms.unary(Op.CTLZ, x.significand());
    return new Unpacked(
        terms.binary(Op.SHL, x.significand(), zeros),
        terms.sub(x.exponent(), terms.zext(zeros, EXPONENT)));
  }

  /**
   * Rounds to nearest, ties to even. A carry out of the fraction raises the exponent, as it must.
   */
  private Term round(FloatSort sort, Unpacked exact) {
    int precision = sort.precision();
    int bits = Math.max(exact.significand().width(), precision + 2);
    Unpacked x = normalize(new Unpacked(terms.zext(exact.significand(), bits), exact.exponent()));
    // One less than the exponent field, since the hidden bit is added to it below.
    Term field = terms.add(x.exponent(), exponent(bits - 2 + sort.bias()));
    Term subnormal = terms.isNegative(field);
    Term aligned =
        shiftRightSticky(x.significand(), terms.ite(subnormal, terms.neg(field), exponent(0)));
    int dropped = bits - precision;
    Term kept = terms.extract(aligned, dropped, precision);
    Term sticky = terms.not(terms.is(terms.extract(aligned, 0, dropped - 1), 0));
    Term up =
        terms.and(
            terms.extract(aligned, dropped - 1, 1), terms.or(sticky, terms.extract(kept, 0, 1)));
    int width = sort.width() - 1;
    Term base =
        terms.concat(
            terms.extract(terms.ite(subnormal, exponent(0), field), 0, sort.exponentBits()),
            terms.constant(sort.fractionBits(), 0));
    Term packed = terms.add(base, terms.add(terms.zext(kept, width), terms.zext(up, width)));
    return terms.ite(
        terms.is(exact.significand(), 0),
        terms.constant(width, 0),
        terms.ite(
            terms.slt(field, exponent(2 * sort.bias())),
            packed,
            terms.constant(width, sort.infinity())));
  }

  /** Shifts right, and sets the lowest bit if any set bit is lost. */
  private Term shiftRightSticky(Term value, Term distance) {
    Term by = amount(distance, value.width());
    Term lost =
        terms.and(value, terms.not(terms.binary(Op.SHL, terms.constant(value.width(), -1), by)));
    return terms.or(
        terms.binary(Op.LSHR, value, by), terms.zext(terms.not(terms.is(lost, 0)), value.width()));
  }

  /** Turns an unsigned distance into the amount of a shift of {@code width} bits. */
  private Term amount(Term distance, int width) {
    Term most = exponent(width);
    Term clamped = terms.ite(terms.ult(distance, most), distance, most);
    return terms.zext(
        terms.zext(clamped, Integer.SIZE - Integer.numberOfLeadingZeros(width)), width);
  }

  private Term special(FloatSort sort, Term nan, Term infinite, Term finite) {
    return terms.ite(
        nan,
        terms.constant(finite.width(), sort.quietNaN()),
        terms.ite(infinite, terms.constant(finite.width(), sort.infinity()), finite));
  }

  private Unpacked choose(Term condition, Unpacked x, Unpacked y) {
    return new Unpacked(
        terms.ite(condition, x.significand(), y.significand()),
        terms.ite(condition, x.exponent(), y.exponent()));
  }

  private Term isNaN(FloatSort sort, Term magnitude) {
    return terms.ult(terms.constant(magnitude.width(), sort.infinity()), magnitude);
  }

  private Term isInfinite(FloatSort sort, Term magnitude) {
    return terms.eq(magnitude, terms.constant(magnitude.width(), sort.infinity()));
  }

  private Term exponent(int value) {
    return terms.constant(EXPONENT, value);
  }
}
