package dev.soundcheck.verify.internal.term;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.softfloat.internal.SoftFloat;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Chains of operations against the soft float. A normal form looks through the terms that made its
 * operands, so a fault in one may show only in the second or third operation.
 */
class FloatChainsTest {
  private static final List<FloatSort> SORTS =
      List.of(new FloatSort(3, 3), new FloatSort(2, 4), new FloatSort(5, 8), new FloatSort(3, 5));

  private final Terms terms = new Terms();

  /** A term that holds a float. */
  private record Typed(FloatSort sort, Term term) {
    SoftFloat in(Model model) {
      return encoding(sort).of(model.value(term));
    }
  }

  /** A new term, and its value as the soft float computes it from the values of the operands. */
  private record Step(Term term, Function<Model, SoftFloat> expected) {}

  private static SoftFloat.Encoding encoding(FloatSort sort) {
    return new SoftFloat.Encoding(sort.exponentBits(), sort.precision());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void eachStepGivesTheSoftFloatsResult(int seed) {
    Random random = new Random(seed);
    for (int chain = 0; chain < 100; chain++) {
      FloatSort first = SORTS.get(seed);
      Typed last = new Typed(first, leaf(first, random));
      for (int length = 0; length < 4; length++) {
        FloatSort sort = random.nextInt(3) == 0 ? SORTS.get(random.nextInt(4)) : last.sort();
        Step step = sort.equals(last.sort()) ? operation(last, random) : conversion(last, sort);
        last = new Typed(sort, step.term());
        check(last, step.expected(), new Typed(sort, leaf(sort, random)), random);
      }
    }
  }

  /** The largest value of this format is 3.75, so its ceiling is 4 only in the wider format. */
  @Test
  void aWidenedFloatIsRoundedUpInTheWideFormat() {
    Typed x = new Typed(SORTS.get(1), terms.variable("x", SORTS.get(1)));
    FloatSort wide = SORTS.get(2);
    Step widened = conversion(x, wide);
    Typed up = new Typed(wide, terms.floats(wide).integral(widened.term(), Op.FCEIL, Op.FTRUNC));
    Model largest = new Model(Map.of(x.term(), x.sort().infinity().subtract(BigInteger.ONE)));
    assertEquals(wide.power(2), up.in(largest).bits());
  }

  @Test
  void anUnsignedConversionSeesTheCopiesOfASignBit() {
    FloatSort sort = SORTS.get(2);
    Term n = terms.variable("n", 2);
    Typed converted = new Typed(sort, terms.floats(sort).fromInteger(terms.sext(n, 4), false));
    assertEquals(
        encoding(sort).nearest(BigInteger.valueOf(14)),
        converted.in(new Model(Map.of(n, BigInteger.TWO))));
  }

  private Term leaf(FloatSort sort, Random random) {
    FloatSort narrow = SORTS.get(0);
    return switch (random.nextInt(6)) {
      case 0 -> terms.constant(sort.width(), edge(sort.width(), sort, random));
      case 1 -> terms.constant(sort.width(), sort.power(random.nextInt(-5, 5)));
      case 2 ->
          terms
              .floats(sort)
              .fromInteger(terms.variable("n", random.nextInt(1, 6)), random.nextBoolean());
      case 3 -> conversion(new Typed(narrow, terms.variable("x", narrow)), sort).term();
      default -> terms.variable("x", sort);
    };
  }

  /** Returns bits that often are a zero, an infinity or a NaN if they have the sort's width. */
  private static BigInteger edge(int width, FloatSort sort, Random random) {
    BigInteger bits =
        switch (random.nextInt(8)) {
          case 0, 1 -> BigInteger.ZERO;
          case 2 -> sort.infinity().add(BigInteger.valueOf(random.nextInt(3)));
          default -> new BigInteger(width, random);
        };
    return Bits.wrap(random.nextBoolean() ? bits.flipBit(width - 1) : bits, width);
  }

  private Step conversion(Typed x, FloatSort to) {
    return new Step(
        terms.floats(to).convert(terms.floats(x.sort()), x.term()),
        model -> x.in(model).convert(encoding(to)));
  }

  private Step operation(Typed last, Random random) {
    FloatSort sort = last.sort();
    FloatTerms f = terms.floats(sort);
    Typed other = random.nextInt(6) == 0 ? last : new Typed(sort, leaf(sort, random));
    Typed third = new Typed(sort, leaf(sort, random));
    boolean swap = random.nextBoolean();
    Typed x = swap ? other : last;
    Typed y = swap ? last : other;
    Term a = last.term();
    Term flag = terms.variable("flag", 1);
    return switch (random.nextInt(14)) {
      case 0 -> new Step(f.add(x.term(), y.term()), m -> x.in(m).add(y.in(m)));
      case 1 -> new Step(f.multiply(x.term(), y.term()), m -> x.in(m).multiply(y.in(m)));
      case 2 -> new Step(f.divide(x.term(), y.term()), m -> x.in(m).divide(y.in(m)));
      case 3 -> new Step(f.remainder(x.term(), y.term()), m -> x.in(m).remainder(y.in(m)));
      case 4 ->
          new Step(
              f.fusedMultiplyAdd(x.term(), third.term(), y.term()),
              m -> x.in(m).fusedMultiplyAdd(third.in(m), y.in(m)));
      case 5 -> new Step(f.sqrt(a), m -> last.in(m).sqrt());
      case 6 ->
          new Step(
              f.integral(a, Op.FTRUNC, Op.FCEIL),
              m -> last.in(m).roundToIntegral(RoundingMode.FLOOR));
      case 7 ->
          new Step(
              f.integral(a, Op.FTRUNC, Op.FTRUNC),
              m -> last.in(m).roundToIntegral(RoundingMode.DOWN));
      case 8 -> new Step(f.negate(a), m -> last.in(m).negate());
      case 9 -> new Step(f.withSign(a, flag), m -> last.in(m).withSign(m.holds(flag)));
      case 10 -> new Step(f.withNaN(a, f.withSign(f.constant(sort.quietNaN()), flag)), last::in);
      case 11 -> new Step(terms.ite(flag, x.term(), y.term()), m -> (m.holds(flag) ? x : y).in(m));
      default ->
          new Step(
              f.withZeroSign(a, flag),
              m -> last.in(m).isZero() && m.holds(flag) ? last.in(m).negate() : last.in(m));
    };
  }

  /** Checks a result, and what classifying, comparing and truncating it give. */
  private void check(Typed x, Function<Model, SoftFloat> expected, Typed y, Random random) {
    FloatTerms f = terms.floats(x.sort());
    Term a = x.term();
    List<Term> tests =
        List.of(
            f.isNaN(a),
            f.isSignaling(a),
            f.isInfinite(a),
            f.isZero(a),
            f.isSubnormal(a),
            f.less(a, y.term()),
            f.less(y.term(), a),
            f.equal(a, y.term()));
    Term whole = f.toInteger(a, 5);
    Term least = f.extreme(false, a, y.term());
    Term greatest = f.extreme(true, a, y.term());
    List<Term> roots = List.of(a, y.term());
    for (int i = 0; i < 6; i++) {
      Map<Term, BigInteger> values = new HashMap<>();
      Dag.variables(roots).forEach(v -> values.put(v, edge(v.width(), x.sort(), random)));
      Model model = new Model(values);
      SoftFloat u = x.in(model);
      SoftFloat v = y.in(model);
      SoftFloat right = expected.apply(model);
      assertTrue(right.isNaN() ? u.isNaN() : right.equals(u), () -> right + " but " + u + ": " + a);
      boolean ordered = !u.isNaN() && !v.isNaN();
      int order = ordered ? u.compareWith(v) : 0;
      assertEquals(
          List.of(
              u.isNaN(),
              u.isSignaling(),
              u.isInfinite(),
              u.isZero(),
              u.isSubnormal(),
              order < 0,
              order > 0,
              ordered && order == 0),
          tests.stream().map(model::holds).toList(),
          () -> u + " and " + v + ": " + a);
      if (ordered) {
        boolean below = order < 0 || (order == 0 && u.isNegative());
        assertEquals((below ? u : v).bits(), model.value(least), a::toString);
        assertEquals((below ? v : u).bits(), model.value(greatest), a::toString);
      }
      if (u.isFinite() && u.toInteger(RoundingMode.DOWN).bitLength() < 5) {
        assertEquals(Bits.wrap(u.toInteger(RoundingMode.DOWN), 5), model.value(whole), a::toString);
      }
    }
  }
}
