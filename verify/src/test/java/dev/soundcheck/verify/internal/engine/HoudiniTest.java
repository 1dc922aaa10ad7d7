package dev.soundcheck.verify.internal.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class HoudiniTest {
  private final Terms terms = new Terms();
  private final Term x = terms.variable("x", 8);

  @Test
  void keepsExactlyTheBoundsThatAreInductive() {
    try (Verifier verifier = new Verifier()) {
      Houdini<Integer> houdini = new Houdini<>(terms, Solver.of(verifier), 10_000);
      assertEquals(
          Set.of(12, 20), houdini.solve(List.of(3, 11, 12, 20), this::failures, live -> true));
      assertEquals(
          Set.of(), houdini.solve(List.of(3, 12), this::failures, live -> live.contains(3)));
    }
  }

  /** Each candidate bounds x, which goes up by 3 while it is below 10. */
  private Map<Integer, Term> failures(Set<Integer> bounds) {
    Term assumed =
        terms.all(bounds.stream().map(bound -> terms.ule(x, terms.constant(8, bound))).toList());
    Term goesOn = terms.and(assumed, terms.ult(x, terms.constant(8, 10)));
    Term next = terms.add(x, terms.constant(8, 3));
    return bounds.stream()
        .collect(
            Collectors.toMap(
                bound -> bound,
                bound -> terms.and(goesOn, terms.ult(terms.constant(8, bound), next))));
  }
}
