package dev.soundcheck.generators.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

class StatisticsTest {
  @Test
  void withNoFailureTheBoundHasAClosedForm() {
    for (int cases : List.of(1, 10, 1000, 10_000_000)) {
      double exact = 1 - Math.pow(0.05, 1.0 / cases);
      assertEquals(exact, Statistics.failureRateBound(0, cases, 0.95), exact * 1e-6);
    }
  }

  @Test
  void atTheBoundSoFewFailuresAreJustAsLikelyAsAllowed() {
    double rate = Statistics.failureRateBound(1, 20, 0.95);
    assertEquals(0.05, Math.pow(1 - rate, 20) + 20 * rate * Math.pow(1 - rate, 19), 1e-9);
  }

  @Test
  void noCasesBoundNothing() {
    assertEquals(1, Statistics.failureRateBound(0, 0, 0.95));
    assertThrows(IllegalArgumentException.class, () -> Statistics.failureRateBound(2, 1, 0.95));
  }
}
