package dev.soundcheck.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.analysis.VaryingStartRule;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Proves the rule by which {S,+,X} does not wrap if its neighbour {S-T,+,X} meets three conditions:
 * (1) adding T to it never overflows, (2) it does not wrap, and (3) (S-T) + T does not overflow.
 */
class VaryingStartProofTest {
  private static final Verifier Z3 =
      new Verifier(Options.builder().engine(Engine.Z3).timeout(Duration.ofMinutes(5)).build());
  private static final Verifier EXHAUSTIVE =
      Z3.withOptions(Z3.options().toBuilder().engine(Engine.EXHAUSTIVE).build());

  /**
   * One iteration k, for any k. The distance travelled, k times the extended X, is a free variable
   * two bits wider than the recurrence: by (2) it is the difference of two values, so it fits. T is
   * any number that either extension gives. Nothing is simplified, so each engine does all the
   * work.
   */
  private static final class Iteration {
    final Terms t = new Terms().verbatim();
    final int width;
    final int wide;
    final boolean signed;
    final Term start;
    final Term distance;
    final Term travelled;

    Iteration(int width, boolean signed) {
      this.width = width;
      this.wide = width + 3;
      this.signed = signed;
      start = t.variable("S", width);
      distance = t.sext(t.variable("T", width + 1), wide);
      travelled = t.sext(t.variable("kX", width + 2), wide);
    }

    Term extend(Term value) {
      return signed ? t.sext(value, wide) : t.zext(value, wide);
    }

    Term low(Term value) {
      return t.extract(value, 0, width);
    }

    Term addsExactly(Term value, Term amount) {
      return t.eq(extend(t.add(value, low(amount))), t.add(extend(value), amount));
    }

    Term neighbourStart() {
      return t.sub(start, low(distance));
    }

    Term first(Term after) {
      return addsExactly(t.add(neighbourStart(), low(after)), distance);
    }

    Term second(Term after) {
      return addsExactly(neighbourStart(), after);
    }

    Term third() {
      return addsExactly(neighbourStart(), distance);
    }

    Term conclusion() {
      return addsExactly(start, travelled);
    }

    Answer counterexample(Verifier verifier, Term claim, Term... premises) {
      return Solver.of(verifier).solve(t, t.and(t.all(List.of(premises)), t.not(claim)));
    }
  }

  @AfterAll
  static void close() {
    Z3.close();
  }

  private static void prove(Verifier verifier, int width) {
    for (boolean signed : new boolean[] {false, true}) {
      Iteration k = new Iteration(width, signed);
      Term none = k.t.constant(k.wide, 0);
      Term first = k.first(k.travelled);
      Term second = k.second(k.travelled);
      assertInstanceOf(
          Answer.Unsat.class,
          k.counterexample(verifier, k.conclusion(), first, second, k.third()),
          "the rule");
      assertInstanceOf(
          Answer.Unsat.class,
          k.counterexample(verifier, k.third(), k.first(none), k.second(none)),
          "(3) from (1) and (2), which hold in iteration 0 as in every other");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 8, 16, 32, 64})
  void z3ProvesTheRuleAndThatTheThirdConditionFollows(int width) {
    prove(Z3, width);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void exhaustionProvesBothToo(int width) {
    prove(EXHAUSTIVE, width);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noConditionCanBeDropped(boolean signed) {
    Iteration k = new Iteration(4, signed);
    Term first = k.first(k.travelled);
    Term second = k.second(k.travelled);
    assertInstanceOf(Answer.Sat.class, k.counterexample(Z3, k.conclusion(), second, k.third()));
    assertInstanceOf(Answer.Sat.class, k.counterexample(Z3, k.conclusion(), first, k.third()));
    // (1) in a later iteration alone does not give (3), so the neighbour's range must hold its
    // start.
    assertInstanceOf(Answer.Sat.class, k.counterexample(Z3, k.conclusion(), first, second));
  }

  /** Runs the shipped code on every recurrence, for every number of iterations. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  void theShippedRuleAcceptsExactlyWhatIsSafe(int width) {
    for (boolean signed : new boolean[] {false, true}) {
      long min = signed ? -(1L << (width - 1)) : 0;
      long max = min + (1L << width) - 1;
      for (long start = min; start <= max; start++) {
        for (long step = min; step <= max; step++) {
          for (int distance : new int[] {-2, -1, 1, 2}) {
            long first = min + Math.floorMod(start - distance - min, 1L << width);
            for (long k = 0; k <= 1L << width; k++) {
              long last = first + k * step;
              boolean flag = last >= min && last <= max;
              Range range = Range.between(width, Math.min(first, last), Math.max(first, last));
              boolean exact = start + k * step >= min && start + k * step <= max;
              assertEquals(
                  flag && exact && first + distance == start,
                  VaryingStartRule.standard().proves(signed, distance, flag, range));
            }
          }
        }
      }
    }
  }
}
