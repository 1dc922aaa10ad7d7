package dev.soundcheck.verify.internal.engine.z3;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolynomialDegreeTest {
  @ParameterizedTest
  @CsvSource({"2, 0", "3, 1", "5, 1", "6, 2", "60, 20"})
  void everyThirdSquaringIsCut(int squarings, int cuts) {
    Terms terms = new Terms().verbatim();
    Term power = terms.variable("x", 64);
    for (int i = 0; i < squarings; i++) {
      power =
          terms.add(
              terms.mul(terms.mul(power, power), terms.constant(64, 3)), terms.variable("y", 64));
    }
    assertEquals(cuts, PolynomialDegree.cuts(terms.is(power, 5)).size());
  }
}
