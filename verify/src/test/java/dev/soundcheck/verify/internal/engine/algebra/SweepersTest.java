package dev.soundcheck.verify.internal.engine.algebra;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.Strategy;
import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.RandomTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the normal forms conclude, against Z3 and exhaustive evaluation. */
class SweepersTest {
  private final Terms t = new Terms().verbatim();
  private final Z3 z3 = new Z3();
  private final Deadline far = Deadline.after(Duration.ofHours(1));
  private final Solver both = new Solver(z3, Strategy.CROSS_CHECK, 1, far);

  enum Law {
    NESTED_QUOTIENTS,
    COMMON_FACTOR,
    LOW_PART_VANISHES,
    MIRRORED_QUOTIENT,
    CARRY_OF_A_SUM,
    HIGH_HALF,
    SUMMED_CHUNKS,
    WIDER_DIVISION,
    DIVISION_UNDER_A_BOUND,
    ONE_TEST_BOUNDS_BOTH,
    FACTOR_CANCELS,
    ROUNDING_TOWARDS_ZERO,
    SIGN_MASK,
    PRODUCT_OF_A_CHOICE,
    CARRY_LESS_PRODUCTS_COMMUTE
  }

  @AfterEach
  void closeZ3() {
    z3.close();
  }

  /** Returns that the law fails; or, with a slip of 1, that something much like it does. */
  private Term broken(Law law, int width, int slip) {
    Term x = t.variable("x", width);
    Term y = t.variable("y", width);
    int half = width / 2;
    long mask = (1L << half) - 1;
    Term x0 = by(Op.AND, x, mask);
    Term x1 = by(Op.LSHR, x, half);
    Term wideX = t.zext(x, 2 * width);
    Term wideY = t.zext(y, 2 * width);
    return switch (law) {
      case NESTED_QUOTIENTS -> t.ne(by(Op.UDIV, by(Op.UDIV, x, 3), 5), by(Op.UDIV, x, 15 + slip));
      case COMMON_FACTOR ->
          t.ne(by(Op.UDIV, by(Op.MUL, wideX, 3), 15), by(Op.UDIV, wideX, 5 + slip));
      case LOW_PART_VANISHES ->
          t.ne(by(Op.LSHR, t.concat(x, y), width + 1 - slip), by(Op.LSHR, wideX, 1));
      case MIRRORED_QUOTIENT ->
          t.ne(by(slip == 0 ? Op.ASHR : Op.LSHR, t.not(x), 2), t.not(by(Op.ASHR, x, 2)));
      case CARRY_OF_A_SUM ->
          t.ne(t.ult(by(Op.ADD, t.add(x, y), slip), y), t.extract(t.add(wideX, wideY), width, 1));
      case HIGH_HALF -> {
        Term y0 = by(Op.AND, y, mask);
        Term y1 = by(Op.LSHR, y, half);
        Term one = t.add(t.mul(x1, y0), by(Op.LSHR, t.mul(x0, y0), half + slip));
        Term two = t.add(t.mul(x0, y1), by(Op.AND, one, mask));
        yield t.ne(
            t.add(t.mul(x1, y1), t.add(by(Op.LSHR, one, half), by(Op.LSHR, two, half))),
            t.extract(t.mul(wideX, wideY), width, width));
      }
      case SUMMED_CHUNKS ->
          t.ne(by(Op.UREM, t.add(x0, x1), mask - slip), by(Op.UREM, x, mask - slip));
      case WIDER_DIVISION ->
          t.and(
              t.not(t.is(y, 0)),
              t.ne(
                  t.binary(Op.SDIV, x, y),
                  t.zext(
                      t.binary(
                          Op.SDIV, t.sext(x, 2 * width), slip == 0 ? t.sext(y, 2 * width) : wideY),
                      width)));
      case DIVISION_UNDER_A_BOUND ->
          t.all(
              List.of(
                  by(Op.ULT, x, mask + 1 + slip),
                  by(Op.ULT, y, mask + 1),
                  t.ne(t.binary(Op.UREM, x, y), t.binary(Op.UREM, x0, by(Op.AND, y, mask)))));
      case ONE_TEST_BOUNDS_BOTH ->
          t.and(
              t.is(by(Op.AND, t.or(x, y), ~mask << slip), 0),
              t.ne(t.binary(Op.SREM, x, y), t.binary(Op.UREM, x0, by(Op.AND, y, mask))));
      case FACTOR_CANCELS ->
          t.all(
              List.of(
                  t.not(t.binary(slip == 0 ? Op.SMUL_OVERFLOW : Op.UMUL_OVERFLOW, x, y)),
                  t.not(t.is(y, 0)),
                  t.ne(t.binary(Op.SDIV, t.mul(x, y), y), x)));
      case ROUNDING_TOWARDS_ZERO ->
          t.ne(
              by(Op.SDIV, t.sext(x, 2 * width), 4),
              by(
                  Op.ASHR,
                  t.add(
                      t.sext(x, 2 * width),
                      t.zext(by(Op.AND, by(Op.ASHR, x, width - 1), 3 - slip), 2 * width)),
                  2));
      case SIGN_MASK ->
          t.ne(
              t.and(by(Op.ASHR, x, width - 1 - slip), y),
              t.ite(t.isNegative(x), y, t.constant(width, 0)));
      case PRODUCT_OF_A_CHOICE ->
          t.ne(
              t.mul(t.ite(t.ult(x, y), x, y), x),
              t.ite(slip == 0 ? t.ult(x, y) : t.slt(x, y), t.mul(x, x), t.mul(x, y)));
      case CARRY_LESS_PRODUCTS_COMMUTE ->
          t.ne(carryLess(x, y, width), carryLess(y, x, width - slip));
    };
  }

