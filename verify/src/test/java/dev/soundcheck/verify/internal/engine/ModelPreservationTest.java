package dev.soundcheck.verify.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.preprocess.ConjunctPropagation;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.IntBlaster;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.RandomTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A step that loses a model gives a false proof. Random conditions have so many models that they
 * hide such a loss, so these have one or a few.
 */
class ModelPreservationTest {
  private final Terms terms = new Terms();
  private final Deadline far = Deadline.after(Duration.ofHours(1));

  @Test
  void propagationKeepsAPlantedModel() {
    int reduced = 0;
    for (int seed = 0; seed < 1200; seed++) {
      Random random = new Random(seed);
      Terms fresh = new Terms();
      Term x = fresh.variable("x", 4);
      Term y = fresh.variable("y", 4);
      Model planted = new Model(Map.of(x, new BigInteger(4, random), y, new BigInteger(4, random)));
      List<Term> parts = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        Term term = wrapped(fresh, random.nextBoolean() ? x : y, random);
        Term value = fresh.constant(4, planted.value(term));
        Term atom =
            switch (random.nextInt(6)) {
              case 0 -> fresh.eq(term, value);
              case 1 -> fresh.ult(term, value);
              case 2 -> fresh.ult(value, term);
              case 3 -> fresh.eq(term, wrapped(fresh, y, random));
              case 4 -> fresh.eq(x, fresh.and(fresh.mul(x, x), fresh.not(y)));
              default -> fresh.is(fresh.mul(x, y), random.nextInt(16));
            };
        parts.add(planted.holds(atom) ? atom : fresh.not(atom));
      }
      Term condition = fresh.all(parts);
      ConjunctPropagation propagation = new ConjunctPropagation(fresh, condition);
      Term rest = fresh.all(propagation.conjuncts());
      Answer.Sat sat =
          assertInstanceOf(Answer.Sat.class, new Exhaustive(rest).search(far), condition::toString);
      assertTrue(propagation.complete(sat.model()).holds(condition), condition::toString);
      reduced += Dag.variables(rest).containsAll(Dag.variables(condition)) ? 0 : 1;
    }
    assertTrue(reduced > 500, reduced + " lost a variable");
  }

  /** The Gray code pins x to the greatest value that the bound admits, without defining x. */
  @Test
  void narrowingKeepsTheGreatestValueUnderABound() {
    Terms t = terms.verbatim();
    Term x = t.variable("x", 8);
    Term gray = t.xor(x, t.binary(Op.LSHR, x, t.constant(8, 1)));
    for (int most = 0; most < 70; most++) {
      for (Term bound :
          List.of(t.ult(x, t.constant(8, most + 1)), t.not(t.ult(t.constant(8, most), x)))) {
        Term condition = t.and(bound, t.is(gray, most ^ (most >> 1)));
        ConjunctPropagation propagation = new ConjunctPropagation(t, condition);
        Answer answer = new Exhaustive(t.all(propagation.conjuncts())).search(far);
        Model model = assertInstanceOf(Answer.Sat.class, answer, condition::toString).model();
        assertEquals(most, propagation.complete(model).value(x).intValue());
        assertFalse(Dag.variables(propagation.conjuncts()).contains(x), "x was not narrowed");
      }
    }
  }

  private static Term wrapped(Terms terms, Term variable, Random random) {
    Term constant = terms.constant(4, random.nextInt(16));
    return switch (random.nextInt(8)) {
      case 0 -> terms.not(variable);
      case 1 -> terms.add(variable, constant);
      case 2 -> terms.sub(variable, constant);
      case 3 -> terms.xor(variable, constant);
      case 4 -> terms.mul(variable, constant);
      case 5 -> terms.and(variable, constant);
      default -> variable;
    };
  }

  @Test
  void sweepingMergesEqualOperandsAndNotThoseThatDifferOnOneInput() {
    Term x = terms.variable("x", 16);
    Term y = terms.variable("y", 16);
    Term z = terms.variable("z", 16);
    Term either = terms.or(x, y);
    Term equal = terms.add(terms.xor(x, y), terms.and(x, y));
    Term almost = terms.ite(terms.is(x, 12345), y, either);
    Term product = terms.mul(either, z);
    assertTrue(SatSweeper.of(terms, terms.ne(product, terms.mul(equal, z)), 1).isZero());
    Model witness = new Model(Map.of(x, BigInteger.valueOf(12345), z, BigInteger.ONE));
    assertTrue(witness.holds(SatSweeper.of(terms, terms.ne(product, terms.mul(almost, z)), 1)));
  }

  @Test
  void sweepingDropsAnArmThatIsNeverTakenAndNotOneThatIsRarelyTaken() {
    Term x = terms.variable("x", 16);
    Term product = terms.mul(x, terms.variable("y", 16));
    Term never = terms.ult(terms.or(product, x), terms.and(product, x));
    Term rarely = terms.is(terms.add(product, x), 12345);
    assertTrue(SatSweeper.of(terms, terms.ne(terms.ite(never, x, product), product), 1).isZero());
    Term open = terms.ne(terms.ite(rarely, x, product), product);
    assertEquals(open, SatSweeper.of(terms, open, 1));
  }

  /** A BDD leaves out the high bits of a product that nothing reads, and must keep all others. */
  @Test
  void aBddKeepsEachBitOfAProductThatIsRead() {
    for (int seed = 0; seed < 1500; seed++) {
      Terms t = new Terms().verbatim();
      RandomTerms generator = new RandomTerms(t, seed, 5, 2);
      generator.nextProduct();
      generator.nextArithmetic();
      Term read = t.extract(generator.next(1), seed % 3, 1 + seed % 2);
      Map<Term, BigInteger> values = new HashMap<>();
      Dag.variables(read).forEach(variable -> values.put(variable, generator.edge()));
      Term wrong = t.ne(read, t.constant(read.width(), new Model(values).value(read)));
      for (Term variable : values.keySet()) {
        wrong = t.and(wrong, t.eq(variable, t.constant(5, values.get(variable))));
      }
      assertInstanceOf(
          Answer.Unsat.class, BddEngine.solve(t, wrong, List.of(), 100_000), wrong::toString);
    }
  }

  /** The portfolio answers "cannot hold" from memory for a shape that it has seen. */
  @Test
  void aShapeIgnoresNamesAndNothingElse() {
    Terms t = terms.verbatim();
    Term x = t.variable("x", 4);
    Term y = t.variable("y", 4);
    List<Term> conditions =
        List.of(
            t.ult(x, y),
            t.slt(x, y),
            t.ult(x, x),
            t.ult(t.add(x, y), x),
            t.ult(t.add(x, y), y),
            t.ult(t.variable("a", 5), t.variable("b", 5)),
            t.ult(x, t.constant(4, 1)),
            t.ult(x, t.constant(4, 2)),
            t.extract(x, 1, 1),
            t.extract(x, 2, 1));
    assertEquals(
        conditions.size(),
        conditions.stream().map(term -> Portfolio.shape(term, Set.of())).distinct().count());
    assertEquals(Portfolio.shape(t.ult(x, y), Set.of()), Portfolio.shape(t.ult(y, x), Set.of()));
    assertNotEquals(
        Portfolio.shape(t.ult(x, y), Set.of(x)), Portfolio.shape(t.ult(x, y), Set.of(y)));
  }

  /** The translation drops a wrap-around where a conjunct rules it out, and must nowhere else. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void intBlastingKeepsEveryInputBesideAFactAboutOverflow(boolean signed) {
    Terms t = terms.verbatim();
    List<Op> facts = List.of(Op.UMUL_OVERFLOW, Op.SMUL_OVERFLOW, Op.LSHR, Op.ASHR);
    try (Z3 z3 = new Z3()) {
      for (Op fact : facts) {
        // One query holds a copy for each input, with the fact or its negation as the input has it.
        List<Term> parts = new ArrayList<>();
        for (int input = 0; input < 64; input++) {
          Term x = t.variable("x" + input, 3);
          Term y = t.variable("y" + input, 3);
          Model model =
              new Model(Map.of(x, BigInteger.valueOf(input / 8), y, BigInteger.valueOf(input % 8)));
          Term result = t.binary(fact.isShift() ? Op.SHL : Op.MUL, x, y);
          Term atom = fact.isShift() ? t.eq(t.binary(fact, result, y), x) : t.binary(fact, x, y);
          parts.add(model.holds(atom) ? atom : t.not(atom));
          for (Term pinned : List.of(x, y, result)) {
            parts.add(t.eq(pinned, t.constant(3, model.value(pinned))));
          }
        }
        String text = IntBlaster.assertion(t, t.all(parts), signed);
        assertEquals(Z3.Status.SAT, z3.check("", text, 60_000, this).status(), fact::toString);
      }
    }
  }

  @Test
  void siftingDropsCandidatesThatFailOnDifferentInputs() {
    Term x = terms.variable("x", 4);
    Term never = terms.is(terms.mul(x, x), 2);
    Map<Integer, Term> failures =
        Map.of(1, terms.is(x, 1), 2, terms.is(x, 2), 3, terms.is(x, 3), 4, never, 5, never);
    try (Z3 z3 = new Z3()) {
      Solver solver = new Solver(z3, Strategy.EXHAUSTIVE_ONLY, 1, far);
      assertEquals(Set.of(4, 5), new Houdini<Integer>(terms, solver, 60_000).sift(failures));
    }
  }

  @Test
  void houdiniKeepsNoCandidateThatTheSolverCannotSettle() {
    Term x = terms.variable("x", 64);
    Map<String, Term> failures =
        Map.of("holds", terms.bool(false), "too wide", terms.is(terms.mul(x, x), 1 << 20));
    try (Z3 z3 = new Z3()) {
      Solver weak = new Solver(z3, Strategy.EXHAUSTIVE_ONLY, 1, far);
      Houdini<String> houdini = new Houdini<>(terms, weak, 0);
      assertEquals(Set.of("holds"), houdini.sift(failures));
      assertEquals(
          Set.of("holds"),
          houdini.solve(
              List.of("too wide", "holds"),
              live -> live.size() == 2 ? failures : Map.of("holds", terms.bool(false)),
              live -> true));
      assertEquals(Set.of("too wide"), houdini.undecided());
    }
  }
}
