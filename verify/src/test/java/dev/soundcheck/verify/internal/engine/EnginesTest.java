package dev.soundcheck.verify.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.z3.Global;
import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.preprocess.NonlinearAbstraction;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.IntBlaster;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import dev.soundcheck.verify.internal.engine.z3.Z3Engine;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.RandomTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each engine against plain evaluation. */
class EnginesTest {
  private static final int CASES = Integer.getInteger("conditions", 150);
  private static final Z3 SHARED = new Z3();

  private final Z3Engine z3 = new Z3Engine(SHARED);
  private final Deadline far = Deadline.after(Duration.ofHours(1));

  @AfterAll
  static void close() {
    SHARED.close();
  }

  static Stream<Op> operators() {
    return Arrays.stream(Op.values())
        .filter(op -> op.isBitVector() && op != Op.CONSTANT && op != Op.VARIABLE);
  }

  /** With its variables pinned, a term must be able to have its value, and no other. */
  private record Pinned(Terms terms, Term pins, Term wrong, Term ground) {
    static Stream<Pinned> of(Op op, int rounds) {
      return IntStream.of(1, 2, 3, 7, 8, 31, 32, 63, 64, 65)
          .boxed()
          .flatMap(width -> IntStream.range(0, rounds).mapToObj(round -> of(op, width, round)));
    }

    private static Pinned of(Op op, int width, int round) {
      Terms terms = new Terms().verbatim();
      RandomTerms random = new RandomTerms(terms, 12L * width + round, width, 2);
      Term term = random.apply(op);
      Map<Term, BigInteger> values = new HashMap<>();
      Map<Term, Term> constants = new HashMap<>();
      Term pins = terms.bool(true);
      for (Term variable : Dag.variables(term)) {
        values.put(variable, random.edge());
        constants.put(variable, terms.constant(width, values.get(variable)));
        pins = terms.and(pins, terms.eq(variable, constants.get(variable)));
      }
      Term wrong = terms.ne(term, terms.constant(term.width(), new Model(values).value(term)));
      return new Pinned(terms, pins, wrong, terms.substitute(wrong, constants));
    }
  }

  @ParameterizedTest
  @MethodSource("operators")
  void evaluationAndDiagramsGiveEachOperatorItsValue(Op op) {
    for (Pinned at : Pinned.of(op, 12).toList()) {
      assertInstanceOf(Answer.Unsat.class, new Exhaustive(at.ground()).search(far), at::toString);
      assertInstanceOf(
          Answer.Unsat.class,
          BddEngine.solve(at.terms(), at.ground(), List.of(), 1000),
          at::toString);
    }
  }

  @ParameterizedTest
  @MethodSource("operators")
  void z3GivesEachOperatorItsValue(Op op) {
    for (Pinned at : Pinned.of(op, 2).toList()) {
      Terms terms = at.terms();
      assertInstanceOf(
          Answer.Unsat.class,
          z3.byBits(terms.and(at.pins(), at.wrong()), List.of(), far),
          at::toString);
      Term right = terms.and(at.pins(), terms.not(at.wrong()));
      for (boolean signed : new boolean[] {false, true}) {
        assertEquals(
            Z3.Status.SAT,
            SHARED.check("", IntBlaster.assertion(terms, right, signed), 60_000, this).status(),
            at::toString);
      }
    }
  }

  @Test
  void completeEnginesAgree() {
    int unsatisfiable = 0;
    for (int seed = 0; seed < CASES; seed++) {
      Terms terms = seed % 2 == 0 ? new Terms() : new Terms().verbatim();
      Term condition = condition(terms, seed, 2 + seed % 4);
      boolean sat = new Exhaustive(condition).search(far) instanceof Answer.Sat;
      unsatisfiable += sat ? 0 : 1;
      Class<? extends Answer> expected = sat ? Answer.Sat.class : Answer.Unsat.class;
      assertInstanceOf(
          expected,
          BddEngine.solve(terms, condition, List.of(), Long.MAX_VALUE),
          condition::toString);
      assertInstanceOf(expected, z3.byBits(condition, List.of(), far), condition::toString);
    }
    assertTrue(
        unsatisfiable > CASES / 10 && unsatisfiable < CASES * 9 / 10,
        unsatisfiable + " cannot hold");
  }

