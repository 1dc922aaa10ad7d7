package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.counterexamples.Catalog;
import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.ValueClaim;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each step of the story that the catalog's entry tells in its header. */
class AssumedRangeStoryTest {
  private static final String FLAW = PhiCyclesSuite.SHARES_ASSUMED_RANGE;

  @Test
  void theFalseRangeFoldsAComparisonOnTheSideExit() throws IOException {
    Entry entry =
        Catalog.files().stream()
            .filter(f -> f.name().equals(FLAW))
            .findFirst()
            .orElseThrow()
            .read();
    Refinement pair = (Refinement) entry.refutation().claim();
    IrFunction source = pair.source();
    Register a = new Register("a", new Type.Int(2));
    FunctionAnalysis flawed = PhiCyclesSuite.analyzer(FLAW).analyze(source);
    assertEquals(Range.nonNegative(2), flawed.range(a));
    assertEquals(Range.full(2), FunctionAnalysis.of(source).range(a));
    assertTrue(entry.field("range").orElseThrow().startsWith("%a in " + flawed.range(a)));

    Fact.InRange decided =
        AnalysisProperties.decided(source, flawed.facts()).stream()
            .filter(fact -> fact.subject().equals("negative"))
            .findFirst()
            .orElseThrow();
    assertEquals(
        pair.target().instructions().toString(),
        AnalysisProperties.fold(source, decided).instructions().toString());
    assertTrue(entry.refutation().reproduce().isPresent());

    try (Verifier verifier = new Verifier()) {
      assertEquals(
          Verdict.REFUTED, verifier.check(ValueClaim.read(source, "%a in [0,-2)")).verdict());
      assertEquals(
          Verdict.PROVED, verifier.check(ValueClaim.read(source, "%b in [0,-2)")).verdict());
      assertTrue(folds(FLAW, source).failureOn(source, verifier).isPresent());
      assertEquals(Optional.empty(), folds("", source).failureOn(source, verifier));
    }
  }

  private static Property<IrFunction> folds(String flaw, IrFunction function) {
    return AnalysisProperties.folds("folds", random -> function, PhiCyclesSuite.analyzer(flaw));
  }
}
