package dev.soundcheck.verify.internal.term;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.math.BigInteger;
import java.time.Duration;
import java.util.EnumSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimplifierTest {
  private final Set<Simplification> fired = EnumSet.noneOf(Simplification.class);
  private final Terms terms = new Terms(fired::add);
  private final Terms t = terms.verbatim();
  private final Term x = t.variable("x", 4);
  private final Term y = t.variable("y", 4);
  private final Term z = t.variable("z", 4);
  private final Term c = t.variable("c", 1);
  private final Term d = t.variable("d", 1);

  /** A term that the rule simplifies, and one much like it that the rule must leave alone. */
  private List<Term> hitAndNearMiss(Simplification rule) {
    Term small = t.and(x, k(3));
    return switch (rule) {
      case FOLD_CONSTANTS -> List.of(t.add(k(9), k(9)), t.add(x, k(9)));
      case ALL_BITS_KNOWN ->
          List.of(t.binary(Op.LSHR, small, k(2)), t.binary(Op.LSHR, small, k(1)));
      case FOLD_INTO_ARMS ->
          List.of(t.add(t.ite(c, k(1), k(2)), k(3)), t.add(t.ite(c, x, k(2)), k(3)));
      case DOUBLE_NOT -> List.of(t.not(t.not(x)), t.not(t.neg(x)));
      case REDUNDANT_OPERAND ->
          List.of(t.and(t.binary(Op.LSHR, x, k(2)), k(3)), t.and(t.binary(Op.LSHR, x, k(1)), k(3)));
      case COMPLEMENT -> List.of(t.and(x, t.and(y, t.not(x))), t.and(x, t.or(y, t.not(x))));
      case ABSORB -> List.of(t.and(x, t.or(x, y)), t.and(x, t.xor(x, y)));
      case MERGE_CONSTANTS -> List.of(t.xor(t.xor(x, k(3)), k(5)), t.xor(t.or(x, k(3)), k(5)));
      case TRIVIAL_XOR -> List.of(t.xor(x, t.xor(y, x)), t.xor(x, t.xor(y, z)));
      case HOIST_NOT -> List.of(t.xor(t.not(x), y), t.xor(t.neg(x), y));
      case TRIVIAL_CHOICE -> List.of(t.ite(c, x, x), t.ite(c, x, y));
      case NEGATED_CONDITION -> List.of(t.ite(t.not(c), x, y), t.ite(c, t.not(x), y));
      case REPEATED_CONDITION -> List.of(t.ite(c, t.ite(c, x, y), z), t.ite(c, t.ite(d, x, y), z));
      case BOOLEAN_CHOICE -> List.of(t.ite(c, d, t.bool(true)), t.ite(c, x, k(1)));
      case ONE_BIT -> List.of(t.slt(c, d), t.slt(x, y));
      case SETTLED_COMPARISON -> List.of(t.ult(small, k(4)), t.ult(small, k(3)));
      case COMPARISON_AT_EDGE -> List.of(t.ult(x, k(1)), t.slt(x, k(1)));
      case CONSTANT_ON_THE_RIGHT -> List.of(t.slt(k(-3), x), t.slt(k(7), x));
      case NARROW_COMPARISON ->
          List.of(t.ult(t.sext(x, 6), t.sext(y, 6)), t.ult(t.sext(x, 6), t.zext(y, 6)));
      case SAME_DIFFERENCE -> List.of(t.eq(t.add(x, k(2)), x), t.eq(t.add(x, k(2)), y));
      case SAME_POLYNOMIAL ->
          List.of(
              t.sub(t.mul(x, t.add(y, z)), t.add(t.mul(x, y), t.mul(z, x))),
              t.sub(t.mul(x, t.or(y, z)), t.add(t.mul(y, y), t.mul(z, z))));
      case SHIFT_BY_ZERO -> List.of(t.binary(Op.ASHR, x, k(0)), t.binary(Op.ASHR, x, k(4)));
      case POWER_OF_TWO -> List.of(t.binary(Op.UDIV, x, k(4)), t.binary(Op.SDIV, x, k(4)));
      case PRODUCT_OF_CHOICE ->
          List.of(t.mul(x, t.ite(c, k(3), k(0))), t.mul(x, t.ite(c, y, k(0))));
      case NOT_NEGATIVE ->
          List.of(t.binary(Op.SDIV, small, t.and(y, k(7))), t.binary(Op.SDIV, small, y));
      case NARROW_DIVISION ->
          List.of(t.binary(Op.UDIV, small, t.and(y, k(3))), t.binary(Op.UDIV, x, t.and(y, k(3))));
      case OVERFLOW_BY_CONSTANT ->
          List.of(t.binary(Op.SMUL_OVERFLOW, x, k(-3)), t.binary(Op.SMUL_OVERFLOW, x, y));
      case SMALL_PRODUCT ->
          List.of(
              t.binary(Op.UMUL_OVERFLOW, small, small), t.binary(Op.SMUL_OVERFLOW, small, small));
      case EXTRACT_THROUGH ->
          List.of(t.extract(t.concat(x, y), 4, 2), t.extract(t.concat(x, y), 3, 2));
      case JOIN_PARTS ->
          List.of(
              t.concat(t.extract(x, 2, 2), t.extract(x, 1, 1)),
              t.concat(t.extract(x, 2, 2), t.extract(x, 0, 1)));
      case EXTEND_ONCE -> List.of(t.sext(t.sext(x, 6), 8), t.zext(t.sext(x, 6), 8));
    };
  }

  @ParameterizedTest
  @EnumSource
  void eachRuleFiresIsRightAndIgnoresANearMiss(Simplification rule) {
    List<Term> examples = hitAndNearMiss(rule);
    terms.simplify(examples.get(1));
    assertFalse(fired.contains(rule), "fired on " + examples.get(1));
    Term simple = terms.simplify(examples.get(0));
    assertTrue(fired.contains(rule), "did not fire on " + examples.get(0));
    assertNotEquals(examples.get(0), simple, "the rule's result was dropped");
    try (Verifier verifier = new Verifier(Options.builder().engine(Engine.BOTH).build())) {
      assertEquals(
          new Answer.Unsat("both"), Solver.of(verifier).solve(t, t.ne(examples.get(0), simple)));
    }
  }

  /** Terms of up to seven operators on two variables, at widths that can be exhausted. */
  @Property(tries = 20_000, seed = "1")
  void simplifyingKeepsEveryValue(
      @ForAll @IntRange(min = 1, max = 5) int width,
      @ForAll @IntRange(min = 1, max = 7) int size,
      @ForAll Random random) {
    Terms simplifying = new Terms(fired::add);
    Terms verbatim = simplifying.verbatim();
    Term original = new RandomTerms(verbatim, random.nextLong(), width, 2).next(size);
    Term simple = simplifying.simplify(original);
    Answer answer =
        new Exhaustive(verbatim.ne(original, simple)).search(Deadline.after(Duration.ofHours(1)));
    assertInstanceOf(Answer.Unsat.class, answer, () -> original + " became " + simple);
    Statistics.label("over 20 rules have fired")
        .collect(fired.size() > 20)
        .coverage(seen -> seen.check(true).count(tries -> tries > 0));
  }

  /** Terms are merged by their polynomials, so a wrong equality would be a false proof. */
  @Test
  void polynomialsAreEqualOnlyWithTheSameWidthAndCoefficients() {
    Polynomial a = Polynomial.atom(x);
    Polynomial b = Polynomial.atom(y);
    assertEquals(a.times(b), b.times(a));
    assertEquals(a.plus(b).minus(b), a);
    assertNotEquals(a, b);
    assertNotEquals(a, a.plus(a));
    assertNotEquals(Polynomial.constant(4, BigInteger.ONE), Polynomial.constant(5, BigInteger.ONE));
  }

  /** Which variables a term has decides what is quantified, so a term must not gain any. */
  @Test
  void aTermInWhichAVariableCancelsStandsForNoOther() {
    Term cancelled = terms.sub(terms.add(x, z), terms.sub(z, y));
    Term outer = terms.mul(cancelled, k(3));
    Term equality = terms.eq(terms.add(x, z), terms.add(y, z));
    assertTrue(
        Stream.of(cancelled, outer, equality).allMatch(term -> Dag.variables(term).contains(z)));
    for (Term later : List.of(terms.add(x, y), terms.mul(terms.add(x, y), k(3)), terms.eq(x, y))) {
      assertEquals(Set.of(x, y), Set.copyOf(Dag.variables(later)), later::toString);
    }
    assertEquals(terms.add(terms.add(x, y), z), terms.add(x, terms.add(y, z)));
  }

  /** Comparisons are settled by these bounds. */
  @Test
  void signedBoundsAreTheLeastAndGreatestValueThatKnownBitsAllow() {
    for (int zeros = 0; zeros < 16; zeros++) {
      for (int ones = 0; ones < 16; ones++) {
        int clear = zeros;
        int set = ones;
        IntSummaryStatistics values =
            IntStream.range(-8, 8)
                .filter(v -> (v & clear) == 0 && (v & set) == set)
                .summaryStatistics();
        if (values.getCount() > 0) {
          TermBits bits = new TermBits(BigInteger.valueOf(zeros), BigInteger.valueOf(ones));
          assertEquals(values.getMin(), bits.signedMin(4).intValue(), bits::toString);
          assertEquals(values.getMax(), bits.signedMax(4).intValue(), bits::toString);
          assertEquals(values.getCount() == 1, bits.isComplete(4), bits::toString);
        }
      }
    }
  }

  private Term k(int value) {
    return t.constant(4, value);
  }
}