  @ParameterizedTest
  @EnumSource
  void eachLawIsFoundAtAnyWidthIsRightAndIgnoresANearMiss(Law law) {
    for (int width : new int[] {6, 64}) {
      assertTrue(isRefuted(broken(law, width, 0)), "not found at i" + width);
      assertFalse(isRefuted(broken(law, width, 1)), "a near miss passed at i" + width);
    }
    assertEquals(new Answer.Unsat("both"), both.solve(t, broken(law, 6, 0)));
    assertInstanceOf(Answer.Sat.class, both.solve(t, broken(law, 6, 1)));
  }

  private boolean isRefuted(Term condition) {
    return IntegerSweeper.of(t, condition, far).isZero()
        || Dag.conjuncts(t, AnfSweeper.of(t, condition, far)).stream()
            .anyMatch(part -> Dag.variables(part).isEmpty() && !new Model(Map.of()).holds(part));
  }

  @Test
  void sweepingAConjunctionKeepsItsValue() {
    int changed = 0;
    for (int seed = 0; seed < 1500; seed++) {
      Terms terms = new Terms();
      RandomTerms generator = new RandomTerms(terms, seed, 2 + seed % 4, 2);
      List<Term> parts = new ArrayList<>();
      for (Op op : List.of(seed % 2 == 0 ? Op.ULT : Op.SLT, Op.EQ)) {
        generator.nextArithmetic();
        parts.add(seed % 3 == 0 ? generator.apply(op) : terms.not(generator.apply(op)));
      }
      parts.add(terms.xor(terms.is(generator.nextArithmetic(), 0), generator.apply(Op.ULT)));
      Term condition = terms.all(parts);
      Term swept = IntegerSweeper.of(terms, condition, far);
      if (!swept.equals(condition)) {
        assertUnsatisfiable(terms, terms.verbatim().ne(condition, swept), changed++);
      }
    }
    assertTrue(changed > 150, changed + " were changed");
  }

  /** Terms that agree on all but a few inputs are the likeliest to be merged wrongly. */
  @Test
  void bitsWithOnePolynomialAreEqual() {
    int settled = 0;
    for (int seed = 0; seed < 250; seed++) {
      Terms terms = new Terms().verbatim();
      RandomTerms generator = new RandomTerms(terms, seed, 2 + seed % 3, 2);
      List<Term> words = IntStream.range(0, 16).mapToObj(i -> generator.next(1)).toList();
      List<Term> equalities = new ArrayList<>();
      for (int i = 0; i < words.size(); i++) {
        for (Term other : words.subList(0, i)) {
          equalities.add(terms.eq(words.get(i), other));
        }
      }
      Set<Term> found =
          AnfSweeper.settled(terms, Dag.postOrder(equalities, term -> false), far).keySet();
      settled += found.size();
      assertUnsatisfiable(terms, terms.not(terms.all(found)), seed);
    }
    assertTrue(settled > 300, settled + " were settled");
  }

  /** Z3 is asked about one condition in ten. */
  private void assertUnsatisfiable(Terms terms, Term condition, int count) {
    assertInstanceOf(
        Answer.Unsat.class,
        count % 10 == 0 ? both.solve(terms, condition) : new Exhaustive(condition).search(far),
        condition::toString);
  }

  private Term carryLess(Term a, Term b, int rows) {
    Term zero = t.constant(a.width(), 0);
    Term product = zero;
    for (int i = 0; i < rows; i++) {
      product = t.xor(product, t.ite(t.extract(b, i, 1), by(Op.SHL, a, i), zero));
    }
    return product;
  }

  private Term by(Op op, Term a, long constant) {
    return t.binary(op, a, t.constant(a.width(), constant));
  }
}
