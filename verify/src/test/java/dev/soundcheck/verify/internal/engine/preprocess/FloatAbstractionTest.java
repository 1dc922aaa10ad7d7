package dev.soundcheck.verify.internal.engine.preprocess;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.verify.internal.engine.eval.Exhaustive;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.FloatSort;
import dev.soundcheck.verify.internal.term.FloatTerms;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the abstraction assumes of two applications together must hold of the real operators. */
class FloatAbstractionTest {
  private static final FloatSort SORT = new FloatSort(3, 3);

  private final Terms terms = new Terms();
  private final FloatTerms floats = terms.floats(SORT);
  private final Term x = terms.variable("x", SORT);
  private final Term y = terms.variable("y", SORT);

  @Test
  void operandsChangePlacesOnlyIfTheOperatorCommutes() {
    assertAdmitsTheRealResults(floats.divide(x, y), floats.divide(y, x), floats.multiply(x, y));
    assertAdmitsTheRealResults(floats.remainder(x, y), floats.remainder(y, x));
    assertAdmitsTheRealResults(floats.multiply(x, y), floats.multiply(x, x), floats.add(x, y));
    assertAdmitsTheRealResults(floats.fusedMultiplyAdd(x, y, x), floats.fusedMultiplyAdd(x, y, y));
    assertAdmitsTheRealResults(floats.sqrt(x), floats.sqrt(y), floats.scale(x, y));
  }

  @Test
  void aProductOrQuotientIsAScalingOnlyByTheRightPower() {
    FloatTerms sameWidth = terms.floats(new FloatSort(2, 4));
    for (int exponent : new int[] {-6, -3, -1, 3, 4}) {
      Term scaled = floats.scale(x, terms.constant(32, exponent));
      assertAdmitsTheRealResults(scaled, floats.multiply(x, y), floats.divide(x, y));
      assertAdmitsTheRealResults(floats.divide(y, x), floats.remainder(x, y), scaled);
      assertAdmitsTheRealResults(scaled, sameWidth.multiply(x, y));
    }
  }

  @Test
  void conversionsAgreeOnlyWhereFormatsAndWidthsAllow() {
    FloatTerms sameWidth = terms.floats(new FloatSort(2, 4));
    FloatTerms wider = terms.floats(new FloatSort(3, 5));
    assertAdmitsTheRealResults(
        floats.toInteger(x, 2), floats.toInteger(y, 4), sameWidth.toInteger(y, 4));
    assertAdmitsTheRealResults(
        floats.toInteger(x, 3), wider.toInteger(terms.concat(y, terms.extract(x, 0, 2)), 3));
    assertAdmitsTheRealResults(
        floats.fromInteger(x, false),
        floats.fromInteger(terms.extract(y, 0, 4), false),
        sameWidth.fromInteger(y, false),
        wider.fromInteger(y, false));
    assertAdmitsTheRealResults(
        sameWidth.convert(floats, x), floats.convert(sameWidth, y), wider.convert(floats, y));
  }

  @Test
  void uninterpretedResultsAreEqualOnlyForOneFunctionOfEqualOperands() {
    Term result = terms.uninterpreted(0, 1, List.of(x));
    Term alike = terms.eq(x, y);
    assertFalse(canDiffer(result, terms.uninterpreted(0, 1, List.of(y)), alike));
    assertTrue(canDiffer(result, terms.uninterpreted(0, 1, List.of(y)), terms.not(alike)));
    assertTrue(canDiffer(result, terms.uninterpreted(1, 1, List.of(y)), alike));
    assertTrue(canDiffer(result, terms.uninterpreted(0, 1, List.of(y, y)), alike));
    assertTrue(canDiffer(result, terms.uninterpreted(0, 1, List.of(terms.zext(y, 7))), alike));
  }

  private boolean canDiffer(Term a, Term b, Term given) {
    Term condition = terms.and(given, terms.ne(a, b));
    return search(new FloatAbstraction(terms, condition, Set.of()).formula()) instanceof Answer.Sat;
  }

  /** Puts each application back for its variable. No input may then break a law. */
  private void assertAdmitsTheRealResults(Term... results) {
    Term probe = terms.variable("probe", 1);
    Term condition = probe;
    for (Term result : results) {
      condition = terms.verbatim().or(condition, terms.verbatim().is(result, 1));
    }
    Term formula = new FloatAbstraction(terms, condition, Set.of()).formula();
    List<Term> fresh = new ArrayList<>(Dag.variables(formula));
    fresh.removeAll(List.of(x, y, probe));
    fresh.sort((a, b) -> Integer.compare(a.id(), b.id()));
    List<Term> applications =
        Dag.postOrder(condition).stream().filter(term -> term.op().isFloat()).toList();
    assertEquals(
        applications.stream().map(Term::op).map(Op::name).toList(),
        fresh.stream().map(Term::name).toList());
    Map<Term, Term> back = new HashMap<>(Map.of(probe, terms.bool(true)));
    fresh.forEach(variable -> back.put(variable, applications.get(back.size() - 1)));
    assertInstanceOf(
        Answer.Unsat.class,
        search(terms.not(terms.substitute(formula, back))),
        applications::toString);
  }

  private static Answer search(Term condition) {
    return new Exhaustive(condition).search(Deadline.after(Duration.ofHours(1)));
  }
}
