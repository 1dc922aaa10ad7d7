package dev.soundcheck.verify.internal.claim.refinement.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Unconstrained-term elimination, against deciding the quantified condition as it stands. */
class UnconstrainedTermsTest {
  private static final int WIDTH = 2;
  private static final List<Op> OPERATORS =
      List.of(Op.ADD, Op.SUB, Op.XOR, Op.AND, Op.MUL, Op.EQ, Op.ULT, Op.SLT);

  @Property(tries = 1000, seed = "1")
  void theNewConditionCanHoldExactlyIfTheOldOneCan(@ForAll Random random) {
    Terms terms = new Terms();
    List<Term> source = List.of(terms.variable("s", WIDTH), terms.variable("t", WIDTH));
    List<Term> target = List.of(terms.variable("u", WIDTH), terms.variable("v", WIDTH));
    List<Term> pool = new ArrayList<>(List.of(terms.variable("x", WIDTH)));
    pool.add(terms.constant(WIDTH, random.nextInt(1 << WIDTH)));
    pool.addAll(source);
    pool.addAll(target);
    // Most operands leave the pool, so that many choices have a single use.
    for (int steps = random.nextInt(1, 6); steps > 0; steps--) {
      Collections.shuffle(pool, random);
      Term a = pool.remove(0);
      Term b = random.nextInt(4) == 0 ? pool.get(0) : pool.remove(0);
      Term result = terms.binary(OPERATORS.get(random.nextInt(OPERATORS.size())), a, b);
      pool.add(terms.sext(result, WIDTH));
    }
    Term last = pool.get(pool.size() - 1);
    Term equal = terms.eq(last, pool.get(0));
    Term condition = random.nextBoolean() ? equal : terms.not(equal);
    UnconstrainedTerms smaller = new UnconstrainedTerms(terms, condition, source, target);
    boolean expected = canHold(terms, condition, source);
    assertEquals(
        expected, canHold(terms, smaller.condition(), smaller.bound()), condition::toString);
    String outcome = smaller.condition().equals(condition) ? "kept" : String.valueOf(expected);
    Statistics.collect(outcome);
    Statistics.coverage(
        shares -> {
          shares.check("true").percentage(share -> share > 10);
          shares.check("false").percentage(share -> share > 10);
        });
  }

  @Example
  void aTermThatIsReplacedLivesOnInNoOtherReplacement() {
    Terms terms = new Terms().verbatim();
    List<Term> source = List.of(terms.variable("s", WIDTH), terms.variable("t", WIDTH));
    Term sum = terms.add(source.get(0), terms.variable("x", WIDTH));
    Term always = terms.not(terms.and(terms.ult(source.get(1), sum), terms.is(sum, 0)));
    UnconstrainedTerms smaller = new UnconstrainedTerms(terms, always, source, List.of());
    assertTrue(canHold(terms, smaller.condition(), smaller.bound()));
  }

  private static boolean canHold(Terms terms, Term condition, List<Term> bound) {
    return BddEngine.decide(terms, condition, bound, Long.MAX_VALUE)
        .orElseThrow()
        .model()
        .isPresent();
  }
}
