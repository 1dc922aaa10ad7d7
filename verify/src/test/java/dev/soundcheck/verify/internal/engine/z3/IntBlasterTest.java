package dev.soundcheck.verify.internal.engine.z3;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The integer text must keep each model of the condition, or its "unsat" is a false proof. */
class IntBlasterTest {
  private static final int WIDTH = 3;
  private static final Z3 SHARED = new Z3();

  private final Terms terms = new Terms().verbatim();

  @AfterAll
  static void close() {
    SHARED.close();
  }

  /** Operators that share a row share variables or laws in the text, and so are asked together. */
  @ParameterizedTest
  @CsvSource({
    "ADD SUB MUL EQ ULT SLT UMUL_OVERFLOW SMUL_OVERFLOW CONCAT",
    "AND OR XOR",
    "UDIV UREM SDIV SREM",
    "SHL LSHR ASHR",
    "NOT CTPOP CTLZ CTTZ EXTRACT ZEXT SEXT ITE"
  })
  void eachOperatorCanHaveItsRealResult(String operators) {
    for (boolean signed : new boolean[] {false, true}) {
      // Each value meets a neighbour, itself, its complement, and -1.
      for (int value = 0; value < 1 << WIDTH; value++) {
        List<Term> pins = new ArrayList<>();
        for (int other : new int[] {value + 1, value, ~value, -1}) {
          pins.addAll(pinned(operators, value, other & 7));
        }
        String text = IntBlaster.assertion(terms, terms.all(pins), signed);
        assertEquals(Z3.Status.SAT, SHARED.check("", text, 60_000, terms).status(), text);
      }
    }
  }

  /** Returns that two new variables have these values, and each result over them its true one. */
  private List<Term> pinned(String operators, int first, int second) {
    Term x = terms.variable("x", WIDTH);
    Term y = terms.variable("y", WIDTH);
    List<Term> results = new ArrayList<>(List.of(x, y));
    for (String name : operators.split(" ", -1)) {
      results.addAll(applications(Op.valueOf(name), x, y, terms.constant(WIDTH, second)));
    }
    Model model = new Model(Map.of(x, BigInteger.valueOf(first), y, BigInteger.valueOf(second)));
    return results.stream()
        .map(result -> terms.eq(result, terms.constant(result.width(), model.value(result))))
        .toList();
  }

  private List<Term> applications(Op op, Term x, Term y, Term constant) {
    return switch (op) {
      case NOT, CTPOP, CTLZ, CTTZ -> List.of(terms.unary(op, x));
      case EXTRACT ->
          List.of(
              terms.extract(x, 0, 2),
              terms.extract(x, 1, 2),
              terms.extract(x, 1, 1),
              terms.extract(x, 2, 1));
      case ZEXT -> List.of(terms.zext(x, 4), terms.zext(terms.ult(x, y), 4));
      case SEXT -> List.of(terms.sext(x, 4), terms.sext(terms.ult(x, y), 4));
      case ITE -> List.of(terms.ite(terms.ult(x, y), x, y));
      case CONCAT -> List.of(terms.concat(x, y));
      // These only look like "(x << y) >> y == x", which is translated as a whole.
      case LSHR, ASHR ->
          List.of(
              terms.binary(op, x, y),
              terms.binary(op, y, x),
              terms.binary(op, x, constant),
              terms.eq(terms.binary(op, terms.binary(Op.SHL, x, y), y), y),
              terms.eq(terms.binary(op, terms.binary(Op.SHL, x, y), x), x),
              terms.eq(terms.binary(op, terms.add(x, y), y), x));
      default ->
          List.of(terms.binary(op, x, y), terms.binary(op, y, x), terms.binary(op, x, constant));
    };
  }
}
