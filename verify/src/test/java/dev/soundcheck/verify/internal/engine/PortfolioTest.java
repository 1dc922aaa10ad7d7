package dev.soundcheck.verify.internal.engine;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Conditions with so few models that sampling misses them, which must never count as having none.
 */
class PortfolioTest {
  private final Terms terms = new Terms();
  private final Deadline far = Deadline.after(Duration.ofHours(1));
  private final Portfolio withoutZ3 = new Portfolio(terms, null, 1, far, new ShapeCache());

  @Test
  void aPartThatNoQuickEngineDecidesLeavesTheWholeOpen() {
    Term x = terms.variable("x", 64);
    Term y = terms.variable("y", 64);
    Term hard =
        terms.is(
            terms.add(terms.mul(terms.mul(x, x), x), terms.mul(terms.mul(y, y), y)),
            0x5851F42D4C957F2DL);
    Term condition = terms.and(hard, terms.ult(terms.variable("a", 8), terms.variable("b", 8)));
    // The second time, the memory of refuted shapes is consulted.
    assertInstanceOf(Answer.Unknown.class, withoutZ3.solve(condition));
    assertInstanceOf(Answer.Unknown.class, withoutZ3.solve(condition));
  }

  /** The product is too hard for a diagram, and vanishes at the one amount that has a model. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void everyAmountOfAShiftIsTried(int wanted) {
    Term amount = terms.zext(terms.variable("amount", 2), 64);
    Term x = terms.variable("x", 64);
    Term power = terms.binary(Op.SHL, terms.constant(64, 1), amount);
    Term gap = terms.xor(power, terms.constant(64, 1L << wanted));
    Term product = terms.mul(terms.mul(x, terms.variable("y", 64)), gap);
    Term rare = terms.is(terms.xor(x, terms.binary(Op.LSHR, x, terms.constant(64, 7))), 0x1234567);
    Term condition =
        terms.all(
            List.of(
                terms.ule(product, amount),
                terms.extract(
                    terms.binary(Op.LSHR, terms.constant(64, 1L << wanted), amount), 0, 1),
                rare));
    Answer answer = withoutZ3.solve(condition);
    assertTrue(answer instanceof Answer.Sat sat && sat.model().holds(condition), answer::toString);
  }

  /** Java's own shifts and products go wrong at these values, where a kernel must correct them. */
  @ParameterizedTest
  @EnumSource(names = {"SHL", "LSHR", "ASHR", "UMUL_OVERFLOW", "SMUL_OVERFLOW"})
  void exhaustiveSearchFindsTheRealResultAtTheEdgesOfAWord(Op op) {
    Terms plain = terms.verbatim();
    long[] edges = {0, 1, 2, 63, 64, 65, -1, -2, Long.MIN_VALUE, Long.MAX_VALUE};
    for (long a : edges) {
      for (long b : edges) {
        Term result = plain.binary(op, plain.constant(64, a), plain.constant(64, b));
        Term right = plain.constant(result.width(), new Model(Map.of()).value(result));
        assertInstanceOf(
            Answer.Sat.class, new Exhaustive(plain.eq(result, right)).search(far), a + ", " + b);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 8, 37, 127})
  void exhaustiveSearchFindsTheOneModelOfAConditionWiderThanAWord(int wanted) {
    Terms plain = terms.verbatim();
    Term inputs = plain.concat(plain.variable("a", 3), plain.variable("b", 4));
    Term condition = plain.is(plain.zext(inputs, 70), wanted);
    assertInstanceOf(Answer.Sat.class, new Exhaustive(condition).search(far));
  }
}