  /** Z3's resource limit counts work, so the shares do not depend on the machine or its load. */
  @Test
  void intBlastingDecidesMostConditionsAndNoneWrongly() {
    int[] asked = new int[2];
    int[] decided = new int[2];
    // A context reads the global limit when it is made, so these queries get a pool of their own.
    Global.setParameter("rlimit", "100000");
    try (Z3 limited = new Z3()) {
      Z3Engine engine = new Z3Engine(limited);
      for (int seed = 0; seed < CASES; seed++) {
        Terms terms = seed % 2 == 0 ? new Terms() : new Terms().verbatim();
        Term condition = condition(terms, seed, 2 + seed % 4);
        if (!condition.isConstant()) {
          Answer truth = new Exhaustive(condition).search(far);
          Answer answer = engine.byIntegers(terms, condition, far);
          int kind = truth instanceof Answer.Sat ? 0 : 1;
          asked[kind]++;
          if (!(answer instanceof Answer.Unknown)) {
            assertEquals(truth.getClass(), answer.getClass(), condition::toString);
            decided[kind]++;
          }
        }
      }
    } finally {
      Global.setParameter("rlimit", "0");
    }
    String tally =
        "satisfiable and not: " + Arrays.toString(decided) + " of " + Arrays.toString(asked);
    for (int kind = 0; kind < 2; kind++) {
      assertTrue(asked[kind] > CASES / 10 && decided[kind] >= asked[kind] * 3 / 4, tally);
    }
  }

  @Test
  void propagationSweepingAndCasesKeepTheAnswer() {
    for (int seed = 0; seed < 10 * CASES; seed++) {
      Terms terms = new Terms();
      Term condition = condition(terms, seed, 3 + seed % 6);
      Answer answer = new Solver(SHARED, Strategy.CHEAPEST, seed, far).solve(terms, condition);
      assertEquals(
          new Exhaustive(condition).search(far).getClass(), answer.getClass(), condition::toString);
    }
  }

  /**
   * Each law must hold of the real operators, so the abstraction admits every real pair of results.
   */
  @ParameterizedTest
  @EnumSource(names = {"MUL", "UDIV", "UREM", "SDIV", "SREM", "UMUL_OVERFLOW", "SMUL_OVERFLOW"})
  void abstractionAdmitsTheRealResults(Op first) {
    for (Op second : operators().filter(Op::isMultiplicative).toList()) {
      Terms terms = new Terms();
      Term x = terms.variable("x", 7);
      Term y = terms.variable("y", 7);
      for (List<Term> other :
          List.of(
              List.of(y, x),
              List.of(terms.neg(x), y),
              List.of(terms.neg(x), terms.neg(y)),
              List.of(x, terms.not(y)))) {
        List<Term> real =
            List.of(
                terms.verbatim().binary(first, x, y),
                terms.verbatim().binary(second, other.get(0), other.get(1)));
        Term both = terms.verbatim().concat(real.get(0), real.get(1));
        Term weaker = NonlinearAbstraction.of(terms, terms.verbatim().eq(both, both));
        List<Term> results =
            Dag.variables(weaker).stream().filter(v -> !v.equals(x) && !v.equals(y)).toList();
        Map<Term, Term> actual = new HashMap<>();
        IntStream.range(0, results.size()).forEach(i -> actual.put(results.get(i), real.get(i)));
        assertInstanceOf(
            Answer.Unsat.class,
            new Exhaustive(terms.not(terms.substitute(weaker, actual))).search(far),
            first + " " + second);
      }
    }
  }

  @Test
  void diagramsQuantifyAsEnumerationDoes() {
    for (int seed = 0; seed < 4 * CASES; seed++) {
      Terms terms = new Terms();
      RandomTerms random = new RandomTerms(terms, seed, 3, 2);
      Term condition = terms.ne(random.next(3), random.next(2));
      List<Term> variables = Dag.variables(condition);
      if (!variables.isEmpty()) {
        Term bound = variables.get(0);
        Term always =
            terms.all(
                IntStream.range(0, 8)
                    .mapToObj(v -> terms.substitute(condition, Map.of(bound, terms.constant(3, v))))
                    .toList());
        Answer answer = BddEngine.solve(terms, condition, List.of(bound), Long.MAX_VALUE);
        assertEquals(
            new Exhaustive(always).search(far).getClass(), answer.getClass(), condition::toString);
        assertTrue(!(answer instanceof Answer.Sat sat) || sat.model().holds(always));
      }
    }
  }

  @Test
  void exhaustiveFindsTheOneModelWhereverItIs() {
    Terms terms = new Terms().verbatim();
    Term all =
        terms.concat(
            terms.variable("a", 5), terms.concat(terms.variable("b", 7), terms.variable("c", 4)));
    for (int wanted : new int[] {0, 1, 511, 512, 0x1234, 0x8000, 0xffff}) {
      Term condition = terms.is(all, wanted);
      List<Answer> shares =
          IntStream.range(0, 3)
              .mapToObj(part -> new Exhaustive(condition).search(far, part, 3))
              .toList();
      assertEquals(
          List.of(BigInteger.valueOf(wanted)),
          shares.stream()
              .filter(Answer.Sat.class::isInstance)
              .map(sat -> ((Answer.Sat) sat).model().value(all))
              .toList());
    }
  }

  private static Term condition(Terms terms, int seed, int width) {
    RandomTerms random = new RandomTerms(terms, seed, width, 2);
    Term condition = terms.eq(random.next(2), random.next(1));
    condition =
        terms.and(
            condition, terms.ult(random.next(seed % 2), terms.constant(width, random.edge())));
    return terms.and(condition, terms.ne(random.next(2), random.next(1)));
  }
}
